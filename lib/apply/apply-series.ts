import { getDb } from "../db/client";
import { publishSeriesChange } from "../db/events";
import type { Target, Trial } from "../db/generated/client";
import { withRepairedMirror } from "../git/mirror";
import type { StoredSeries, StoredVersion } from "../series/queries/load-series";
import { findVersionByMailId, getComparedRef } from "../series/queries/series-accessors";
import { isAppError } from "../util/app-error";
import { isAutoTriggered, loadThrottledUntil } from "./build-quota";
import { type ApplyInput, createTarget, restoreTargetCommits } from "./create-target";
import { ensureRefTarget } from "./ref-target";
import { loadRebasedVersions, loadStudies } from "./studies";
import { getApplySkipReason, getTargetSource, loadTargets, loadTrials } from "./targets";
import { checkTargetAgainstTip } from "./tip-check";

type TargetsByKey = Map<string, Target>;

function toApplyInput(series: StoredSeries, version: StoredVersion): ApplyInput {
  const { targetKey, base, branch, mail, patches, mailIds } = version;
  return {
    key: targetKey,
    reviewerBase: base,
    branchHint: branch,
    mail,
    patches,
    mailIds,
    versionBase: null,
    prerequisitePatchCount: 0,
    isAutoTriggered: isAutoTriggered(series, version),
  };
}

async function ensureTarget(series: StoredSeries, input: ApplyInput, targets: TargetsByKey): Promise<Target> {
  const existingTarget = targets.get(input.key);
  const source = getTargetSource(existingTarget);
  if (source) await restoreTargetCommits(series, input, source);
  const target = existingTarget ?? (await createTarget(series, input));
  targets.set(input.key, target);
  return target;
}

async function applyVersions(series: StoredSeries, versions: StoredVersion[], targets: TargetsByKey): Promise<void> {
  let throttledUntil: Date | null = null;
  for (const version of versions.toReversed()) {
    const input = toApplyInput(series, version);
    const isNew = !targets.has(input.key);
    const quotaResetAt =
      input.isAutoTriggered && isNew && !getComparedRef(version) ? await loadThrottledUntil(series) : null;
    try {
      if (quotaResetAt) throttledUntil = quotaResetAt;
      else if (getComparedRef(version))
        targets.set(version.targetKey, await ensureRefTarget(series, version, targets.get(version.targetKey)));
      else await ensureTarget(series, input, targets);
    } catch (error) {
      // An earlier version whose base is no longer in the repository keeps its results and does not block later ones.
      if (isNew || version === versions.at(-1) || !isAppError(error)) throw error;
    }
  }
  if (Number(throttledUntil) === Number(series.throttledUntil)) return;
  // The filter skips the update if a user has requested a build in the meantime.
  await getDb().series.updateMany({
    where: { id: series.id, lastRequestedMailId: series.lastRequestedMailId },
    data: { throttledUntil },
  });
  await publishSeriesChange(getDb(), series.id);
}

async function applyTrial(series: StoredSeries, trial: Trial, targets: TargetsByKey): Promise<void> {
  const version = findVersionByMailId(series, trial.mailId);
  const patchRows = await getDb().patch.findMany({ where: { id: { in: trial.patchIds } }, include: { mail: true } });
  if (!version || getApplySkipReason(series, version)) return;
  // The mail was parsed again and no longer contains the trial's patches.
  if (patchRows.length < trial.patchIds.length) {
    await getDb().trial.deleteMany({ where: { id: trial.id } });
    return publishSeriesChange(getDb(), series.id);
  }
  const patches = patchRows.sort((left, right) => trial.patchIds.indexOf(left.id) - trial.patchIds.indexOf(right.id));
  const versionInput = toApplyInput(series, version);
  const baseHints: Partial<ApplyInput> = trial.branch
    ? { reviewerBase: null, branchHint: trial.branch }
    : { versionBase: getTargetSource(targets.get(versionInput.key))?.base.commit ?? null };
  const input: ApplyInput = {
    ...versionInput,
    ...baseHints,
    key: trial.targetKey,
    patches,
    mailIds: [...versionInput.mailIds, ...series.sidePatches.map(({ mailId }) => mailId)],
    prerequisitePatchCount: trial.prerequisitePatchCount,
    isAutoTriggered: false,
  };
  await ensureTarget(series, input, targets);
}

export function getVersionsToApply(series: StoredSeries): StoredVersion[] {
  return series.versions.filter((version) => !getApplySkipReason(series, version));
}

/**
 * Ensures that the mirror contains every version and trial that should be applied. The caller holds the mirror lock,
 * unless `getVersionsToApply` returns none.
 */
export async function applySeries(series: StoredSeries): Promise<void> {
  const versions = getVersionsToApply(series);
  const latestVersion = versions.at(-1);
  if (!latestVersion) return;
  const db = getDb();
  await withRepairedMirror(series.project, async () => {
    const trials = await loadTrials(db, series.id);
    const targets = await loadTargets(db, series, trials);
    await applyVersions(series, versions, targets);
    for (const trial of trials) await applyTrial(series, trial, targets);
    const rebasedVersions = await loadRebasedVersions(db, series, targets, await loadStudies(db, series));
    for (const { key, version, base, target } of rebasedVersions) {
      const input: ApplyInput = { ...toApplyInput(series, version), key, reviewerBase: base, isAutoTriggered: false };
      await ensureTarget(series, input, new Map(target && [[key, target]]));
    }
    await checkTargetAgainstTip(series, latestVersion, targets.get(latestVersion.targetKey));
  });
}
