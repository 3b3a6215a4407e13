import { getDb, type Transaction } from "../db/client";
import { publishEvent } from "../db/events";
import { enqueuePlanJobs } from "../queue/job-queue";

/** Marks the series as watched, so that their current and future versions are built, tested and benchmarked. */
export async function watchSeries(ids: readonly number[], tx?: Transaction): Promise<void> {
  if (!tx) return getDb().$transaction((tx) => watchSeries(ids, tx));
  await tx.$executeRaw`
    update "Series" set watched = true, "applyError" = null, "throttledUntil" = null, "lastRequestedMailId" = (select max(id) from "Mail")
    where id = any(${ids}::int[])`;
  await enqueuePlanJobs(tx, ids);
  await publishEvent(tx, "sources");
}

/** Enqueues a plan job for each watched series of `projectId`, or of all projects if it is omitted. */
export async function enqueueWatchedSeriesPlans(tx: Transaction, projectId?: number): Promise<void> {
  const watchedSeries = await tx.series.findMany({ where: { watched: true, projectId }, select: { id: true } });
  await enqueuePlanJobs(
    tx,
    watchedSeries.map(({ id }) => id),
  );
}
