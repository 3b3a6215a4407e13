import { existsSync } from "node:fs";
import { join } from "node:path";
import { getTargetSource, loadTargets } from "../apply/targets";
import { loadBlob } from "../db/blobs";
import { getDb } from "../db/client";
import { type NumberedLine, toNumberedLines } from "../diff/line-diff";
import { type FileDiff, parseDiff, parsePatch } from "../diff/parse-diff";
import { getMirrorDirectory, hasCommit, isMarkedCorrupt, runGit, tryRunGit } from "../git/commands";
import { parseCommitMessage } from "../mail/patch/commit-message";
import type { StoredPatch, StoredSeries, StoredVersion } from "../series/queries/load-series";
import { AppError } from "../util/app-error";
import { createAsyncCache } from "../util/async-cache";
import { hashJson } from "../util/hash";
import { formatCount } from "../util/text";
import { composePatches, getDiffSideLines } from "./compose-patches";
import { type DisplayDiff, escapeControlCharacters, toDisplayDiff } from "./file-view";
import type { ParsedVersionPatch } from "./patch-pairing";

/** The result of applying `patches`. Without `commits`, only the lines that appear in the patches are known. */
export interface PatchedTree {
  gitDir: string;
  patches: readonly Pick<StoredPatch, "contentHash" | "subject" | "files">[];
  /** The base, and then the commit of each patch. */
  commits: readonly string[] | null;
}

export const countDiffLines = (files: readonly { lines: unknown[] | null }[]): number =>
  files.reduce((sum, { lines }) => sum + 1 + (lines?.length ?? 0), 0);

const MAX_CACHED_LINE_COUNT = 200_000;
const getCachedPatch = createAsyncCache<Omit<ParsedVersionPatch, "subject"> & { size: number }>(
  "patches",
  MAX_CACHED_LINE_COUNT,
  ({ size }) => size,
);
const getCachedComposedDiff = createAsyncCache<DisplayDiff[]>("composed", MAX_CACHED_LINE_COUNT, countDiffLines);
const getCachedFileLines = createAsyncCache<NumberedLine[]>("files", MAX_CACHED_LINE_COUNT, ({ length }) => length);

export function hashPatchedTree({ patches, commits }: PatchedTree): string {
  return hashJson(
    patches.map(({ contentHash, subject }) => [contentHash, subject]),
    commits,
  );
}

/** A mirror is not part of a backup, and may lack a version until that is applied again. */
async function isInMirror(gitDir: string, commit: string): Promise<boolean> {
  if (isMarkedCorrupt(gitDir)) return false;
  return existsSync(join(gitDir, "refs/targets", commit)) || hasCommit(gitDir, commit);
}

export async function loadVersionTrees(
  series: StoredSeries,
  versions: readonly StoredVersion[],
): Promise<PatchedTree[]> {
  const [gitDir, targets] = [getMirrorDirectory(series.projectId), await loadTargets(getDb(), series)];
  const trees = versions.map(async ({ targetKey, patches }): Promise<PatchedTree> => {
    const target = targets.get(targetKey);
    const head = getTargetSource(target)?.head.commit;
    const hasCommits = target && head && (await isInMirror(gitDir, head));
    return { gitDir, patches, commits: hasCommits ? [target.base, ...target.commits] : null };
  });
  return Promise.all(trees);
}

export async function loadVersionTree(series: StoredSeries, version: StoredVersion): Promise<PatchedTree> {
  return (await loadVersionTrees(series, [version]))[0] as PatchedTree;
}

export function assertPatchExists({ patches }: PatchedTree, patchNumber: number): void {
  if (patchNumber > patches.length)
    throw new AppError(
      "not-found",
      `There is no patch ${patchNumber}: the version has ${formatCount(patches.length, "patch", "patches")}.`,
    );
}

/** Returns the tree after patch `patchNumber`, or the whole tree if no number is given. */
export function getTreeAfterPatch(tree: PatchedTree, patchNumber: number | null | undefined): PatchedTree {
  if (!patchNumber) return tree;
  assertPatchExists(tree, patchNumber);
  return {
    ...tree,
    patches: tree.patches.slice(0, patchNumber),
    commits: tree.commits?.slice(0, patchNumber + 1) ?? null,
  };
}

/** Returns a tree with only patch `patchNumber`, based on the result of the preceding patches. */
export function getSinglePatchTree(tree: PatchedTree, patchNumber: number): PatchedTree {
  const { patches, commits } = getTreeAfterPatch(tree, patchNumber);
  return { ...tree, patches: patches.slice(-1), commits: commits?.slice(-2) ?? null };
}

export async function loadParsedPatch({
  contentHash,
  subject,
}: PatchedTree["patches"][number]): Promise<ParsedVersionPatch> {
  const parsedPatch = await getCachedPatch(contentHash, async () => {
    const { preamble, files } = parsePatch(await loadBlob(contentHash));
    return {
      message: parseCommitMessage(preamble).body,
      files: files.map(toDisplayDiff),
      size: files.length + countDiffLines(files.flatMap(({ hunks }) => hunks)),
    };
  });
  return { subject, ...parsedPatch };
}

export const loadParsedPatches = ({ patches }: Pick<PatchedTree, "patches">): Promise<ParsedVersionPatch[]> =>
  Promise.all(patches.map(loadParsedPatch));

/** Returns the combined diff of the patches, computed from their text. */
export function loadComposedDiff(tree: PatchedTree): Promise<DisplayDiff[]> {
  return getCachedComposedDiff(hashPatchedTree({ ...tree, commits: null }), async () =>
    composePatches((await loadParsedPatches(tree)).map(({ files }) => ({ files, isIncluded: true }))),
  );
}

export async function readGitDiff(
  gitDir: string,
  from: string,
  to: string,
  { detectRenames = true } = {},
): Promise<FileDiff[]> {
  return parseDiff(await runGit(gitDir, ["diff-tree", "-p", detectRenames ? "-M" : "--no-renames", from, to])).files;
}

/** Returns the combined diff of the patches: from git if they applied, otherwise from their text. */
export async function loadTreeDiff(tree: PatchedTree): Promise<DisplayDiff[]> {
  const [base, head] = [tree.commits?.[0], tree.commits?.at(-1)];
  return base && head ? (await readGitDiff(tree.gitDir, base, head)).map(toDisplayDiff) : loadComposedDiff(tree);
}

/** Returns the known lines of `path`, or an empty list if the file does not exist. */
export async function readTreeFileLines(tree: PatchedTree, path: string): Promise<NumberedLine[]> {
  const head = tree.commits?.at(-1);
  if (!head)
    return getDiffSideLines(
      (await loadComposedDiff(tree)).find((file) => file.path === path)?.lines ?? [],
      "newNumber",
    );
  return getCachedFileLines(`${tree.gitDir} ${head}:${path}`, async () => {
    const { ok, stdout } = await tryRunGit(tree.gitDir, ["cat-file", "blob", `${head}:${path}`]);
    return toNumberedLines(ok ? stdout : "").map(({ number, text }) => ({
      number,
      text: escapeControlCharacters(text),
    }));
  });
}
