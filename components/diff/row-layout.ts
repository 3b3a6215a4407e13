import { createHunkHeader, extractWordSet, isChangedLine, splitIntoHunks } from "@/lib/diff/lines";
import type { DiffLine } from "@/lib/diff/schemas";

/** An inclusive range of line numbers in the new file. */
export type DiffLineRange = [from: number, to: number];

/** On a hunk header, `hiddenRange` is the range of collapsed lines above it. */
export type DisplayLine = DiffLine & { hiddenRange?: DiffLineRange };

export interface DiffRowLayout {
  /** One line or, in the side-by-side layout, an old and a new line. */
  lines: (DisplayLine | undefined)[];
  startsChange: boolean;
  /** The new-file lines that a concern on this row refers to. For a removed line, its replacement or neighbours. */
  range: DiffLineRange | null;
}

function buildGapLines(
  [from, to]: DiffLineRange,
  oldNumberOffset: number | null,
  header: string,
  fileLines: readonly string[],
  expandedRanges: readonly DiffLineRange[],
): DisplayLine[] {
  const lines: DisplayLine[] = [];
  let nextNumber = from;
  for (const [start, end] of expandedRanges.toSorted(([left], [right]) => left - right)) {
    if (start > to) break;
    if (start > nextNumber) lines.push({ ...createHunkHeader(), hiddenRange: [nextNumber, start - 1] });
    for (nextNumber = Math.max(nextNumber, start); nextNumber <= Math.min(end, to); nextNumber++)
      lines.push({
        kind: "context",
        oldNumber: oldNumberOffset === null ? null : nextNumber + oldNumberOffset,
        newNumber: nextNumber,
        text: fileLines[nextNumber - 1] ?? "",
      });
  }
  return nextNumber <= to ? [...lines, { ...createHunkHeader(header), hiddenRange: [nextNumber, to] }] : lines;
}

/** Inserts the lines of `expandedRanges` between the hunks. While `fileLines` is null, the last gap has no end. */
export function expandContext(
  lines: readonly DiffLine[],
  fileLines: readonly string[] | null,
  expandedRanges: readonly DiffLineRange[],
): DisplayLine[] {
  const getOldNumberOffset = (line: DiffLine | undefined): number | null =>
    line?.oldNumber && line.newNumber ? line.oldNumber - line.newNumber : null;
  let nextNumber = 1;
  const displayLines = splitIntoHunks(lines).flatMap(([header, ...body]): DisplayLine[] => {
    const newNumbers = body.flatMap(({ newNumber }) => newNumber ?? []);
    if (!newNumbers[0]) return [createHunkHeader(header?.text), ...body];
    const gap: DiffLineRange = [nextNumber, newNumbers[0] - 1];
    nextNumber = (newNumbers.at(-1) ?? 0) + 1;
    return [
      ...buildGapLines(
        gap,
        getOldNumberOffset(body[0]),
        header?.text ?? "",
        fileLines ?? [],
        fileLines ? expandedRanges : [],
      ),
      ...body,
    ];
  });
  const tail = lines.slice(-3);
  const mayHaveMoreLines = tail.length === 3 && tail.every(({ kind }) => kind === "context");
  const end = fileLines?.length ?? Number.POSITIVE_INFINITY;
  return mayHaveMoreLines
    ? [
        ...displayLines,
        ...buildGapLines(
          [nextNumber, end],
          getOldNumberOffset(tail[2]),
          "",
          fileLines ?? [],
          fileLines ? expandedRanges : [],
        ),
      ]
    : displayLines;
}

/** Groups consecutive changed lines. Every other line forms a group of its own. */
function groupAdjacentChanges(lines: readonly DisplayLine[]): DisplayLine[][] {
  const groups: DisplayLine[][] = [];
  for (const [index, line] of lines.entries()) {
    if (isChangedLine(line) && index > 0 && isChangedLine(lines[index - 1] as DiffLine)) groups.at(-1)?.push(line);
    else groups.push([line]);
  }
  return groups;
}

const partitionBySide = (group: readonly DisplayLine[]): DisplayLine[][] =>
  ["removed", "added"].map((side) => group.filter(({ kind }) => kind === side));

export function buildDiffRows(lines: readonly DisplayLine[], isSplit: boolean): DiffRowLayout[] {
  const groups = groupAdjacentChanges(lines);
  return groups.flatMap((group, groupIndex) => {
    const [removed = [], added = []] = partitionBySide(group);
    const [numberAbove, numberBelow] = [groups[groupIndex - 1]?.[0]?.newNumber, groups[groupIndex + 1]?.[0]?.newNumber];
    const [from, to] = added[0]
      ? [added[0].newNumber, added[0].newNumber]
      : [numberAbove ?? numberBelow, numberBelow ?? numberAbove];
    const length = Math.max(removed.length, added.length);
    const cells =
      isSplit && length > 0
        ? Array.from({ length }, (_, index) => [removed[index], added[index]])
        : group.map((line) => (isSplit && line.kind === "context" ? [line, line] : [line]));
    return cells.map((lines, index): DiffRowLayout => {
      const newNumber = lines.at(-1)?.newNumber;
      return {
        lines,
        startsChange: length > 0 && index === 0,
        range: newNumber ? [newNumber, newNumber] : length > 0 && from && to ? [from, to] : null,
      };
    });
  });
}

const PAIRING_LOOKAHEAD_LINES = 8;

/** Maps each changed line to the most similar line on the other side, if there is one. */
export function pairSimilarLines(lines: readonly DiffLine[]): Map<DiffLine, DiffLine> {
  const linePairs = new Map<DiffLine, DiffLine>();
  for (const group of groupAdjacentChanges(lines).filter(({ length }) => length > 1)) {
    const [removed = [], added = []] = partitionBySide(group);
    let searchStart = 0;
    for (const line of removed) {
      const words = extractWordSet(line.text);
      const similarities = added.slice(searchStart, searchStart + PAIRING_LOOKAHEAD_LINES).map(({ text }) => {
        const addedWords = [...extractWordSet(text)];
        return (2 * addedWords.filter((word) => words.has(word)).length) / (words.size + addedWords.length || 1);
      });
      const bestSimilarity = Math.max(...similarities);
      if (bestSimilarity < 0.4 && group.length > 2) continue;
      const pairedLine = added[searchStart + similarities.indexOf(bestSimilarity)];
      if (pairedLine) linePairs.set(line, pairedLine).set(pairedLine, line);
      searchStart += similarities.indexOf(bestSimilarity) + 1;
    }
  }
  return linePairs;
}
