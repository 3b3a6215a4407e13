import { applySeries, getVersionsToApply } from "../apply/apply-series";
import { updateTargetInventories } from "../apply/target-inventory";
import { acquireAdvisoryLock, getDb } from "../db/client";
import { publishSeriesChange } from "../db/events";
import { withSessionLock } from "../db/session-lock";
import { enqueuePlanJobs, updateSeriesAndReplan } from "../queue/job-queue";
import { loadSeriesWithRunState } from "../results/run-state";
import { deleteRuns, ensureRuns, isRunFinished, toTypedRun } from "../runs/runs";
import { loadSeries, type StoredSeries } from "../series/queries/load-series";
import { getErrorMessage, isAppError } from "../util/app-error";
import { stripControlCharacters } from "../util/sanitize";
import { computeRequiredJobs } from "./required-jobs";

async function reconcileRuns(seriesId: number, projectId: number): Promise<void> {
  await getDb().$transaction(async (tx) => {
    await acquireAdvisoryLock(tx, "runs", projectId);
    const { runState } = await loadSeriesWithRunState(seriesId);
    const requiredRunIds = await ensureRuns(tx, { id: seriesId, projectId }, computeRequiredJobs(runState));
    const { count: linkedCount } = await tx.seriesRun.createMany({
      data: requiredRunIds.map((runId) => ({ seriesId, runId })),
      skipDuplicates: true,
    });
    // Another series may already have completed these runs, and their results can require further jobs.
    if (linkedCount > 0) await enqueuePlanJobs(tx, [seriesId]);

    const requiredRunIdSet = new Set(requiredRunIds);
    const obsoleteRunIds = [...runState.runs.values()]
      .filter((run) => !isRunFinished(run) && !requiredRunIdSet.has(run.id))
      .map(({ id }) => id);
    if (obsoleteRunIds.length === 0) return;
    await tx.seriesRun.deleteMany({ where: { seriesId, runId: { in: obsoleteRunIds } } });
    const orphanedRuns = await tx.run.findMany({ where: { id: { in: obsoleteRunIds }, seriesRuns: { none: {} } } });
    await deleteRuns(tx, orphanedRuns.map(toTypedRun));
  });
}

/** Compares in the database, because a retry or another planner may have changed the column since it was loaded. */
async function updateApplyError(seriesId: number, applyError: string | null): Promise<void> {
  // In SQL, `<>` never matches NULL, so a null column needs its own condition.
  const isDifferent =
    applyError === null
      ? { applyError: { not: null } }
      : { OR: [{ applyError: null }, { applyError: { not: applyError } }] };
  await getDb().$transaction(async (tx) => {
    const { count } = await tx.series.updateMany({ where: { id: seriesId, ...isDifferent }, data: { applyError } });
    if (count > 0) await publishSeriesChange(tx, seriesId);
  });
}

/** Applies the versions of `series`, and stores or clears its apply error. Returns whether its runs can be planned. */
async function applySeriesAndStoreError(series: StoredSeries): Promise<boolean> {
  if (series.mergedIntoId) return false;
  const failure = await applySeries(series)
    .then(() => updateTargetInventories(series))
    .then(
      () => null,
      (error: unknown) => ({ error }),
    );
  const messagePrefix = isAppError(failure?.error) ? "" : "The server could not apply the versions: ";
  const applyError = failure && stripControlCharacters(messagePrefix + getErrorMessage(failure.error));
  await updateApplyError(series.id, applyError);
  // Rethrow so that the queue retries: the cause may be transient, such as a database restart.
  if (failure && !isAppError(failure.error)) throw failure.error;
  return !applyError;
}

/** Applies the versions of a series, and enqueues the required runs that do not exist yet. */
export async function reconcileSeries(seriesId: number): Promise<void> {
  const series = await loadSeries(seriesId);
  // The series is loaded again under the lock, since its mail or its project may change during the wait.
  const canPlanRuns =
    getVersionsToApply(series).length > 0
      ? await withSessionLock("mirror", series.projectId, async () =>
          applySeriesAndStoreError(await loadSeries(seriesId)),
        )
      : await applySeriesAndStoreError(series);
  if (canPlanRuns) await reconcileRuns(seriesId, series.projectId);
}

/** Replans the series whose throttling by the daily build quota has expired. */
export async function releaseThrottledSeries(): Promise<void> {
  await getDb().$transaction((tx) =>
    updateSeriesAndReplan(tx, { throttledUntil: { lte: new Date() } }, { throttledUntil: null }),
  );
}
