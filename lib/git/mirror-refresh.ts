// Creates, updates and repairs the bare mirror of a project's repository. Callers hold the project's mirror lock.

import { existsSync } from "node:fs";
import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { getDb } from "../db/client";
import type { Project } from "../db/generated/client";
import { isCorruptionOutput, isGitError } from "../projects/git-errors";
import { runRemoteGit } from "../projects/git-remote";
import { detectUpstreamRemote, getBranchRefPrefix, getLocalRepositoryPath } from "../projects/remote-branches";
import { enqueueWatchedSeriesPlans } from "../series/watch-series";
import { AppError } from "../util/app-error";
import { clearCorruptionMarker, getMirrorDirectory, isMarkedCorrupt, markCorrupt, runGit } from "./commands";
import { prunePrivateObjects } from "./mirror-purge";

const FETCH_TIMEOUT_MS = 3_000_000;
/** Stores the mirror's `MirrorSource`. Written only after private objects have been pruned. */
const MIRROR_SOURCE_FILE_NAME = "patchbench-source.json";

interface MirrorSource {
  localPath: string | null;
  remote: string | null;
}

async function readMirrorSource(gitDir: string): Promise<MirrorSource | null> {
  return readFile(join(gitDir, MIRROR_SOURCE_FILE_NAME), "utf8")
    .then(JSON.parse)
    .catch(() => null);
}

export async function fetchRefspecs(
  repo: string,
  gitDir: string,
  refspecs: string[],
  flags: string[] = [],
): Promise<void> {
  const command = ["--git-dir", gitDir, "fetch", "--quiet", "--update-shallow", "--no-tags", ...flags];
  try {
    await runRemoteGit(repo, (url) => [...command, "--", url, ...refspecs], FETCH_TIMEOUT_MS);
  } catch (error) {
    if (error instanceof Error && isGitError(error.cause) && isCorruptionOutput(error.cause.stderr))
      markCorrupt(gitDir);
    throw error;
  }
}

async function fetchBranches(project: Project, repo: string, gitDir: string, source: MirrorSource): Promise<void> {
  const prefix = getBranchRefPrefix(source.remote);
  await fetchRefspecs(repo, gitDir, [`+${prefix}*:refs/heads/*`, `^${prefix}HEAD`], ["--prune"]);
  const previousSource = await readMirrorSource(gitDir);
  if (previousSource?.remote === source.remote && previousSource.localPath === source.localPath) return;
  // The HEAD copied from a local clone points to the branch checked out there.
  await runGit(gitDir, ["symbolic-ref", "HEAD", `refs/heads/${project.branch}`]);
  if (source.remote) await prunePrivateObjects(project, gitDir);
  await writeFile(join(gitDir, MIRROR_SOURCE_FILE_NAME), JSON.stringify(source));
}

/** The old mirror is replaced only by a complete one. */
async function cloneMirror(project: Project, repo: string, source: MirrorSource): Promise<void> {
  const gitDir = getMirrorDirectory(project.id);
  const partialDir = `${gitDir}.partial`;
  const isRepair = existsSync(gitDir);
  const removeDirectory = (path: string): Promise<void> => rm(path, { recursive: true, force: true });
  await removeDirectory(partialDir);
  await mkdir(dirname(gitDir), { recursive: true });
  try {
    // Hard links would share any corruption with the source. `--no-local` also verifies each object, unlike a file
    // copy.
    const flags = ["--quiet", "--bare", "--no-tags", "--dissociate", isRepair ? "--no-local" : "--no-hardlinks"];
    await runRemoteGit(repo, (url) => ["clone", ...flags, "--", url, partialDir], FETCH_TIMEOUT_MS);
    // If the target refs are corrupt too, the versions are applied again.
    if (isRepair) await fetchRefspecs(gitDir, partialDir, ["+refs/targets/*:refs/targets/*"]).catch(() => {});
    clearCorruptionMarker(partialDir);
    await fetchBranches(project, repo, partialDir, source);
    await removeDirectory(gitDir);
    await rename(partialDir, gitDir);
  } finally {
    await removeDirectory(partialDir);
  }
  if (isRepair) await getDb().$transaction((tx) => enqueueWatchedSeriesPlans(tx, project.id));
}

/** Brings the mirror's branches up to date, and clones it again if it is missing or corrupt. */
export async function refreshMirror(project: Project): Promise<void> {
  const { id, name, repo } = project;
  if (repo === null) return;
  const gitDir = getMirrorDirectory(id);
  const source = { localPath: getLocalRepositoryPath(repo), remote: await detectUpstreamRemote(repo) };
  const previousSource = await readMirrorSource(gitDir);
  if (previousSource?.remote && !source.remote && previousSource.localPath === source.localPath) {
    const remedy = `Fetch that remote again, or set another repository with \`patchbench project set ${name} --repo\`.`;
    throw new AppError(
      "bad-input",
      `${repo} no longer has the branches of its remote ${previousSource.remote}. ${remedy}`,
    );
  }
  if (existsSync(gitDir) && !isMarkedCorrupt(gitDir)) {
    try {
      return await fetchBranches(project, repo, gitDir, source);
    } catch (error) {
      if (!isMarkedCorrupt(gitDir)) throw error;
    }
  }
  await cloneMirror(project, repo, source);
}

/** Whether an existing mirror is corrupt, or may hold a clone's private commits. */
export function needsMirrorRepair({ id, repo }: Project): boolean {
  const gitDir = getMirrorDirectory(id);
  if (repo === null || !existsSync(gitDir)) return false;
  return (
    isMarkedCorrupt(gitDir) ||
    (getLocalRepositoryPath(repo) !== null && !existsSync(join(gitDir, MIRROR_SOURCE_FILE_NAME)))
  );
}
