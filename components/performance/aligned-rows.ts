import { diffWordsWithSpace } from "diff";
import { computeDiffSegments } from "@/lib/diff/line-diff";

type WordDiffParts = { text: string; isChanged: boolean }[];

const MAX_WORD_DIFF_CHARS = 1000;

/** Lines that differ only in their numbers must still be aligned. */
const normalizeNumbers = (line: string): string => line.replace(/\d+(\.\d+)?/g, "0").trim();

function diffLinePair(left: string | undefined, right: string | undefined): [WordDiffParts, WordDiffParts] {
  const toSinglePart = (text: string | undefined): WordDiffParts => (text ? [{ text, isChanged: left !== right }] : []);
  if (!left || !right || left.length + right.length > MAX_WORD_DIFF_CHARS)
    return [toSinglePart(left), toSinglePart(right)];
  const words = diffWordsWithSpace(left.trimStart(), right.trimStart());
  const buildSideParts = (line: string, excludedKind: "added" | "removed"): WordDiffParts => [
    { text: line.slice(0, line.length - line.trimStart().length), isChanged: false },
    ...words
      .filter((part) => !part[excludedKind])
      .map(({ value, added, removed }) => ({ text: value, isChanged: added || removed })),
  ];
  return [buildSideParts(left, "added"), buildSideParts(right, "removed")];
}

/** Aligns two texts into rows of a left and a right line, and marks the words that differ. */
export function buildAlignedRows(left: string, right: string): [WordDiffParts, WordDiffParts][] {
  return [...computeDiffSegments(left.split("\n"), right.split("\n"), normalizeNumbers)].flatMap(({ left, right }) =>
    Array.from({ length: Math.max(left.length, right.length) }, (_, index) => diffLinePair(left[index], right[index])),
  );
}
