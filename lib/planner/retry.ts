import { acquireAdvisoryLock, getDb } from "../db/client";
import { enqueuePlanJobs } from "../queue/job-queue";
import { loadSeriesWithRunState } from "../results/run-state";
import { hasSuiteFailedToStart } from "../results/tests/suite-errors";
import { getJobKey } from "../runs/job-key";
import { deleteRuns, type Run, toTypedRun } from "../runs/runs";
import { startRerun } from "../runs/transitions";
import { computeRequiredJobs } from "./required-jobs";

function isInfrastructureFailure({ job, state, result }: Run): boolean {
  if (state !== "done" || !result) return state === "error";
  if (result.kind === "benchmark") return result.cells.some((cell) => cell.error);
  if (result.kind === "flame") return false;
  const isBase = job.kind !== "benchmark" && job.source.head.tree === job.source.base.tree;
  if (result.kind === "probe") return isBase && result.unfinished !== null;
  return isBase && (result.kind === "build" ? !result.passed : hasSuiteFailedToStart(result));
}

/** Retries the runs that ended in an error, for example after a missing tool was installed. Returns their count. */
export async function retrySeries(seriesId: number, projectId: number): Promise<number> {
  return getDb().$transaction(async (tx) => {
    await acquireAdvisoryLock(tx, "runs", projectId);
    const rows = await tx.run.findMany({ where: { seriesRuns: { some: { seriesId } } } });
    const { runState } = await loadSeriesWithRunState(seriesId);
    const requiredKeys = new Set(computeRequiredJobs(runState).map(({ job }) => getJobKey(job)));
    const failedRuns = rows
      .map(toTypedRun)
      .filter((run) => isInfrastructureFailure(run) && (!run.result || requiredKeys.has(run.key)));
    const seriesRuns = await tx.seriesRun.findMany({ where: { runId: { in: failedRuns.map(({ id }) => id) } } });
    // A run without a result can be deleted: the planner enqueues it again once the mirror has its commits.
    for (const run of failedRuns) await (run.result ? startRerun(tx, run) : deleteRuns(tx, [run]));
    await tx.series.update({ where: { id: seriesId }, data: { applyError: null } });
    await enqueuePlanJobs(tx, [...new Set([seriesId, ...seriesRuns.map((seriesRun) => seriesRun.seriesId)])]);
    return failedRuns.length;
  });
}
