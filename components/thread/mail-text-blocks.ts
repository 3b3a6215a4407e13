export interface MailTextBlock {
  /** A table is any run of lines whose columns must stay aligned. */
  kind: "prose" | "quote" | "table" | "diff";
  lines: string[];
}

const DIFF_START_PATTERN = /^(diff (--git |-\w+ )|Index: \S+$|@@ -\d.* @@)/;
const DIFF_LINE_PATTERN =
  /^([-+ \\@!*]|$|diff |[Ii]ndex:? |={9}|(old|new|deleted) (file )?mode |((dis)?similarity|rename|copy|Binary|RCS|retrieving) )/;
const BINARY_PATCH_LINE_PATTERN = /^(GIT binary patch|(literal|delta) \d+|[A-Za-z][!-~]{5,65})$/;
const ALIGNED_COLUMNS_PATTERN = /[^\s.?!:] {2,}\S|\S {3,}\S|\S\t|\s\|\s|[-=+|_─]{8}/;

function findDiffEnd(lines: readonly string[], start: number): number {
  let end = start;
  let isBinary = false;
  for (; end < lines.length && lines[end] !== "-- "; end++) {
    const line = lines[end] ?? "";
    isBinary ||= line === "GIT binary patch";
    if (!DIFF_LINE_PATTERN.test(line) && !(isBinary && BINARY_PATCH_LINE_PATTERN.test(line))) break;
  }
  while (lines[end - 1] === "") end--;
  return end;
}

function findBlockEnd(
  lines: readonly string[],
  start: number,
  belongsToBlock: (line: string, index: number) => boolean,
): number {
  let end = start + 1;
  while (end < lines.length && belongsToBlock(lines[end] ?? "", end)) end++;
  return end;
}

function parseMailTextBlock(lines: readonly string[], start: number): MailTextBlock {
  const startsDiff = (index: number): boolean =>
    DIFF_START_PATTERN.test(lines[index] ?? "") ||
    /^(--- .*\n\+\+\+|\*{3} .*\n---) /.test(`${lines[index]}\n${lines[index + 1]}`);
  const isQuoted = (line: string): boolean => line.startsWith(">");
  const firstLine = lines[start] ?? "";
  if (startsDiff(start)) return { kind: "diff", lines: lines.slice(start, findDiffEnd(lines, start)) };
  if (isQuoted(firstLine)) return { kind: "quote", lines: lines.slice(start, findBlockEnd(lines, start, isQuoted)) };
  const continuesParagraph = (line: string, index: number): boolean =>
    firstLine.trim() !== "" && line.trim() !== "" && !isQuoted(line) && !startsDiff(index);
  const paragraph = lines.slice(start, findBlockEnd(lines, start, continuesParagraph));
  return {
    kind: paragraph.filter((line) => ALIGNED_COLUMNS_PATTERN.test(line)).length >= 2 ? "table" : "prose",
    lines: paragraph,
  };
}

/** Splits a mail body into blocks that are rendered differently. Every line belongs to exactly one block. */
export function splitMailBody(text: string): MailTextBlock[] {
  const lines = text.split("\n");
  const blocks: MailTextBlock[] = [];
  for (let start = 0; start < lines.length; ) {
    const block = parseMailTextBlock(lines, start);
    const lastBlock = blocks.at(-1);
    if (lastBlock?.kind === "prose" && block.kind === "prose")
      for (const line of block.lines) lastBlock.lines.push(line);
    else blocks.push(block);
    start += block.lines.length;
  }
  return blocks;
}
