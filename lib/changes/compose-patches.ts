// Composes patches into one diff, without access to the files that they change.

import { diffLines, type NumberedLine } from "../diff/line-diff";
import { createHunkHeader, isCodeLine, splitIntoHunks } from "../diff/lines";
import type { DiffLine } from "../diff/schemas";
import type { DisplayDiff } from "./file-view";

/** A line that appears in at least one patch. */
interface TrackedLine {
  kind: DiffLine["kind"];
  text: string;
  /** The line's number after the patches applied so far. For a removed line, the number of the next line. */
  lineNumber: number;
  heading: string;
}

interface PatchLayer {
  files: readonly DisplayDiff[];
  /** If false, the patch only shifts line numbers, as an unselected patch between two selected ones does. */
  isIncluded: boolean;
}

function applyPatchToTrackedLines(
  trackedLines: readonly TrackedLine[],
  lines: readonly DiffLine[],
  isIncluded: boolean,
): TrackedLine[] {
  const updatedLines: TrackedLine[] = [];
  let [nextIndex, lineOffset, heading] = [0, 0, ""];
  const copyLinesWhile = (predicate: (trackedLine: TrackedLine) => boolean): void => {
    for (let line = trackedLines[nextIndex]; line && predicate(line); line = trackedLines[++nextIndex])
      updatedLines.push({ ...line, lineNumber: line.lineNumber + lineOffset });
  };
  let nextOldNumber: number | null = null;
  for (const { kind, oldNumber, newNumber, text } of lines) {
    if (kind === "hunk") [heading, nextOldNumber] = [text, null];
    if (kind === "hunk" || kind === "note") continue;
    const lineNumber: number = oldNumber ?? nextOldNumber ?? (newNumber ?? 0) - lineOffset;
    copyLinesWhile(
      (line) => line.lineNumber < lineNumber || (line.lineNumber === lineNumber && line.kind === "removed"),
    );
    const trackedLine = { text, lineNumber: lineNumber + lineOffset, heading };
    const matchingLine =
      kind !== "added" && trackedLines[nextIndex]?.lineNumber === lineNumber && trackedLines[nextIndex]?.text === text
        ? trackedLines[nextIndex++]
        : undefined;
    if (kind === "context")
      updatedLines.push({ ...trackedLine, kind, ...matchingLine, lineNumber: trackedLine.lineNumber });
    else if (kind === "added") updatedLines.push({ ...trackedLine, kind: isIncluded ? kind : "context" });
    else if (isIncluded && matchingLine?.kind !== "added") updatedLines.push({ ...trackedLine, kind });
    lineOffset += Number(kind === "added") - Number(kind === "removed");
    nextOldNumber = kind === "added" ? lineNumber : lineNumber + 1;
  }
  copyLinesWhile(() => true);
  return updatedLines;
}

function toDiffLines(trackedLines: readonly TrackedLine[]): DiffLine[] {
  const lines: DiffLine[] = [];
  let [lineOffset, expectedLineNumber] = [0, Number.NaN];
  for (const { kind, text, lineNumber, heading } of trackedLines) {
    if (lineNumber !== expectedLineNumber) lines.push(createHunkHeader(heading));
    lines.push({
      kind,
      text,
      oldNumber: kind === "added" ? null : lineNumber - lineOffset,
      newNumber: kind === "removed" ? null : lineNumber,
    });
    lineOffset += Number(kind === "added") - Number(kind === "removed");
    expectedLineNumber = kind === "removed" ? lineNumber : lineNumber + 1;
  }
  return lines;
}

export function getDiffSideLines(lines: readonly DiffLine[], side: "oldNumber" | "newNumber"): NumberedLine[] {
  const excludedKind = side === "oldNumber" ? "added" : "removed";
  return lines
    .filter((line) => isCodeLine(line) && line.kind !== excludedKind)
    .map((line) => ({ number: line[side], text: line.text }));
}

/** Rewrites `lines` in a canonical form, since several diffs can express the same change. */
export function normalizeDiffLines(lines: readonly DiffLine[]): DiffLine[] {
  return splitIntoHunks(lines).flatMap((hunk) => [
    createHunkHeader(hunk[0]?.text),
    ...diffLines(getDiffSideLines(hunk, "oldNumber"), getDiffSideLines(hunk, "newNumber")),
  ]);
}

function composeFileDiffs(history: readonly { file: DisplayDiff; isIncluded: boolean }[]): DisplayDiff[] {
  const includedDiffs = history.filter(({ isIncluded }) => isIncluded).map(({ file }) => file);
  const [first, last] = [includedDiffs[0], includedDiffs.at(-1)];
  if (!first || !last || (first.oldPath === null && last.isDeleted)) return [];
  if (includedDiffs.length === 1) return [first];
  const trackedLines = history.reduce<TrackedLine[]>(
    (trackedLines, { file, isIncluded }) => applyPatchToTrackedLines(trackedLines, file.lines, isIncluded),
    [],
  );
  const notes = [...new Set(includedDiffs.flatMap(({ notes }) => notes))];
  const metadataFingerprint = includedDiffs.findLast((file) => file.metadataFingerprint)?.metadataFingerprint ?? "";
  return [
    {
      ...last,
      oldPath: first.oldPath,
      notes,
      metadataFingerprint,
      lines: normalizeDiffLines(toDiffLines(trackedLines)),
    },
  ];
}

export function composePatches(layers: readonly PatchLayer[]): DisplayDiff[] {
  const historiesByPath = new Map<string, { file: DisplayDiff; isIncluded: boolean }[]>();
  for (const { files, isIncluded } of layers) {
    for (const file of files) {
      const path = file.oldPath ?? file.path;
      const history = historiesByPath.get(path) ?? [];
      if (path !== file.path) historiesByPath.delete(path);
      history.push({ file, isIncluded });
      historiesByPath.set(file.path, history);
    }
  }
  return [...historiesByPath.values()].flatMap(composeFileDiffs);
}
