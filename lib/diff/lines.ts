import type { DiffLine } from "./schemas";

export const isChangedLine = ({ kind }: DiffLine): boolean => kind === "added" || kind === "removed";
export const isCodeLine = ({ kind }: DiffLine): boolean => kind !== "hunk" && kind !== "note";
export const createHunkHeader = (text = ""): DiffLine => ({ kind: "hunk", oldNumber: null, newNumber: null, text });

/** Whether `text` is specific enough to identify a line, unlike a lone brace or `else`. */
export const isDistinctiveLine = (text: string): boolean => /\w{5}|\w\W+\w/.test(text);

/** Each hunk starts with its header line. */
export function splitIntoHunks(lines: readonly DiffLine[]): DiffLine[][] {
  const hunks: DiffLine[][] = [];
  for (const line of lines) {
    if (line.kind === "hunk" || hunks.length === 0) hunks.push([]);
    hunks.at(-1)?.push(line);
  }
  return hunks;
}

const LINE_PREFIXES: Record<DiffLine["kind"], string> = {
  added: "+",
  removed: "-",
  context: " ",
  hunk: "@@ ",
  note: "\\",
};

export const formatDiffLine = ({ kind, text }: DiffLine): string => LINE_PREFIXES[kind] + text;

export const extractWordSet = (text: string): Set<string> => new Set(text.match(/\w+/g));
