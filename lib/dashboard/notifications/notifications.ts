import { z } from "zod";
import { type AuthenticatedUser, getReadableProjectFilter } from "../../accounts/roles";
import { createPage, decodeCursor } from "../../api/pagination";
import type { NotificationView, Page } from "../../api/schemas/dashboard";
import type { InboxQuery } from "../../api/schemas/queries";
import type { MarkNotificationsReadRequest } from "../../api/schemas/requests";
import { getDb, type Transaction } from "../../db/client";
import { publishEvent } from "../../db/events";
import type { Prisma } from "../../db/generated/client";
import { getSeriesAbsoluteUrl } from "../../series/queries/series-outline";
import type { ActionItem } from "./action-items";
import { FAILURE_KEY_PREFIX } from "./notification-rules";

export type NewNotification = ActionItem & { userId: string; seriesId: number };

/** Skips notifications that were already sent, except a failure that recurs over 7 days after its notification. */
export async function createNotifications(tx: Transaction, notifications: readonly NewNotification[]): Promise<void> {
  if (notifications.length === 0) return;
  await tx.$executeRaw`
    insert into "Notification" ("userId", "seriesId", key, text, page, "mailId")
    select "userId", "seriesId", key, text, page, "mailId"
    from jsonb_populate_recordset(null::"Notification", ${JSON.stringify(notifications)}::jsonb) as incoming
    where not exists (
      select from "Notification" where ("userId", "seriesId", key) = (incoming."userId", incoming."seriesId", incoming.key)
        and (not starts_with(key, ${FAILURE_KEY_PREFIX}) or "createdAt" > now() - interval '7 days'))`;
  await publishEvent(tx, ...new Set(notifications.map(({ userId }) => `inbox:${userId}` as const)));
}

/**
 * A notification may refer to a private project: the user's role may have changed, or they may have claimed an address.
 */
function buildReadableNotificationsFilter(user: AuthenticatedUser): Prisma.NotificationWhereInput {
  const projectFilter = getReadableProjectFilter(user);
  return { userId: user.id, ...(projectFilter.isPublic && { series: { project: projectFilter } }) };
}

export function countUnreadNotifications(user: AuthenticatedUser): Promise<number> {
  return getDb().notification.count({ where: { ...buildReadableNotificationsFilter(user), isRead: false } });
}

export async function loadNotificationPage(
  user: AuthenticatedUser,
  { after, limit, unread }: InboxQuery,
): Promise<Page<NotificationView>> {
  const rows = await getDb().notification.findMany({
    where: {
      ...buildReadableNotificationsFilter(user),
      id: { lt: decodeCursor(after, z.int32()) ?? undefined },
      ...(unread && { isRead: false }),
    },
    include: { series: { select: { title: true, mergedInto: { select: { id: true, title: true } } } } },
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  const views = rows.map(({ id, seriesId, series: { mergedInto, title }, text, page, createdAt, isRead }) => ({
    id,
    series: mergedInto?.id ?? seriesId,
    title: mergedInto?.title ?? title,
    text,
    url: [getSeriesAbsoluteUrl(mergedInto?.id ?? seriesId), page].filter(Boolean).join("/"),
    date: createdAt.toISOString(),
    isRead,
  }));
  return createPage(views, limit, ({ id }) => id);
}

export async function markNotificationsRead(
  { id: userId }: AuthenticatedUser,
  { id, upTo }: MarkNotificationsReadRequest,
): Promise<void> {
  await getDb().notification.updateMany({
    where: { userId, isRead: false, id: { equals: id, lte: upTo } },
    data: { isRead: true },
  });
  await publishEvent(getDb(), `inbox:${userId}`);
}
