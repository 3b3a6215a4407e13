import { DAY_MS } from "../../config/limits";
import type { Transaction } from "../../db/client";
import { publishEvent } from "../../db/events";
import type { SeriesSnapshot } from "../../overview/series-overview";
import { hashJson } from "../../util/hash";
import { type ActionItem, computeActionItems, type Participant } from "../notifications/action-items";
import { computeNotifications, FAILURE_KEY_PREFIX } from "../notifications/notification-rules";
import { createNotifications, type NewNotification } from "../notifications/notifications";
import { buildSeriesIndexEntry, formatConcernSearchText, upsertSeriesSearchIndex } from "../search/index-writer";
import { loadProjectBenchmarkKeys } from "./benchmark-definition-keys";
import { computeMetricDataPoints, replaceMetricDataPoints } from "./metric-data-points";
import { computeSeriesSummary, isActivelyTracked } from "./series-summary";

export type StoredActionItem = ActionItem & { userId: string };

/** Older mail, such as that of an imported archive, creates no notifications. */
const MAX_NOTIFIABLE_MAIL_AGE_MS = 30 * DAY_MS;

/** Returns a function that lists the users involved in a series. */
async function loadParticipantLookup(
  tx: Transaction,
  seriesIds: number[],
): Promise<(snapshot: SeriesSnapshot) => Participant[]> {
  const users = await tx.user.findMany({
    where: { role: { not: "none" } },
    select: { id: true, email: true, addresses: true },
  });
  const reviews = await tx.review.findMany({
    where: { mail: { seriesId: { in: seriesIds } } },
    select: { userId: true, mailId: true },
  });
  const participants = users.map(({ id, email, addresses }) => ({
    id,
    addresses: new Set([email, ...addresses]),
    reviewedMailIds: reviews.filter(({ userId }) => userId === id).map(({ mailId }) => mailId),
  }));
  return ({ series, view, annotations }) => {
    const senders = new Set(series.mails.map(({ senderAddress }) => senderAddress.toLowerCase()));
    const involvedUserIds = new Set([
      ...annotations.map(({ userId }) => userId),
      ...view.concerns.flatMap(({ history }) => history.map(({ byId }) => byId)),
    ]);
    return participants.filter(
      ({ id, addresses, reviewedMailIds }) =>
        involvedUserIds.has(id) || reviewedMailIds.length > 0 || !addresses.isDisjointFrom(senders),
    );
  };
}

function isRecentEnoughToNotify(snapshot: SeriesSnapshot, { mailId }: ActionItem): boolean {
  const { mails } = snapshot.series;
  const { date } = mails.find(({ id }) => id === mailId) ?? mails.at(-1) ?? {};
  return isActivelyTracked(snapshot) || Math.abs(Date.now() - Number(date)) < MAX_NOTIFIABLE_MAIL_AGE_MS;
}

/**
 * Stores the summaries, search index and data points of `snapshots`, and creates their new notifications. The caller
 * holds the "listings" advisory lock.
 */
export async function storeSeriesSummaries(
  tx: Transaction,
  snapshots: readonly SeriesSnapshot[],
  versionlessSeriesIds: readonly number[],
): Promise<void> {
  const seriesIds = [...snapshots.map(({ series }) => series.id), ...versionlessSeriesIds];
  const getParticipants = await loadParticipantLookup(tx, seriesIds);
  const standingKeys = await loadProjectBenchmarkKeys(tx, snapshots);
  const select = { seriesId: true, sentNotificationKeys: true, searchIndexKey: true, dataPointsKey: true } as const;
  const storedSummaries = await tx.seriesSummary.findMany({ where: { seriesId: { in: seriesIds } }, select });
  const previousBySeriesId = new Map(storedSummaries.map((summary) => [summary.seriesId, summary]));
  const notifications: NewNotification[] = [];

  const updates = snapshots.flatMap((snapshot) => {
    const { series, view } = snapshot;
    const previous = previousBySeriesId.get(series.id);
    // Keep the failure keys while runs are pending: it is not yet known whether those failures are gone.
    const sentKeys = new Set(
      view.progress.finished
        ? []
        : previous?.sentNotificationKeys.filter((key) => key.includes(` ${FAILURE_KEY_PREFIX}`)),
    );
    const actionItems = getParticipants(snapshot).flatMap((participant): StoredActionItem[] => {
      const participantItems = computeActionItems(snapshot, participant);
      for (const notification of computeNotifications(snapshot, participant, participantItems)) {
        const key = `${participant.id} ${notification.key}`;
        sentKeys.add(key);
        if (!previous?.sentNotificationKeys.includes(key) && isRecentEnoughToNotify(snapshot, notification))
          notifications.push({ ...notification, userId: participant.id, seriesId: series.id });
      }
      return participantItems.map((actionItem) => ({ ...actionItem, userId: participant.id }));
    });
    const columns = computeSeriesSummary(
      snapshot,
      actionItems.map(({ userId }) => userId),
    );
    if (!columns) return [];
    const dataPoints = computeMetricDataPoints(snapshot, standingKeys.get(series.projectId));
    const keys = {
      searchIndexKey: hashJson(series.revision, formatConcernSearchText(snapshot)),
      dataPointsKey: dataPoints.length > 0 ? hashJson(dataPoints) : "",
    };
    return {
      snapshot,
      previous,
      dataPoints,
      summary: { ...columns, ...keys, actionItems, sentNotificationKeys: [...sentKeys].sort() },
    };
  });

  const keptIds = new Set(updates.map(({ summary }) => summary.seriesId));
  const removedIds = [...previousBySeriesId.keys()].filter((id) => !keptIds.has(id));
  if (removedIds.length > 0) await tx.seriesSummary.deleteMany({ where: { seriesId: { in: removedIds } } });
  const changedCount = await tx.$executeRaw`
    insert into "SeriesSummary" as summary
    select * from jsonb_populate_recordset(null::"SeriesSummary", ${JSON.stringify(updates.map(({ summary }) => summary))}::jsonb)
    on conflict ("seriesId") do update set
      ("updatedAt", "activeAt", title, size, gain, concerns, facets, functions, "row", "actionItems", "sentNotificationKeys", "searchIndexKey", "dataPointsKey") =
      (excluded."updatedAt", excluded."activeAt", excluded.title, excluded.size, excluded.gain, excluded.concerns, excluded.facets,
       excluded.functions, excluded."row", excluded."actionItems", excluded."sentNotificationKeys", excluded."searchIndexKey", excluded."dataPointsKey")
    where summary is distinct from excluded`;
  await upsertSeriesSearchIndex(
    tx,
    updates
      .filter(({ previous, summary }) => previous?.searchIndexKey !== summary.searchIndexKey)
      .map(({ snapshot }) => buildSeriesIndexEntry(snapshot)),
  );
  for (const { previous, summary, dataPoints } of updates)
    if ((previous?.dataPointsKey ?? "") !== summary.dataPointsKey)
      await replaceMetricDataPoints(tx, summary.seriesId, dataPoints);
  await createNotifications(tx, notifications);
  if (changedCount + removedIds.length > 0) await publishEvent(tx, "lists");
}
