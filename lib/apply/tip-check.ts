import { getDb } from "../db/client";
import { publishSeriesChange } from "../db/events";
import { Prisma, type Target } from "../db/generated/client";
import { findBranchByHint, listBranchTips } from "../git/branches";
import { getMirrorDirectory, isAncestor, tryRunGit } from "../git/commands";
import { isUpstreamCommit } from "../git/mirror";
import type { StoredSeries, StoredVersion } from "../series/queries/load-series";
import { getComparedRef } from "../series/queries/series-accessors";
import { findBreakingCommit } from "./breaking-commit";
import { loadMailedPatches } from "./create-target";

const DROPPED_BASE_REASON = "a commit that upstream has since dropped";

/** A target keeps its base. When its branch moves, the latest version gets only a dry run on the new tip. */
export async function checkTargetAgainstTip(
  { id, project }: StoredSeries,
  version: StoredVersion,
  target: Target | undefined,
): Promise<void> {
  if (target?.state !== "applied" || getComparedRef(version)) return;
  const gitDir = getMirrorDirectory(project.id);
  const tips = await listBranchTips(gitDir);
  const tip = tips.get((version.branch && findBranchByHint(tips.keys(), version.branch)) ?? project.branch ?? "");
  if (!tip || tip === (target.checkedTip ?? target.base)) return;
  const isAncestorOfTip = async (commit: string | null): Promise<boolean> =>
    commit !== null && isAncestor(gitDir, commit, tip);
  const isBaseOnBranch = await isAncestorOfTip(target.base);
  const isBaseDropped = !isBaseOnBranch && !(await isUpstreamCommit(gitDir, target.base));
  const forkPoint = isBaseDropped ? (await tryRunGit(gitDir, ["merge-base", target.base, tip])).stdout.trim() : null;
  const startCommit = isBaseOnBranch ? target.base : forkPoint;
  const fromCommit =
    startCommit && !target.brokenBy && (await isAncestorOfTip(target.checkedTip)) ? target.checkedTip : startCommit;
  const patches = await loadMailedPatches(version);
  const breakingCommit = fromCommit
    ? await findBreakingCommit(gitDir, fromCommit, tip, patches, { appliesToFrom: fromCommit !== forkPoint })
    : null;
  const data = {
    checkedTip: tip,
    brokenBy: breakingCommit ?? Prisma.DbNull,
    ...(isBaseDropped && { baseReason: DROPPED_BASE_REASON }),
  };
  await getDb().target.updateMany({ where: { projectId: project.id, key: target.key }, data });
  await publishSeriesChange(getDb(), id);
}
