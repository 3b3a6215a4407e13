// Compares two diffs by their text alone. Ignores line numbers and context, which a rebase changes.

import { computeDiffSegments, type DiffSegment, trimDiffContext } from "../diff/line-diff";
import { createHunkHeader, formatDiffLine, isChangedLine, isDistinctiveLine, splitIntoHunks } from "../diff/lines";
import type { DiffLine } from "../diff/schemas";
import { normalizeDiffLines } from "./compose-patches";
import type { DisplayDiff } from "./file-view";

/** `heading` is set on the first line of each hunk. */
type HunkRow = DiffLine & { heading?: string };

function toHunkRows(lines: readonly DiffLine[]): HunkRow[] {
  return splitIntoHunks(normalizeDiffLines(lines)).flatMap(([header, ...bodyLines]) =>
    bodyLines.map((line, index) => (index === 0 ? { ...line, heading: header?.text } : line)),
  );
}

/** A base line exists in a version unless the version removes it. Any other line exists only if the version adds it. */
function toInterdiffLines(left: HunkRow | undefined, right: HunkRow | undefined): DiffLine[] {
  const { kind, text } = (left ?? right) as HunkRow;
  const [existsBefore, existsAfter] = [left, right].map((row) => (row ? row.kind !== "removed" : kind !== "added"));
  const headings = [left, right].flatMap((row) => (row ? [row.heading] : []));
  const headerLines = headings.includes(undefined) ? [] : [createHunkHeader(headings.at(-1))];
  if (!existsBefore && !existsAfter) return headerLines;
  const [oldNumber, newNumber] = [left?.newNumber ?? null, right?.newNumber ?? null];
  return [
    ...headerLines,
    { kind: existsBefore && existsAfter ? "context" : existsBefore ? "removed" : "added", oldNumber, newNumber, text },
  ];
}

const isContextRow = (row: HunkRow | undefined): boolean => row?.kind === "context";

/** Matches base lines first, so that added lines that moved past a base line do not match. */
function computeRowAlignment(before: readonly HunkRow[], after: readonly HunkRow[]): DiffSegment<HunkRow>[] {
  const getRowKey = ({ kind, text }: HunkRow): string => (kind === "added" ? "+" : " ") + text;
  const [left, right] = [before, after].map((rows) => [...rows.entries()].filter(([, { kind }]) => kind !== "added"));
  const anchors = [...computeDiffSegments(left ?? [], right ?? [], ([, { text }]) => text)].flatMap((segment) =>
    segment.isShared ? segment.left.map(([index], offset) => [index, segment.right[offset]?.[0] ?? 0] as const) : [],
  );
  const segments: DiffSegment<HunkRow>[] = [];
  let [oldStart, newStart] = [0, 0];
  for (const [oldEnd, newEnd] of [...anchors, [before.length, after.length] as const]) {
    const anchor = { isShared: true, left: before.slice(oldEnd, oldEnd + 1), right: after.slice(newEnd, newEnd + 1) };
    for (const segment of [
      ...computeDiffSegments(before.slice(oldStart, oldEnd), after.slice(newStart, newEnd), getRowKey),
      anchor,
    ]) {
      const lastSegment = segments.at(-1);
      if (lastSegment?.isShared === segment.isShared)
        for (const side of ["left", "right"] as const) for (const row of segment[side]) lastSegment[side].push(row);
      else if (segment.left.length + segment.right.length > 0) segments.push(segment);
    }
    [oldStart, newStart] = [oldEnd + 1, newEnd + 1];
  }
  return segments;
}

function compareLines(before: readonly DiffLine[], after: readonly DiffLine[]): DiffLine[] {
  const segments = computeRowAlignment(toHunkRows(before), toHunkRows(after));
  const lines = segments.flatMap(({ isShared, left, right }, index) => {
    const [previousSegment, nextSegment] = [segments[index - 1], segments[index + 1]];
    // An identical change whose context differs both above and below has moved.
    const isMoved =
      [previousSegment?.left.at(-1), previousSegment?.right.at(-1), nextSegment?.left[0], nextSegment?.right[0]].every(
        isContextRow,
      ) && !left.some((row) => isContextRow(row) && isDistinctiveLine(row.text));
    if (isShared && !isMoved) return left.flatMap((row, rowIndex) => toInterdiffLines(row, right[rowIndex]));
    const leftRows = left.some(isChangedLine) ? left : [];
    return [
      ...leftRows.flatMap((row) => toInterdiffLines(row, undefined)),
      ...right.flatMap((row) => toInterdiffLines(undefined, row)),
    ];
  });
  return trimDiffContext(lines);
}

function compareFiles(before: DisplayDiff | undefined, after: DisplayDiff | undefined): DisplayDiff[] {
  const presentFile = (after ?? before) as DisplayDiff;
  const getResultPath = (file: DisplayDiff | undefined): string | null =>
    file ? (file.isDeleted ? null : file.path) : presentFile.oldPath;
  const [oldPath, newPath] = [getResultPath(before), getResultPath(after)];
  const [beforeLines, afterLines] = [before?.lines ?? [], after?.lines ?? []];
  const hasSameLines = beforeLines.map(formatDiffLine).join("\n") === afterLines.map(formatDiffLine).join("\n");
  const lines = hasSameLines ? [] : compareLines(beforeLines, afterLines);
  const hasMetadataChange = (before?.metadataFingerprint ?? "") !== (after?.metadataFingerprint ?? "");
  if (lines.length === 0 && oldPath === newPath && !hasMetadataChange) return [];
  const notes = hasMetadataChange ? ["mode, final newline or binary content differs"] : [];
  const metadataFingerprint = hasMetadataChange ? `${before?.metadataFingerprint} ${after?.metadataFingerprint}` : "";
  return [
    { path: newPath ?? presentFile.path, oldPath, isDeleted: newPath === null, notes, metadataFingerprint, lines },
  ];
}

function* iterateFileDifferences(
  before: readonly DisplayDiff[],
  after: readonly DisplayDiff[],
): Generator<DisplayDiff> {
  const getBasePath = ({ oldPath, path }: DisplayDiff): string => oldPath ?? path;
  const unmatchedFiles = new Map(before.map((file) => [getBasePath(file), file]));
  for (const file of after) {
    yield* compareFiles(unmatchedFiles.get(getBasePath(file)), file);
    unmatchedFiles.delete(getBasePath(file));
  }
  for (const file of unmatchedFiles.values()) yield* compareFiles(file, undefined);
}

/** Computes the diff from the result of `before` to the result of `after`. */
export function computeInterdiff(before: readonly DisplayDiff[], after: readonly DisplayDiff[]): DisplayDiff[] {
  return [...iterateFileDifferences(before, after)];
}

export function hasSameChanges(before: readonly DisplayDiff[], after: readonly DisplayDiff[]): boolean {
  return iterateFileDifferences(before, after).next().done === true;
}
