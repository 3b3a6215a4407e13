import { setTimeout as sleep } from "node:timers/promises";
import { acquireAdvisoryLock, getDb } from "../../db/client";
import { logError } from "../../db/error-log";
import { invalidateSeriesSummaries } from "../../db/events";
import { Prisma } from "../../db/generated/client";
import { runInQueue } from "../../db/keyed-queue";
import { loadSeriesSnapshots, type SeriesSnapshot } from "../../overview/series-overview";
import { buildActivityCutoffSql } from "../../series/queries/activity-cutoff";
import { storeSeriesSummaries } from "./store-summaries";

type RefreshScope = "urgent" | "all";

const BATCH_SIZE_BY_SCOPE = { urgent: 20, all: 60 };
const REFRESH_WAIT_TIMEOUT_MS = 1000;

/** A series whose snapshot fails to load does not block the others, and is retried in the next bulk refresh. */
async function loadSnapshotsSkippingFailures(seriesIds: number[]): Promise<SeriesSnapshot[]> {
  try {
    return await loadSeriesSnapshots(seriesIds);
  } catch (error) {
    if (seriesIds.length === 1) {
      logError("listings", error, { series: seriesIds[0] });
      // If the database itself failed, this throws too, and the rollback keeps all invalidations.
      await invalidateSeriesSummaries(getDb(), seriesIds, { isUrgent: false });
    }
    const snapshots: SeriesSnapshot[] = [];
    for (const id of seriesIds.length > 1 ? seriesIds : [])
      snapshots.push(...(await loadSnapshotsSkippingFailures([id])));
    return snapshots;
  }
}

/** Returns the number of series processed. */
function refreshSummaryBatch(scope: RefreshScope, maxInvalidationId: bigint): Promise<number> {
  return getDb().$transaction(async (tx) => {
    await acquireAdvisoryLock(tx, "listings", 0);
    // Delete the invalidations before reading the series, so that a change that this read misses keeps its
    // invalidation.
    const invalidated = await tx.$queryRaw<{ id: number; isSeries: boolean }[]>`
      with deleted as (
        delete from "SummaryInvalidation" where "seriesId" in (
          select "seriesId" from "SummaryInvalidation" where id <= ${maxInvalidationId} and ("isUrgent" or ${scope === "all"})
          group by "seriesId" order by max(id) desc limit ${BATCH_SIZE_BY_SCOPE[scope]}::int)
        returning "seriesId")
      select distinct id, exists (select from "Version" where "seriesId" = id) as "isSeries"
      from deleted join "Series" on id = "seriesId"`;
    const { true: series = [], false: threads = [] } = Object.groupBy(invalidated, ({ isSeries }) => String(isSeries));
    if (invalidated.length > 0)
      await storeSeriesSummaries(
        tx,
        await loadSnapshotsSkippingFailures(series.map(({ id }) => id)),
        threads.map(({ id }) => id),
      );
    return invalidated.length;
  });
}

/** Recomputes the summaries that were invalidated before this call. */
export async function refreshSeriesSummaries(scope: RefreshScope): Promise<void> {
  const [{ maxInvalidationId }] = await getDb().$queryRaw<[{ maxInvalidationId: bigint | null }]>`
    select max(id) as "maxInvalidationId" from "SummaryInvalidation" where "isUrgent" or ${scope === "all"}`;
  if (maxInvalidationId === null) return;
  for (let count = BATCH_SIZE_BY_SCOPE[scope]; count === BATCH_SIZE_BY_SCOPE[scope]; ) {
    // One batch at a time per process, since each batch holds a connection while it waits for a second one.
    count = await runInQueue("summary refresh", () => refreshSummaryBatch(scope, maxInvalidationId));
  }
  // Flush the GIN pending list, which every search would otherwise have to scan.
  if (scope === "all") await getDb().$queryRaw`select gin_clean_pending_list('"SeriesSearchIndex_terms_idx"')`;
}

/** Lets users see their own changes. With a long backlog it times out, and the stale list then updates live. */
export async function waitForSummaryRefresh(): Promise<void> {
  const abortController = new AbortController();
  const timeout = sleep(REFRESH_WAIT_TIMEOUT_MS, undefined, { signal: abortController.signal }).catch(() => {});
  await Promise.race([refreshSeriesSummaries("urgent").catch((error) => logError("listings", error)), timeout]);
  abortController.abort();
}

/** Called at startup: the rules may have changed, or a crash may have separated a change from its invalidation. */
export async function invalidateLiveSeriesSummaries(): Promise<void> {
  const liveSeries = await getDb().$queryRaw<{ id: number }[]>`
    select "seriesId" as id from "Project" project, lateral (
      select "seriesId" from "SeriesSummary" where "projectId" = project.id and "activeAt" > ${buildActivityCutoffSql(Prisma.sql`project.id`)}) as live
    union select "seriesId" from "Concern" join "Mail" mail on mail.id = "mailId"`;
  await invalidateSeriesSummaries(
    getDb(),
    liveSeries.map(({ id }) => id),
    { isUrgent: false },
  );
}
