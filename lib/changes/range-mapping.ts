// Maps a range of lines through the edits of a file.

import type { DiffEdit, NumberedLine } from "../diff/line-diff";
import { extractWordSet, isDistinctiveLine } from "../diff/lines";
import { collapseWhitespace } from "../util/text";
import type { LineRange } from "./function-ranges";

/** A file that may contain the lines after the edits. */
export interface EditedFile {
  path: string;
  lines: readonly NumberedLine[];
  /** The edits from the old content to `lines`. */
  edits: readonly DiffEdit[];
}

export interface MappedRange extends LineRange {
  path: string;
  /** `moved` means that the surrounding lines differ. For `gone`, the range is where the lines used to be. */
  how: "stayed" | "moved" | "gone";
}

interface ReplacementLine extends Pick<EditedFile, "path" | "lines"> {
  lineIndex: number;
  isInPlace: boolean;
  score: number;
}

const CONTEXT_LINE_COUNT = 3;
const NEIGHBOUR_OFFSETS = [-3, -2, -1, 1, 2, 3];

export const getLineTexts = (lines: readonly NumberedLine[], { start, end }: LineRange): string[] =>
  lines.slice(start, end + 1).map(({ text }) => text);

/** Finds the exact occurrence of `texts` that is nearest to `lineNumber`. */
export function findNearestMatchingRange(
  lines: readonly NumberedLine[],
  texts: readonly string[],
  lineNumber: number,
): LineRange | null {
  const getDistance = (start: number): number => Math.abs((lines[start]?.number ?? 0) - lineNumber);
  const starts = [...lines.keys()].filter((start) =>
    texts.every((text, offset) => lines[start + offset]?.text === text),
  );
  const [start] = starts.sort((left, right) => getDistance(left) - getDistance(right));
  return start === undefined || texts.length === 0 ? null : { start, end: start + texts.length - 1 };
}

/** Returns the line's new index, or the edit that removed it. */
function mapLineIndex(edits: readonly DiffEdit[], index: number): number | DiffEdit {
  const edit = edits.findLast(({ oldIndex }) => oldIndex <= index);
  if (!edit) return index;
  const offsetAfterEdit = index - edit.oldIndex - edit.removed;
  return offsetAfterEdit < 0 ? edit : edit.newIndex + edit.added + offsetAfterEdit;
}

/** Returns a score from 0 to 1. */
function computeLineSimilarity(left: string, right: string): number {
  if (collapseWhitespace(left) === collapseWhitespace(right)) return 1;
  const [leftWords, rightWords] = [extractWordSet(left), extractWordSet(right)];
  return (1.8 * leftWords.intersection(rightWords).size) / (leftWords.size + rightWords.size || 1);
}

/**
 * Finds the added line most similar to `before[index]`, by words and neighbouring lines. A line outside the edit that
 * removed it must meet a higher threshold.
 */
function findReplacementLine(
  before: readonly NumberedLine[],
  index: number,
  files: readonly EditedFile[],
): ReplacementLine | null {
  const text = before[index]?.text ?? "";
  const removingEdit = mapLineIndex(files[0]?.edits ?? [], index);
  let bestMatch: ReplacementLine | null = null;
  for (const { path, lines, edits } of files) {
    for (const edit of edits) {
      for (let lineIndex = edit.newIndex; lineIndex < edit.newIndex + edit.added; lineIndex++) {
        const similarity = computeLineSimilarity(text, lines[lineIndex]?.text ?? "");
        const matchingNeighbourCount = NEIGHBOUR_OFFSETS.filter((offset) => {
          const [oldText = "", newText = ""] = [before[index + offset]?.text, lines[lineIndex + offset]?.text];
          return isDistinctiveLine(oldText) && collapseWhitespace(oldText) === collapseWhitespace(newText);
        }).length;
        const isInPlace = edit === removingEdit;
        if (
          !isInPlace &&
          !(isDistinctiveLine(text) && (similarity === 1 || (similarity >= 0.4 && matchingNeighbourCount >= 2)))
        )
          continue;
        const distance = isInPlace ? Math.abs(lineIndex - edit.newIndex - (index - edit.oldIndex)) : 0;
        const score = 4 * similarity + matchingNeighbourCount + (isInPlace ? 1 + 0.1 / (1 + distance) : 0);
        if (!bestMatch || score > bestMatch.score) bestMatch = { path, lines, lineIndex, isInPlace, score };
      }
    }
  }
  return bestMatch;
}

function getContextLines(
  lines: readonly NumberedLine[],
  { start, end }: LineRange,
): [above: string[], below: string[]] {
  const getNonBlankTexts = (from: number, to: number): string[] =>
    getLineTexts(lines, { start: Math.max(0, from), end: to })
      .map(collapseWhitespace)
      .filter(Boolean);
  return [getNonBlankTexts(start - CONTEXT_LINE_COUNT, start - 1), getNonBlankTexts(end + 1, end + CONTEXT_LINE_COUNT)];
}

/**
 * A diff may show the range as unchanged and a neighbour as moved. The order changed either way, so both count as
 * `moved`.
 */
function classifyRangeMovement(
  before: readonly NumberedLine[],
  oldRange: LineRange,
  lines: readonly NumberedLine[],
  newRange: LineRange,
  isInPlace: boolean,
): MappedRange["how"] {
  const [[oldAbove, oldBelow], [newAbove, newBelow]] = [
    getContextLines(before, oldRange),
    getContextLines(lines, newRange),
  ];
  const hasSwitchedSides = (
    oldSide: string[],
    oldOppositeSide: string[],
    newSide: string[],
    newOppositeSide: string[],
  ): boolean =>
    oldSide.some(
      (text) =>
        isDistinctiveLine(text) &&
        newOppositeSide.includes(text) &&
        !newSide.includes(text) &&
        !oldOppositeSide.includes(text),
    );
  if (
    hasSwitchedSides(oldAbove, oldBelow, newAbove, newBelow) ||
    hasSwitchedSides(oldBelow, oldAbove, newBelow, newAbove)
  )
    return "moved";
  const keptContext = [
    ...oldAbove.filter((text) => newAbove.includes(text)),
    ...oldBelow.filter((text) => newBelow.includes(text)),
  ];
  return isInPlace || keptContext.filter(isDistinctiveLine).length >= 2 ? "stayed" : "moved";
}

/** The first of `files` is the range's own file after the edits. The others are files that it may have moved to. */
export function mapLineRange(
  before: readonly NumberedLine[],
  range: LineRange,
  files: readonly [EditedFile, ...EditedFile[]],
): MappedRange {
  const [{ path, lines, edits }] = files;
  const indexes = Array.from({ length: range.end - range.start + 1 }, (_, offset) => range.start + offset);
  const distinctiveIndexes = indexes.filter((index) => isDistinctiveLine(before[index]?.text ?? ""));
  const trackedIndexes = distinctiveIndexes.length > 0 ? distinctiveIndexes : indexes;
  const [mappedStart, mappedEnd] = [mapLineIndex(edits, range.start), mapLineIndex(edits, range.end)];
  const start = typeof mappedStart === "number" ? mappedStart : mappedStart.newIndex;
  const end = typeof mappedEnd === "number" ? mappedEnd : mappedEnd.newIndex + mappedEnd.added - 1;
  if (trackedIndexes.some((index) => typeof mapLineIndex(edits, index) === "number"))
    return { path, start, end, how: classifyRangeMovement(before, range, lines, { start, end }, true) };

  const longestLineIndex = trackedIndexes.reduce((bestIndex, index) =>
    (before[index]?.text.length ?? 0) > (before[bestIndex]?.text.length ?? 0) ? index : bestIndex,
  );
  const replacement = findReplacementLine(before, longestLineIndex, files);
  if (!replacement) return { path, start, end: start, how: "gone" };
  const newRange = {
    start: Math.max(0, replacement.lineIndex - (longestLineIndex - range.start)),
    end: Math.min(replacement.lines.length - 1, replacement.lineIndex + range.end - longestLineIndex),
  };
  return {
    path: replacement.path,
    ...newRange,
    how: classifyRangeMovement(before, range, replacement.lines, newRange, replacement.isInPlace),
  };
}
