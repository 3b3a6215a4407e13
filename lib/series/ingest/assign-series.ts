import { randomUUID } from "node:crypto";
import { insertRows, reserveIds } from "../../db/bulk-insert";
import type { Transaction } from "../../db/client";
import { publishSeriesChange } from "../../db/events";
import { groupMailsIntoSeries } from "../derive/group-mails";
import type { AssignableMail } from "./related-mails";

export interface SeriesAssignment {
  seriesId: number;
  mails: AssignableMail[];
}

/** The target series inherits the watch state and the runs of the series that the mails leave. */
async function moveMailsToSeries(tx: Transaction, seriesId: number, mails: readonly AssignableMail[]): Promise<void> {
  const movedMails = mails.filter((mail) => mail.seriesId !== null && mail.seriesId !== seriesId);
  if (movedMails.length === 0) return;
  const sourceIds = [...new Set(movedMails.map((mail) => mail.seriesId ?? 0))];
  await tx.mail.updateMany({ where: { id: { in: movedMails.map(({ id }) => id) } }, data: { seriesId } });
  await tx.$executeRaw`
    update "Series" set ("mergedIntoId", watched, "lastRequestedMailId") =
      (select null::int, bool_or(watched), max("lastRequestedMailId") from "Series" where id = any(${[seriesId, ...sourceIds]}::int[]))
    where id = ${seriesId}`;
  await tx.$executeRaw`
    insert into "SeriesRun" ("seriesId", "runId") select ${seriesId}::int, "runId" from "SeriesRun" where "seriesId" = any(${sourceIds}::int[])
    on conflict do nothing`;
}

async function mergeSeriesInto(tx: Transaction, mergedIds: number[], targetId: number): Promise<void> {
  const where = { seriesId: { in: mergedIds } };
  await tx.notification.updateMany({ where, data: { seriesId: targetId } });
  await tx.$executeRaw`
    with moved as (delete from "SeriesReadState" where "seriesId" = any(${mergedIds}::int[]) returning *)
    insert into "SeriesReadState" as stored ("userId", "seriesId", "lastReadMailId", "dismissedKeys")
    select "userId", ${targetId}::int, min("lastReadMailId"), array_remove(array_agg(key), null) from moved left join unnest("dismissedKeys") as key on true group by "userId"
    on conflict ("userId", "seriesId") do update
      set "lastReadMailId" = least(stored."lastReadMailId", excluded."lastReadMailId"), "dismissedKeys" = stored."dismissedKeys" || excluded."dismissedKeys"`;
  await tx.seriesRun.deleteMany({ where });
  await tx.version.deleteMany({ where });
  await tx.sidePatch.deleteMany({ where });
  await tx.series.updateMany({
    where: { id: { in: mergedIds } },
    data: { mergedIntoId: targetId, watched: false, mailOrder: [], revision: randomUUID() },
  });
  await publishSeriesChange(tx, ...mergedIds);
}

/**
 * Groups the mails into series, and moves the stored mails to them. If a group contains the anchor mails of several
 * series, it keeps the lowest series ID and the others redirect to it. The caller holds the project's mail lock.
 */
export async function assignSeries(
  tx: Transaction,
  projectId: number,
  allMails: readonly AssignableMail[],
): Promise<SeriesAssignment[]> {
  const storedSeriesIds = [...new Set(allMails.flatMap((mail) => mail.seriesId ?? []))];
  const seriesRows = await tx.$queryRaw<{ id: number; anchorId: number }[]>`
    select id, "anchorId" from "Series" where id = any(${storedSeriesIds}::int[]) or "mergedIntoId" = any(${storedSeriesIds}::int[])`;
  const seriesByAnchorId = Map.groupBy(seriesRows, ({ anchorId }) => anchorId);
  const groups = groupMailsIntoSeries(allMails).map((mails) => ({
    mails,
    ids: mails.flatMap((mail) => seriesByAnchorId.get(mail.id)?.map(({ id }) => id) ?? []).sort((a, b) => a - b),
  }));

  const newGroups = groups.filter(({ ids }) => ids.length === 0);
  const takeNextId = await reserveIds(tx, "Series", newGroups.length);
  for (const { ids } of newGroups) ids.push(takeNextId());
  const rows = newGroups.map(({ ids: [id], mails: [firstMail] }) => ({ id, projectId, anchorId: firstMail?.id }));
  await insertRows(tx, "Series", rows);

  for (const { ids, mails } of groups) await moveMailsToSeries(tx, ids[0] ?? 0, mails);
  for (const { ids } of groups) {
    const [targetId = 0, ...mergedIds] = ids;
    if (mergedIds.length > 0) await mergeSeriesInto(tx, mergedIds, targetId);
  }
  return groups.map(({ ids: [seriesId = 0], mails }) => ({ seriesId, mails }));
}
