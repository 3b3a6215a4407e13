import { decodeBinaryString } from "../diff/parse-diff";
import { createIdentityEnv, runGit, tryRunGit } from "../git/commands";
import { type DisplayDiff, toDisplayDiff } from "./file-view";
import { computeInterdiff } from "./interdiff";
import { loadTreeDiff, type PatchedTree, readGitDiff } from "./patched-tree";

const SYNTHETIC_IDENTITY_ENV = createIdentityEnv("Patchbench", "", "@0 +0000");

/** Returns null for git older than 2.38, which cannot merge without a working tree. */
async function rebaseTree(
  gitDir: string,
  head: string,
  oldBase: string,
  newBase: string,
): Promise<{ tree: string; conflicts: Set<string> } | null> {
  // With the old base as its parent, the new base merges the same way whether it is later, earlier or on another
  // branch.
  const reparentedBase = await runGit(gitDir, ["commit-tree", `${newBase}^{tree}`, "-p", oldBase], {
    env: SYNTHETIC_IDENTITY_ENV,
  });
  const { stdout } = await tryRunGit(gitDir, [
    "merge-tree",
    "--write-tree",
    "-z",
    "--name-only",
    "--no-messages",
    reparentedBase,
    head,
  ]);
  const [tree, ...conflicts] = decodeBinaryString(stdout).split("\0");
  return tree ? { tree, conflicts: new Set(conflicts.filter(Boolean)) } : null;
}

/** Returns the author's changes between two versions, excluding changes that come from a different base. */
export async function loadDiffBetweenVersions(before: PatchedTree, after: PatchedTree): Promise<DisplayDiff[]> {
  const [oldBase, oldHead] = [before.commits?.[0], before.commits?.at(-1)];
  const [newBase, newHead] = [after.commits?.[0], after.commits?.at(-1)];
  const merge =
    oldBase && oldHead && newBase
      ? oldBase === newBase
        ? { tree: oldHead, conflicts: new Set<string>() }
        : await rebaseTree(after.gitDir, oldHead, oldBase, newBase)
      : null;
  const loadBothDiffs = (): Promise<[DisplayDiff[], DisplayDiff[]]> =>
    Promise.all([loadTreeDiff(before), loadTreeDiff(after)]);
  if (!merge || !newHead) return computeInterdiff(...(await loadBothDiffs()));

  const hasConflict = ({ path, oldPath }: DisplayDiff): boolean =>
    merge.conflicts.has(path) || merge.conflicts.has(oldPath ?? "");
  const conflictFreeDiffs = (await readGitDiff(after.gitDir, merge.tree, newHead))
    .map(toDisplayDiff)
    .filter((file) => !hasConflict(file));
  if (merge.conflicts.size === 0) return conflictFreeDiffs;
  const [beforeDiffs, afterDiffs] = await loadBothDiffs();
  const conflictDiffs = computeInterdiff(beforeDiffs.filter(hasConflict), afterDiffs.filter(hasConflict)).map(
    (file) => ({
      ...file,
      notes: [...file.notes, "conflict during rebase"],
    }),
  );
  return [...conflictFreeDiffs, ...conflictDiffs];
}
