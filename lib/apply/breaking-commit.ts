import type { ApplyView } from "../api/schemas/series";
import { decodeBinaryString, parsePatch } from "../diff/parse-diff";
import { applyPatches, type MailedPatch } from "../git/apply-patches";
import { isSafePathspec, runGit } from "../git/commands";
import { sanitizeLine } from "../mail/mime/headers";
import { listOldAndNewPaths } from "../upstream/commit-search";

export type BreakingCommit = NonNullable<ApplyView["needsRebase"]>;

/** The upstream commits after `from` that change a file of these patches, oldest first. */
async function listCommitsTouchingPatches(
  gitDir: string,
  from: string,
  to: string,
  patches: readonly MailedPatch[],
): Promise<string[]> {
  const paths = listOldAndNewPaths(patches.flatMap(({ bytes }) => parsePatch(bytes).files));
  const pathspecs = paths.flatMap((path) => (isSafePathspec(path) ? `:(literal)${path}` : []));
  const input = [`${from}..${to}`, "--", ...pathspecs, ""].join("\n");
  return (await runGit(gitDir, ["rev-list", "--first-parent", "--reverse", "--stdin"], { input })).match(/\w+/g) ?? [];
}

/** Bisects `from`..`tip` for the first commit that conflicts with `patches`. Returns null if they apply to `tip`. */
export async function findBreakingCommit(
  gitDir: string,
  from: string,
  tip: string,
  patches: readonly MailedPatch[],
  { appliesToFrom }: { appliesToFrom: boolean },
): Promise<BreakingCommit | null> {
  // Any of the patches may have been committed in edited form.
  const inheritedPatches = patches.map((patch) => ({ ...patch, isInherited: true }));
  const commits = await listCommitsTouchingPatches(gitDir, from, tip, patches);
  const findConflictAt = async (commitIndex: number): Promise<string | null> => {
    const { state, note } = await applyPatches(gitDir, commits[commitIndex] ?? tip, inheritedPatches, {
      isDryRun: true,
    });
    return state === "conflict" ? note : null;
  };
  let [goodIndex, badIndex] = [-1, commits.length - 1];
  let message = badIndex < 0 && appliesToFrom ? null : await findConflictAt(badIndex);
  if (message === null) return null;
  while (badIndex - goodIndex > 1) {
    const middleIndex = Math.floor((goodIndex + badIndex) / 2);
    const conflict = await findConflictAt(middleIndex);
    if (conflict === null) goodIndex = middleIndex;
    else [badIndex, message] = [middleIndex, conflict];
  }
  const commit = commits[badIndex] ?? tip;
  return {
    commit,
    subject: sanitizeLine(decodeBinaryString(await runGit(gitDir, ["log", "-1", "--format=%s", commit]))),
    message,
  };
}
