import { type ParsedSubject, parseCoverSubject, parseSubject } from "../../mail/subject";
import type { SeriesMail } from "./types";

/** A mail without patches may be a cover letter, whose title may end in a version label. */
export function parseSeriesMailSubject({ subject, patches }: SeriesMail): ParsedSubject {
  return patches.length === 0 ? parseCoverSubject(subject) : parseSubject(subject);
}
