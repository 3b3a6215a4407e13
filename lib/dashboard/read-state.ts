import type { AuthenticatedUser } from "../accounts/roles";
import type { MarkSeriesReadRequest } from "../api/schemas/requests";
import { getDb } from "../db/client";
import { publishEvent } from "../db/events";
import type { StoredSeries } from "../series/queries/load-series";
import { getLastMailId } from "../series/queries/series-accessors";
import { waitForSummaryRefresh } from "./summaries/refresh-summaries";
import type { StoredActionItem } from "./summaries/store-summaries";

export async function loadLastReadMailId(seriesId: number, { id: userId }: AuthenticatedUser): Promise<number> {
  return (
    (await getDb().seriesReadState.findUnique({ where: { userId_seriesId: { userId, seriesId } } }))?.lastReadMailId ??
    0
  );
}

async function loadActionItemKeys(seriesId: number, userId: string): Promise<string[]> {
  await waitForSummaryRefresh();
  const summary = await getDb().seriesSummary.findUnique({ where: { seriesId }, select: { actionItems: true } });
  return ((summary?.actionItems ?? []) as unknown as StoredActionItem[])
    .filter((actionItem) => actionItem.userId === userId)
    .map(({ key }) => key);
}

/** Marks mails and their notifications as read. The read position never moves backward. */
export async function updateSeriesReadState(
  series: StoredSeries,
  { upTo, done }: MarkSeriesReadRequest,
  { id: userId }: AuthenticatedUser,
): Promise<void> {
  const [seriesId, lastReadMailId] = [series.id, Math.min(upTo ?? Number.POSITIVE_INFINITY, getLastMailId(series))];
  const dismissedKeys = done ? await loadActionItemKeys(seriesId, userId) : [];
  await getDb().$transaction(async (tx) => {
    await tx.$executeRaw`
      insert into "SeriesReadState" as read_state ("userId", "seriesId", "lastReadMailId", "dismissedKeys") values (${userId}, ${seriesId}, ${lastReadMailId}, ${dismissedKeys}::text[])
      on conflict ("userId", "seriesId") do update set "lastReadMailId" = greatest(read_state."lastReadMailId", excluded."lastReadMailId"),
        "dismissedKeys" = case when ${done} then excluded."dismissedKeys" else read_state."dismissedKeys" end`;
    const where = { userId, seriesId, isRead: false, ...(!done && { mailId: { lte: lastReadMailId } }) };
    const { count } = await tx.notification.updateMany({ where, data: { isRead: true } });
    if (count > 0 || done) await publishEvent(tx, `inbox:${userId}`);
  });
}
