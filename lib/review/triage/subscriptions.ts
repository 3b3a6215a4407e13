import type { AuthenticatedUser } from "../../accounts/roles";
import { getDb } from "../../db/client";
import { publishSeriesChange } from "../../db/events";

export async function loadIsSubscribed(seriesId: number, { id: userId }: AuthenticatedUser): Promise<boolean> {
  return (await getDb().seriesAnnotation.count({ where: { mail: { seriesId }, kind: "subscriber", userId } })) > 0;
}

/** Subscribes a user who requested builds, so that they are notified of the results. */
export async function subscribeToSeries(
  seriesIds: readonly number[],
  { id: userId }: AuthenticatedUser,
): Promise<void> {
  await getDb().$executeRaw`
    insert into "SeriesAnnotation" ("mailId", kind, "afterId", "userId")
    select "anchorId", 'subscriber', (select coalesce(max(id), 0) from unnest("mailOrder") as id), ${userId} from "Series" series
    where id = any(${seriesIds}::int[]) and not exists (
      select from "SeriesAnnotation" join "Mail" mail on mail.id = "mailId"
      where "seriesId" = series.id and kind = 'subscriber' and "userId" = ${userId})`;
  await publishSeriesChange(getDb(), ...seriesIds);
}
