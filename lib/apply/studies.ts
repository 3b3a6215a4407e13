import type { Transaction } from "../db/client";
import type { Target } from "../db/generated/client";
import type { Scenario } from "../definitions/scenarios";
import type { StoredSeries, StoredVersion } from "../series/queries/load-series";
import { findVersionByMailId, getComparedRef } from "../series/queries/series-accessors";
import { hashJson } from "../util/hash";
import { getApplySkipReason, getTargetSource } from "./targets";

/** A measurement that a reviewer requested. A null `benchmark` selects all benchmarks of the series. */
export type StudySpec = { benchmark: string | null } & (
  | { kind: "prefixes" }
  | { kind: "versions"; againstMailId: number }
  | ({ kind: "flames" } & Scenario)
);

export interface StoredStudy {
  id: number;
  question: StudySpec;
  /** Undefined if the study's mail no longer belongs to a version. */
  version: StoredVersion | undefined;
  against: StoredVersion | undefined;
}

/** A version applied to the base of another version, since a comparison requires a common base. */
export interface RebasedVersion {
  key: string;
  version: StoredVersion;
  base: string;
  /** Undefined until the rebase has been attempted. */
  target: Target | undefined;
}

export async function loadStudies(tx: Transaction, series: StoredSeries): Promise<StoredStudy[]> {
  const rows = await tx.study.findMany({ where: { mail: { seriesId: series.id } }, orderBy: { id: "asc" } });
  return rows.map(({ id, mailId, ...row }) => {
    const spec = row.question as StudySpec;
    const against = spec.kind === "versions" ? findVersionByMailId(series, spec.againstMailId) : undefined;
    return { id, question: spec, version: findVersionByMailId(series, mailId), against };
  });
}

/** Each version is compared with the one before it, and with those that its studies name. */
export async function loadRebasedVersions(
  tx: Transaction,
  series: StoredSeries,
  targets: ReadonlyMap<string, Target>,
  studies: readonly StoredStudy[],
): Promise<RebasedVersion[]> {
  const getAppliedBase = (version?: StoredVersion): string | undefined =>
    version && !getApplySkipReason(series, version)
      ? getTargetSource(targets.get(version.targetKey))?.base.commit
      : undefined;
  const appliedVersions = series.versions.filter(getAppliedBase);
  const pairs = [
    ...appliedVersions.map((version, index) => ({ version, against: appliedVersions[index - 1] })),
    ...studies,
  ];
  const requiredRebases = new Map<string, Omit<RebasedVersion, "target">>();
  for (const { version, against } of pairs) {
    const [base, againstBase] = [getAppliedBase(version), getAppliedBase(against)];
    if (!base || !againstBase || !against || base === againstBase || getComparedRef(against)) continue;
    const key = hashJson(against.targetKey, base);
    requiredRebases.set(key, { key, version: against, base });
  }
  if (requiredRebases.size === 0) return [];
  const existingTargets = await tx.target.findMany({
    where: { projectId: series.projectId, key: { in: [...requiredRebases.keys()] } },
  });
  return Array.from(requiredRebases.values(), (rebase) => ({
    ...rebase,
    target: existingTargets.find(({ key }) => key === rebase.key),
  }));
}
