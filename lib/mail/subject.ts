export interface ParsedSubject {
  /** Without "Re:" and tags. */
  title: string;
  isReply: boolean;
  /** Whether a tag says PATCH or RFC. */
  isTagged: boolean;
  label: string | null;
  /** From "n/m". A cover letter is part 0. */
  part: { index: number; total: number } | null;
}

const NUMERIC_COLLATOR = new Intl.Collator("en", { numeric: true });
const SUBJECT_PREFIX_PATTERN = /^\s*(?:(re|aw|antw|sv|fwd?|回复|答复)(?:\[\d+\])?\s*[:：]|\[([^\]]*)\]:?)/i;
// Excludes "for-v6.2", which names the target release.
const VERSION_LABEL_PATTERN =
  /(?:^|[^a-z0-9]|patch(?:set)?|rfc)(?<!for[- ])v(\d{1,14}(?:\.\d{1,4}(?![\d]))?)(?![a-z0-9])/i;

/** Parses the version label in a subject tag or a file name. */
export function parseVersionLabel(text: string): string | null {
  const number = VERSION_LABEL_PATTERN.exec(text)?.[1];
  return number ? `v${number}` : null;
}

export function isHigherVersionLabel(label: string, otherLabel: string): boolean {
  return NUMERIC_COLLATOR.compare(label, otherLabel) > 0;
}

export function parseSubject(subject: string): ParsedSubject {
  let title = subject;
  let isReply = false;
  const tags: string[] = [];
  for (let prefix = SUBJECT_PREFIX_PATTERN.exec(title); prefix; prefix = SUBJECT_PREFIX_PATTERN.exec(title)) {
    if (prefix[1]) isReply ||= tags.every((tag) => !/patch/i.test(tag));
    else tags.push(prefix[2] ?? "");
    title = title.slice(prefix[0].length);
  }
  const [, index, total] = /(?<![\d.])(\d{1,4})(?: ?\/ ?| of )(\d{1,4})(?![\d.])/.exec(tags.join(" ")) ?? [];
  return {
    title: title.trim(),
    isReply,
    isTagged: tags.some((tag) => /patch|rfc/i.test(tag)),
    label: parseVersionLabel(tags.join(" ")),
    part: Number(total) > 0 ? { index: Number(index), total: Number(total) } : null,
  };
}

/** Also accepts a label at the end of the title. In the title of a patch, "v2" may be an ordinary word. */
export function parseCoverSubject(subject: string): ParsedSubject {
  const parsed = parseSubject(subject);
  if (parsed.title === "*** SUBJECT HERE ***") return { ...parsed, title: "" };
  const [, title = "", number] = /^(.*[\w)])[-\s,]{0,2}[\s,][([]?v(\d{1,3})[)\]]?$/i.exec(parsed.title) ?? [];
  const label = parsed.label ?? `v${number}`;
  return number && label === `v${number}` ? { ...parsed, title, label } : parsed;
}

/** Normalizes a title for comparison: lower case, without punctuation. */
export function normalizeTitle(title: string): string {
  return title
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();
}
