import { type ParsedSubject, parseSubject } from "../../mail/subject";
import { PATCH_SET_WINDOW_MS } from "./grouping-links";
import { parseSeriesMailSubject } from "./mail-subject";
import type { SeriesMail } from "./types";

export type ParentMap = ReadonlyMap<SeriesMail, SeriesMail>;
type SubjectTags = Pick<ParsedSubject, "label" | "part">;

/** A reply repeats its parent's tags, so they count only if the label differs. */
function getNonInheritedTags(mail: SeriesMail, parents: ParentMap): SubjectTags {
  const { isReply, label, part } = parseSeriesMailSubject(mail);
  if (!isReply) return { label, part };
  const parent = parents.get(mail);
  const hasNewLabel = parent && label !== null && label !== parseSubject(parent.subject).label;
  return hasNewLabel ? { label, part } : { label: null, part: null };
}

function canBeCoverLetter(mail: SeriesMail, partMail: SeriesMail): boolean {
  return (
    mail.patches.length === 0 &&
    !parseSubject(mail.subject).isReply &&
    mail.senderAddress === partMail.senderAddress &&
    Math.abs(Number(partMail.date) - Number(mail.date)) < PATCH_SET_WINDOW_MS
  );
}

/** Returns the label and "n/m" of each mail. A cover letter with a missing or stale "0/m" gets those of its parts. */
export function resolveSubjectTags(mails: readonly SeriesMail[], parents: ParentMap): Map<SeriesMail, SubjectTags> {
  const tagsByMail = new Map(mails.map((mail) => [mail, getNonInheritedTags(mail, parents)]));
  const partMails = mails.filter((mail) => tagsByMail.get(mail)?.part?.index && mail.patches.length > 0);
  for (const [cover, childMails] of Map.groupBy(partMails, (mail) => parents.get(mail))) {
    const coverTags = cover && tagsByMail.get(cover);
    const [firstChild] = childMails;
    const { label = null, part } = (firstChild && tagsByMail.get(firstChild)) ?? {};
    if (!coverTags || !firstChild || !part || coverTags.part?.index || !canBeCoverLetter(cover, firstChild)) continue;
    if (childMails.some((mail) => tagsByMail.get(mail)?.part?.total === coverTags.part?.total)) continue;
    tagsByMail.set(cover, { label: label ?? coverTags.label, part: { index: 0, total: part.total } });
  }
  return tagsByMail;
}
