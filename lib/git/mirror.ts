import type { Project } from "../db/generated/client";
import { withSessionLock } from "../db/session-lock";
import { findStorageFailure, isGitError } from "../projects/git-errors";
import { describeMissingBranch, detectUpstreamRemote } from "../projects/remote-branches";
import { AppError } from "../util/app-error";
import { getMirrorDirectory, isMarkedCorrupt, markCorrupt, resolveCommit, tryRunGit } from "./commands";
import { needsMirrorRepair, refreshMirror } from "./mirror-refresh";

/** git reports a missing object like an invalid argument, so an unclassified failure triggers `git fsck`. */
async function isCausedByCorruption(gitDir: string, error: unknown): Promise<boolean> {
  if (!isMarkedCorrupt(gitDir) && isGitError(error) && !findStorageFailure(error.stderr)) {
    const result = await tryRunGit(gitDir, ["fsck", "--connectivity-only", "--no-dangling"]).catch(() => null);
    if (result && /^(missing|broken link) /m.test(result.stdout)) markCorrupt(gitDir);
  }
  return isMarkedCorrupt(gitDir);
}

/** Retries `action` once if it fails because the mirror is corrupt. `action` must begin by repairing the mirror. */
export async function retryOnCorruption<T>({ id }: Project, action: () => Promise<T>): Promise<T> {
  const wasCorrupt = isMarkedCorrupt(getMirrorDirectory(id));
  try {
    return await action();
  } catch (error) {
    if (wasCorrupt || !(await isCausedByCorruption(getMirrorDirectory(id), error))) throw error;
    return action();
  }
}

/** Runs `action` on a repaired mirror. `action` may run twice. The caller holds the mirror lock. */
export function withRepairedMirror<T>(project: Project, action: () => Promise<T>): Promise<T> {
  return retryOnCorruption(project, async () => {
    if (needsMirrorRepair(project)) await refreshMirror(project);
    return action();
  });
}

/** Takes the project's mirror lock, and runs `action` on a repaired mirror. `action` may run twice. */
export function withMirrorLock<T>(project: Project, action: () => Promise<T>): Promise<T> {
  return withSessionLock("mirror", project.id, () => withRepairedMirror(project, action));
}

/** Refreshes the mirror and returns the tip of the project's branch. The caller holds the mirror lock. */
export async function fetchLatestTip(project: Project): Promise<string> {
  await refreshMirror(project);
  const tip = await resolveCommit(getMirrorDirectory(project.id), `refs/heads/${project.branch}`);
  if (tip) return tip;
  const repo = project.repo ?? "";
  const cause = describeMissingBranch(repo, await detectUpstreamRemote(repo), project.branch ?? "");
  const remedy = `Set another branch with \`patchbench project set ${project.name} --branch BRANCH\`.`;
  throw new AppError("bad-input", `${cause} ${remedy}`);
}

export async function isUpstreamCommit(gitDir: string, commit: string): Promise<boolean> {
  const { stdout } = await tryRunGit(gitDir, ["for-each-ref", "--count=1", "--contains", commit, "refs/heads"]);
  return stdout !== "";
}
