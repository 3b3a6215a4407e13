export const MAX_PROSE_CHARS = 100_000;
const END_OF_PROSE_PATTERN =
  /^(-- $|diff --git |--- .*\n\+\+\+ |\*{3} .*\n--- |Index: .*\n={9}|-+ ?Original Message ?-+$)/m;
const DIFFSTAT_LINE_PATTERN = /^ \S+ +\| +(\d+|Bin).*\n?/gm;

/** Returns the text before the first diff or signature. */
export function stripDiffsAndSignature(body: string): string {
  return body.slice(0, END_OF_PROSE_PATTERN.exec(body)?.index);
}

export const stripQuotedLines = (text: string): string => text.replace(/^>.*\n?/gm, "");

/** Returns the sender's own text, without quoted lines, diffs, diffstat or signature. */
export function extractSenderProse(body: string): string {
  return stripQuotedLines(stripDiffsAndSignature(body)).slice(0, MAX_PROSE_CHARS).replace(DIFFSTAT_LINE_PATTERN, "");
}
