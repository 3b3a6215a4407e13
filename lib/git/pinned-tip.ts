import { existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import { join } from "node:path";
import { DAY_MS } from "../config/limits";
import { getDb } from "../db/client";
import type { Project } from "../db/generated/client";
import { getLocalRepositoryPath } from "../projects/remote-branches";
import { isAppError } from "../util/app-error";
import { getMirrorDirectory, isAncestor } from "./commands";
import { fetchLatestTip } from "./mirror";
import { refreshMirror } from "./mirror-refresh";

/** All series share one built base for this long. */
const PINNED_TIP_TTL_MS = DAY_MS;
const MIN_NETWORK_FETCH_INTERVAL_MS = 60_000;

export async function updatePinnedTip({ id, repo, branch }: Project, tip: string): Promise<void> {
  await getDb().project.updateMany({ where: { id, repo, branch }, data: { tip, tipPinnedAt: new Date() } });
}

/** A force push may have dropped `commit`. If upstream is unreachable, the last fetch decides. */
async function refreshAndCheckOnBranch(project: Project, commit: string): Promise<boolean> {
  const gitDir = getMirrorDirectory(project.id);
  if (!existsSync(gitDir)) return false;
  const lastFetch = await stat(join(gitDir, "FETCH_HEAD")).catch(() => null);
  const isRecent = lastFetch !== null && Date.now() - lastFetch.mtimeMs < MIN_NETWORK_FETCH_INTERVAL_MS;
  if (!isRecent || getLocalRepositoryPath(project.repo ?? ""))
    await refreshMirror(project).catch((error) => {
      if (!isAppError(error)) throw error;
    });
  return isAncestor(gitDir, commit, `refs/heads/${project.branch}`);
}

/** Returns the commit of the project's branch that new versions are applied to. */
export async function ensurePinnedTip(projectId: number): Promise<string> {
  const project = await getDb().project.findUniqueOrThrow({ where: { id: projectId } });
  const isFresh = Date.now() - Number(project.tipPinnedAt) < PINNED_TIP_TTL_MS;
  if (project.tip && isFresh && (await refreshAndCheckOnBranch(project, project.tip))) return project.tip;
  const tip = await fetchLatestTip(project);
  await updatePinnedTip(project, tip);
  return tip;
}
