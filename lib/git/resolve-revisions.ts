// Resolves user-supplied revisions. Only explicitly named commits are fetched from a local clone.

import type { Project } from "../db/generated/client";
import { runRemoteGit } from "../projects/git-remote";
import { detectUpstreamRemote, getLocalRepositoryPath } from "../projects/remote-branches";
import { AppError } from "../util/app-error";
import { getMirrorDirectory, resolveCommit } from "./commands";
import { isUpstreamCommit, withMirrorLock } from "./mirror";
import { fetchRefspecs, refreshMirror } from "./mirror-refresh";

export interface NamedCommit {
  name: string;
  commit: string;
}

const RESOLVE_TIMEOUT_MS = 60_000;
/** Message searches, reflogs and the stash would expose private commits to a user who does not know their names. */
const SEARCH_REVISION_PATTERN = /:|[@^]\{(?!(commit)?\})|^(refs\/)?stash($|[~^])/;

/** Returns the path of `repo` if it is a local clone. Otherwise fetches its tags and returns null. */
async function prepareRevisionLookup(projectId: number, repo: string): Promise<string | null> {
  if (await detectUpstreamRemote(repo)) return getLocalRepositoryPath(repo);
  await fetchRefspecs(repo, getMirrorDirectory(projectId), ["+refs/tags/*:refs/tags/*"]);
  return null;
}

async function resolveInLocalClone(clonePath: string | null, name: string): Promise<string | null> {
  if (!clonePath || SEARCH_REVISION_PATTERN.test(name)) return null;
  const args = ["-C", clonePath, "rev-parse", "--verify", "--end-of-options", `${name}^{commit}`];
  const stdout = await runRemoteGit(clonePath, () => args, RESOLVE_TIMEOUT_MS).catch(() => "");
  return /^[0-9a-f]{40}$/.test(stdout) ? stdout : null;
}

/**
 * Fetches the commits for `names` into the mirror. For a local clone, each name is resolved in the clone first, then
 * among the upstream branches. The caller holds the mirror lock and has refreshed the mirror.
 */
export async function fetchNamedCommits(
  projectId: number,
  repo: string,
  names: readonly string[],
): Promise<NamedCommit[]> {
  const gitDir = getMirrorDirectory(projectId);
  const clonePath = await prepareRevisionLookup(projectId, repo);
  const namedCommits: NamedCommit[] = [];
  const cloneCommits: string[] = [];
  for (const name of names) {
    const cloneCommit = await resolveInLocalClone(clonePath, name);
    const commit = cloneCommit ?? (await resolveCommit(gitDir, name));
    if (!commit)
      throw new AppError("bad-input", `${name} is not a branch, a tag or a commit of the project's repository.`);
    if (cloneCommit) cloneCommits.push(cloneCommit);
    namedCommits.push({ name, commit });
  }
  if (cloneCommits.length > 0) await fetchRefspecs(repo, gitDir, cloneCommits);
  return namedCommits;
}

/** Resolves a branch, tag or commit ID to a commit on an upstream branch. */
export function fetchUpstreamCommit(project: Project, name: string): Promise<string> {
  const { id, repo } = project;
  if (!repo) throw new AppError("bad-input", "The project has no repository, so there is no base to set.");
  const gitDir = getMirrorDirectory(id);
  return withMirrorLock(project, async () => {
    await refreshMirror(project);
    const clonePath = await prepareRevisionLookup(id, repo);
    const commit = (await resolveCommit(gitDir, name)) ?? (await resolveInLocalClone(clonePath, name));
    if (commit && (await isUpstreamCommit(gitDir, commit))) return commit;
    throw new AppError("bad-input", `${name} is not an upstream branch, or a tag or a commit on one.`);
  });
}
