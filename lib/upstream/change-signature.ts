// Describes the changes of a patch or commit independently of line numbers and context.

import { crc32 } from "node:zlib";
import { type FileDiff, getFileDiffPath } from "../diff/parse-diff";
import { getChangedPaths } from "../mail/patch/extract-patches";

export interface ChangeSignature {
  subject: string | null;
  files: string[];
  /** Sorted hashes of path and text. Lines that are only moved or reindented are in neither list. */
  addedLines: number[];
  removedLines: number[];
}

type LineHashes = Pick<ChangeSignature, "addedLines" | "removedLines">;

/** Keeping the lowest hashes yields the same sample for any two diffs with the same lines. */
const MAX_HASH_COUNT = 2000;
const hashesByFile = new WeakMap<FileDiff, LineHashes>();

function hashChangedLines(file: FileDiff): LineHashes {
  const cachedHashes = hashesByFile.get(file);
  if (cachedHashes) return cachedHashes;
  const seed = crc32(getFileDiffPath(file));
  const netCounts = new Map<number, number>();
  for (const line of file.hunks.flatMap(({ lines }) => lines)) {
    // Skip lines with only punctuation, which occur in every diff.
    if (!/^[-+].*[\w\x80-\xFF]/.test(line)) continue;
    const hash = crc32(line.slice(1).trim(), seed) | 0;
    netCounts.set(hash, (netCounts.get(hash) ?? 0) + (line.startsWith("+") ? 1 : -1));
  }
  const selectHashes = (sign: number): number[] =>
    [...netCounts].flatMap(([hash, count]) => (count * sign > 0 ? hash : []));
  const hashes = { addedLines: selectHashes(1), removedLines: selectHashes(-1) };
  hashesByFile.set(file, hashes);
  return hashes;
}

export function computeChangeSignature(subject: string | null, files: readonly FileDiff[]): ChangeSignature {
  const sampleHashes = (side: keyof LineHashes): number[] =>
    Array.from(
      Int32Array.from(files.flatMap((file) => hashChangedLines(file)[side]))
        .sort()
        .subarray(0, MAX_HASH_COUNT),
    );
  return {
    subject,
    files: getChangedPaths(files),
    addedLines: sampleHashes("addedLines"),
    removedLines: sampleHashes("removedLines"),
  };
}

/** The fraction of `lines` that are in one of `lists`, or 0 if there are none. */
export function getSharedFraction(lines: readonly number[], ...lists: (readonly number[])[]): number {
  const maxComparableHash = Math.min(...lists.map((list) => list[MAX_HASH_COUNT - 1] ?? Number.POSITIVE_INFINITY));
  const sample = new Set(lines.filter((hash) => hash <= maxComparableHash));
  return sample.intersection(new Set(lists.flat())).size / (sample.size || 1);
}

/**
 * The fraction of the added lines of `change` that `otherChanges` also add. If `change` adds none, compares removed
 * lines instead.
 */
export function getContainedFraction(change: LineHashes, ...otherChanges: LineHashes[]): number {
  const side = change.addedLines.length > 0 ? "addedLines" : "removedLines";
  return getSharedFraction(change[side], ...otherChanges.map((otherChange) => otherChange[side]));
}

export function getInverseChange({ addedLines, removedLines }: LineHashes): LineHashes {
  return { addedLines: removedLines, removedLines: addedLines };
}

export function countChangedLines({ addedLines, removedLines }: LineHashes): number {
  return addedLines.length + removedLines.length;
}
