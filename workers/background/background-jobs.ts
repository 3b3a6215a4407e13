import type { Job, JobResult } from "pg-boss";
import { getDb } from "@/lib/db/client";
import { logError } from "@/lib/db/error-log";
import { pruneExpiredRows } from "@/lib/maintenance/prune";
import { reconcileSeries } from "@/lib/planner/reconcile";
import {
  DEAD_LETTER_QUEUE,
  PLAN_QUEUE,
  type PlanJobPayload,
  type RunJobPayload,
  startQueueSupervisor,
} from "@/lib/queue/job-queue";
import { failAbandonedRun } from "@/lib/runs/transitions";
import { rebuildPendingProjects } from "@/lib/series/ingest/rebuild-project-series";
import { enqueueWatchedSeriesPlans } from "@/lib/series/watch-series";
import { SourcePoller } from "./source-poller";
import { startSummaryRefresher } from "./summary-refresher";

// More than one, so that a slow clone blocks only its own project.
const PLANNER_CONCURRENCY = 3;
const PRUNE_INTERVAL_MS = 6 * 3_600_000;

/** Returns a result per job, so that a failing series is retried alone and blocks no other series. */
async function processPlanJobs(jobs: readonly Job<PlanJobPayload>[]): Promise<JobResult[]> {
  const results: JobResult[] = [];
  for (const [seriesId, seriesJobs] of Map.groupBy(jobs, ({ data }) => data.seriesId)) {
    const status = await reconcileSeries(seriesId).then(
      () => "completed" as const,
      (error: unknown) => {
        logError("plan", error, { series: seriesId });
        return "failed" as const;
      },
    );
    results.push(...seriesJobs.map(({ id }) => ({ id, status })));
  }
  return results;
}

/** Starts the server's background jobs, and returns a function that stops them. */
export async function startBackgroundJobs({ logDays }: { logDays: number }): Promise<() => Promise<void>> {
  const boss = await startQueueSupervisor();
  const options = {
    localConcurrency: PLANNER_CONCURRENCY,
    batchSize: 20,
    burstWhenBatchFull: true,
    notifyPollingIntervalSeconds: 2,
    perJobResults: true,
  } as const;
  await boss.work(PLAN_QUEUE, options, processPlanJobs);
  await boss.work<RunJobPayload>(DEAD_LETTER_QUEUE, async (jobs) => {
    for (const { data } of jobs) await failAbandonedRun(data.runId);
  });
  // The built-in recipes or the mirrors may have changed since the last start.
  await getDb().$transaction((tx) => enqueueWatchedSeriesPlans(tx));
  const poller = new SourcePoller();
  const pollerLoop = poller.run();
  const stopSummaryRefresher = await startSummaryRefresher();
  const pruneNow = (): Promise<void> => pruneExpiredRows(logDays).catch((error) => logError("pruning", error));
  const pruneTimer = setInterval(pruneNow, PRUNE_INTERVAL_MS);
  void pruneNow();
  const rebuildController = new AbortController();
  const pendingRebuild = rebuildPendingProjects(rebuildController.signal).catch((error) => logError("sources", error));
  return async () => {
    rebuildController.abort();
    clearInterval(pruneTimer);
    stopSummaryRefresher();
    poller.stop();
    await Promise.all([pollerLoop, pendingRebuild, boss.stop({ timeout: 3000 })]);
  };
}
