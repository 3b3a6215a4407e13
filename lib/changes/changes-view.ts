import type { ChangesQuery, FileQuery } from "../api/schemas/queries";
import { LIMITS } from "../config/limits";
import type { ChangesView, PatchPair } from "../diff/schemas";
import type { StoredPatch, StoredSeries, StoredVersion } from "../series/queries/load-series";
import { getSeriesVersion } from "../series/queries/series-accessors";
import { AppError } from "../util/app-error";
import { createAsyncCache } from "../util/async-cache";
import { hashJson } from "../util/hash";
import { formatCount } from "../util/text";
import { type DisplayDiff, toFileView, truncateFileViews } from "./file-view";
import { computeInterdiff } from "./interdiff";
import { composeSelectedPatches, pairPatches } from "./patch-pairing";
import {
  assertPatchExists,
  countDiffLines,
  getSinglePatchTree,
  getTreeAfterPatch,
  hashPatchedTree,
  loadParsedPatch,
  loadParsedPatches,
  loadTreeDiff,
  loadVersionTree,
  loadVersionTrees,
  type PatchedTree,
  readTreeFileLines,
} from "./patched-tree";
import { loadDiffBetweenVersions } from "./version-diff";

type ChangesResult = Pick<ChangesView, "isFromGit" | "message" | "pairs"> & { files: DisplayDiff[] };

const DIFF_TOO_LARGE_MESSAGE = `The diff is too large to show: the version differs from its base in over ${formatCount(LIMITS.filesPerRef, "file")}, or in very large files.`;

const getCachedChangesView = createAsyncCache<Omit<ChangesView, "key" | "patch" | "against">>(
  "changes",
  300_000,
  ({ files }) => countDiffLines(files),
);
const getCachedPatchPairs = createAsyncCache<PatchPair[]>("pairs", 50_000, (pairs) =>
  countDiffLines(pairs.map(({ message }) => ({ lines: message }))),
);

export function loadPatchPairs(before: PatchedTree, after: PatchedTree): Promise<PatchPair[]> {
  return getCachedPatchPairs(hashJson(hashPatchedTree(before), hashPatchedTree(after)), async () =>
    pairPatches(await loadParsedPatches(before), await loadParsedPatches(after)),
  );
}

async function diffAgainstBase(versionTree: PatchedTree, patchNumber: number | null): Promise<ChangesResult> {
  const tree = patchNumber ? getSinglePatchTree(versionTree, patchNumber) : versionTree;
  const [firstPatch, secondPatch] = tree.patches;
  const [files, parsedPatch] = await Promise.all([
    loadTreeDiff(tree),
    firstPatch && !secondPatch ? loadParsedPatch(firstPatch) : null,
  ]);
  return { files, isFromGit: tree.commits !== null, message: parsedPatch?.message ?? "", pairs: [] };
}

async function diffAgainstVersion(
  before: PatchedTree,
  after: PatchedTree,
  patchNumber: number | null,
): Promise<ChangesResult> {
  if (!patchNumber) {
    const [files, pairs] = await Promise.all([loadDiffBetweenVersions(before, after), loadPatchPairs(before, after)]);
    return { files, isFromGit: after.commits !== null, message: "", pairs };
  }
  assertPatchExists(after, patchNumber);
  const pairs = await loadPatchPairs(before, after);
  const pair = pairs.find((pair) => pair.after.includes(patchNumber)) as PatchPair;
  const files = computeInterdiff(
    composeSelectedPatches(await loadParsedPatches(before), pair.before),
    composeSelectedPatches(await loadParsedPatches(after), pair.after),
  );
  return { files, isFromGit: false, message: "", pairs };
}

/** The diff of a version or of one of its patches, against its base or against another version. */
export async function loadChangesView(
  series: StoredSeries,
  version: StoredVersion,
  query: ChangesQuery,
): Promise<ChangesView> {
  const { patch: patchNumber = null, against = null, file } = query;
  const versions = against ? [version, getSeriesVersion(series.versions, against)] : [version];
  const [tree, againstTree] = (await loadVersionTrees(series, versions)) as [PatchedTree, PatchedTree?];
  const viewIdentity = {
    key: hashJson(hashPatchedTree(tree), againstTree && hashPatchedTree(againstTree), patchNumber, file),
    patch: patchNumber,
    against,
  };
  if (versions.some(({ patches }) => patches.length === 0))
    return { ...viewIdentity, isFromGit: false, message: DIFF_TOO_LARGE_MESSAGE, pairs: [], files: [] };
  const view = await getCachedChangesView(viewIdentity.key, async () => {
    const changes = await (againstTree
      ? diffAgainstVersion(againstTree, tree, patchNumber)
      : diffAgainstBase(tree, patchNumber));
    return { ...changes, files: truncateFileViews(changes.files.map(toFileView), file) };
  });
  return { ...viewIdentity, ...view };
}

/** Loads the view of `patch` as it was mailed. */
export async function loadMailedPatchView(
  patch: StoredPatch,
  file?: string,
): Promise<Pick<ChangesView, "message" | "files">> {
  const { message, files } = await loadParsedPatch(patch);
  return { message, files: truncateFileViews(files.map(toFileView), file) };
}

/**
 * Loads a file with `version` applied. The mirror contains more than a reader may see, so `path` must be a file that
 * the series changes.
 */
export async function loadVersionFileLines(
  series: StoredSeries,
  version: StoredVersion,
  { patch: patchNumber, path }: FileQuery,
): Promise<string[]> {
  const tree = getTreeAfterPatch(await loadVersionTree(series, version), patchNumber);
  if (!tree.commits) throw new AppError("not-found", "The version is not applied, so only its diff is available.");
  if (!series.versions.some(({ patches }) => patches.some(({ files }) => files.includes(path))))
    throw new AppError("not-found", `No version changes ${path}.`);
  const lines = await readTreeFileLines(tree, path);
  if (lines.length > LIMITS.shownDiffLines)
    throw new AppError(
      "too-large",
      `The file has over ${formatCount(LIMITS.shownDiffLines, "line")}. Fetch the version with git.`,
    );
  return lines.map(({ text }) => text);
}
