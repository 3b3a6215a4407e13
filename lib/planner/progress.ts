import type { ProgressView } from "../api/schemas/series";
import { computeApplyView } from "../results/builds/build-view";
import { findRunForJob, type SeriesRunState } from "../results/run-state";
import { isRunLeased, isRunPending } from "../runs/rerun";
import { formatJobTitle } from "../runs/run-view";
import { formatCount } from "../util/text";
import { computeRequiredJobs } from "./required-jobs";

/** A series is finished when all of its required jobs are, regardless of what else is queued. */
export function computeSeriesProgress(runState: SeriesRunState): ProgressView {
  const { versions, applyError } = runState;
  if (applyError) return { finished: true, summary: applyError };
  const unappliedCount =
    [...versions, ...runState.trials].filter(
      (targetState) =>
        computeApplyView(runState, targetState).state === "pending" ||
        (targetState.source && targetState.recipe && !targetState.inventory),
    ).length + runState.rebases.filter(({ target }) => !target).length;
  if (unappliedCount > 0) return { finished: false, summary: `Applying ${formatCount(unappliedCount, "version")}` };

  const runs = computeRequiredJobs(runState).map(({ job }) => findRunForJob(runState, job));
  const pendingCount = runs.filter(isRunPending).length;
  if (pendingCount === 0) {
    const skipReason = versions.every((version) => version.skipReason) && versions.at(-1)?.skipReason;
    return { finished: true, summary: skipReason || `Finished: ${formatCount(runs.length, "run")}` };
  }
  const leasedRun = runs.find(isRunLeased);
  const activitySuffix = leasedRun?.job.kind === "benchmark" && leasedRun.activity ? `, ${leasedRun.activity}` : "";
  const currentActivity = leasedRun ? `${formatJobTitle(leasedRun.job)}${activitySuffix}` : "Waiting for a runner";
  return {
    finished: false,
    summary: `${runs.length - pendingCount} of ${formatCount(runs.length, "run")} done. ${currentActivity}`,
  };
}
