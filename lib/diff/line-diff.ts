import { diffArrays } from "diff";
import { createHunkHeader, isChangedLine, isCodeLine, splitIntoHunks } from "./lines";
import type { DiffLine } from "./schemas";

export interface NumberedLine {
  number: number | null;
  text: string;
}

/** Replaces `removed` items at `oldIndex` with `added` items at `newIndex`. */
export interface DiffEdit {
  oldIndex: number;
  removed: number;
  newIndex: number;
  added: number;
}

export interface DiffSegment<Item> {
  isShared: boolean;
  left: Item[];
  right: Item[];
}

const MAX_DIFF_STEP_COUNT = 4_000_000;
const CONTEXT_LINE_COUNT = 3;

export function toNumberedLines(text: string): NumberedLine[] {
  const lines = text.split("\n");
  if (lines.at(-1) === "") lines.pop();
  return lines.map((text, index) => ({ number: index + 1, text }));
}

/** Lists that differ almost everywhere yield a single edit, since computing the minimal diff would take too long. */
export function computeEdits(before: readonly string[], after: readonly string[]): DiffEdit[] {
  const minLength = Math.min(before.length, after.length);
  let [prefixLength, suffixLength] = [0, 0];
  while (prefixLength < minLength && before[prefixLength] === after[prefixLength]) prefixLength++;
  while (prefixLength + suffixLength < minLength && before.at(-1 - suffixLength) === after.at(-1 - suffixLength))
    suffixLength++;
  const [left, right] = [
    before.slice(prefixLength, before.length - suffixLength),
    after.slice(prefixLength, after.length - suffixLength),
  ];
  const singleEdit = { oldIndex: prefixLength, removed: left.length, newIndex: prefixLength, added: right.length };
  if (left.length === 0 || right.length === 0) return left.length + right.length > 0 ? [singleEdit] : [];
  const maxEditLength = Math.max(
    Math.sqrt(MAX_DIFF_STEP_COUNT),
    MAX_DIFF_STEP_COUNT / (minLength - prefixLength - suffixLength),
  );
  const changes = diffArrays(left, right, { maxEditLength });
  if (!changes) return [singleEdit];

  const edits: DiffEdit[] = [];
  let [oldIndex, newIndex, isInEdit] = [prefixLength, prefixLength, false];
  for (const { count, added, removed } of changes) {
    if ((added || removed) && !isInEdit) edits.push({ oldIndex, removed: 0, newIndex, added: 0 });
    isInEdit = added || removed;
    if (isInEdit) (edits.at(-1) as DiffEdit)[added ? "added" : "removed"] += count;
    if (!added) oldIndex += count;
    if (!removed) newIndex += count;
  }
  return edits;
}

/** Splits two lists into alternating segments of shared and differing items. */
export function* computeDiffSegments<Item>(
  before: readonly Item[],
  after: readonly Item[],
  getKey: (item: Item) => string,
): Generator<DiffSegment<Item>> {
  let [oldOffset, newOffset] = [0, 0];
  const sentinelEdit = { oldIndex: before.length, removed: 0, newIndex: after.length, added: 0 };
  for (const { oldIndex, removed, newIndex, added } of [
    ...computeEdits(before.map(getKey), after.map(getKey)),
    sentinelEdit,
  ]) {
    yield { isShared: true, left: before.slice(oldOffset, oldIndex), right: after.slice(newOffset, newIndex) };
    [oldOffset, newOffset] = [oldIndex + removed, newIndex + added];
    yield { isShared: false, left: before.slice(oldIndex, oldOffset), right: after.slice(newIndex, newOffset) };
  }
}

/** Diffs two texts, keeping all context lines. */
export function diffLines(before: readonly NumberedLine[], after: readonly NumberedLine[]): DiffLine[] {
  return [...computeDiffSegments(before, after, ({ text }) => text)].flatMap(({ isShared, left, right }): DiffLine[] =>
    isShared
      ? right.map(({ number, text }, index) => ({
          kind: "context",
          oldNumber: left[index]?.number ?? null,
          newNumber: number,
          text,
        }))
      : [
          ...left.map(({ number, text }): DiffLine => ({ kind: "removed", oldNumber: number, newNumber: null, text })),
          ...right.map(({ number, text }): DiffLine => ({ kind: "added", oldNumber: null, newNumber: number, text })),
        ],
  );
}

/** Drops context that is far from any change. As in git, a hunk heading is the last line above that starts with a letter. */
export function trimDiffContext(lines: readonly DiffLine[]): DiffLine[] {
  const trimmedLines: DiffLine[] = [];
  for (const hunk of splitIntoHunks(lines)) {
    let [heading, isAfterGap] = ["", true];
    for (const [index, line] of hunk.entries()) {
      const isKept =
        isCodeLine(line) &&
        hunk.slice(Math.max(0, index - CONTEXT_LINE_COUNT), index + CONTEXT_LINE_COUNT + 1).some(isChangedLine);
      if (isKept && isAfterGap) trimmedLines.push(createHunkHeader(heading));
      if (isKept) trimmedLines.push(line);
      isAfterGap = !isKept;
      if (line.kind === "hunk" || (line.kind !== "removed" && /^[A-Za-z_]/.test(line.text))) heading = line.text;
    }
  }
  return trimmedLines;
}

export function diffTexts(before: string, after: string): DiffLine[] {
  return trimDiffContext(diffLines(toNumberedLines(before), toNumberedLines(after)));
}
