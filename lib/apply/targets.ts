import { LIMITS } from "../config/limits";
import type { Transaction } from "../db/client";
import type { Target, Trial } from "../db/generated/client";
import type { ChangedFile } from "../git/changed-files";
import type { GitRevision, JobSource } from "../runner-protocol/jobs";
import type { StoredSeries, StoredVersion } from "../series/queries/load-series";

/** Returns the reason why a version is not applied, or null if it should be applied. */
export function getApplySkipReason(
  { project, watched }: StoredSeries,
  { complete, patches }: StoredVersion,
): string | null {
  if (!project.repo) return "The project has no repository.";
  if (!complete) return "Some mails of this version are missing.";
  if (patches.length > LIMITS.patchesPerVersion) return `The version has over ${LIMITS.patchesPerVersion} patches.`;
  return watched ? null : "The series is not watched.";
}

export function loadTrials(tx: Transaction, seriesId: number): Promise<Trial[]> {
  return tx.trial.findMany({ where: { mail: { seriesId } }, orderBy: { id: "asc" } });
}

/** The target of each version and trial, by its key. */
export async function loadTargets(
  tx: Transaction,
  { projectId, versions }: StoredSeries,
  trials: readonly Trial[] = [],
): Promise<Map<string, Target>> {
  const keys = [...versions, ...trials].map(({ targetKey }) => targetKey);
  const targets = await tx.target.findMany({ where: { projectId, key: { in: keys } } });
  return new Map(targets.map((target) => [target.key, target]));
}

/** Returns the job source for the first `patchCount` patches of a target. */
export function getSourceAfterPatches({ base, baseTree, commits, trees }: Target, patchCount: number): JobSource {
  const baseRevision: GitRevision = { commit: base, tree: baseTree };
  const [commit, tree] = [commits[patchCount - 1], trees[patchCount - 1]];
  return { base: baseRevision, head: commit && tree ? { commit, tree } : baseRevision };
}

/** Returns the job source for `target`, or null unless it applied. */
export function getTargetSource(target: Target | undefined): JobSource | null {
  return target?.state === "applied" ? getSourceAfterPatches(target, target.commits.length) : null;
}

export function getTargetFiles(target: Target | null): ChangedFile[] {
  return (target?.files ?? []) as ChangedFile[];
}
