import { randomUUID } from "node:crypto";
import { insertRows } from "../../db/bulk-insert";
import type { Transaction } from "../../db/client";
import { invalidateSeriesSummaries, publishEvent, publishSeriesChange } from "../../db/events";
import { enqueuePlanJobs } from "../../queue/job-queue";
import { hashJson } from "../../util/hash";
import { deriveSeries } from "../derive/derive-series";
import type { DerivedVersion } from "../derive/types";
import { assignSeries, type SeriesAssignment } from "./assign-series";
import { loadSeriesAndRelatedMails } from "./related-mails";

const getIds = (items: readonly { id: number }[]): number[] => items.map(({ id }) => id);

function toVersionRow({ mail, mails, patches, otherSets, ...columns }: DerivedVersion): object {
  return {
    ...columns,
    mailId: mail.id,
    mailIds: getIds(mails),
    patchIds: getIds(patches),
    otherSets: otherSets.map((set) => ({ branch: set.branch, patchIds: getIds(set.patches) })),
    targetKey: hashJson(
      patches.map(({ mailId, contentHash }) => [mailId, contentHash]),
      columns.base,
      columns.branch,
      ...(mail.ref ? [mail.id] : []),
    ),
  };
}

/** Derives the versions of the assigned series, and replaces the stored ones. The caller holds the mail lock. */
export async function storeVersions(tx: Transaction, assignments: readonly SeriesAssignment[]): Promise<void> {
  const derivedSeries = assignments.map(({ seriesId, mails }) => ({
    seriesId,
    fallbackAnchor: mails[0],
    ...deriveSeries(mails),
  }));
  const seriesIds = assignments.map(({ seriesId }) => seriesId);
  await tx.$executeRaw`delete from "Version" where "seriesId" = any(${seriesIds}::int[])`;
  await tx.$executeRaw`delete from "SidePatch" where "seriesId" = any(${seriesIds}::int[])`;
  await insertRows(
    tx,
    "Version",
    derivedSeries.flatMap(({ seriesId, versions }) =>
      versions.map((version, index) => ({ ...toVersionRow(version), seriesId, number: index + 1 })),
    ),
  );
  await insertRows(
    tx,
    "SidePatch",
    derivedSeries.flatMap(({ seriesId, sidePatches }) =>
      sidePatches.map(({ patch, ...columns }, position) => ({ ...columns, seriesId, patchId: patch.id, position })),
    ),
  );

  const seriesUpdates = derivedSeries.map(({ seriesId, title, mails, fallbackAnchor }) => ({
    id: seriesId,
    title,
    anchorId: (mails[0] ?? fallbackAnchor)?.id,
    mailOrder: getIds(mails),
    lastMailAt: mails.findLast((mail) => mail.date)?.date,
  }));
  const updatedSeries = await tx.$queryRaw<{ id: number; watched: boolean }[]>`
    update "Series" set title = new.title, "anchorId" = new."anchorId", "mailOrder" = new."mailOrder",
      "lastMailAt" = new."lastMailAt", revision = ${randomUUID()}
    from jsonb_to_recordset(${JSON.stringify(seriesUpdates)}::jsonb)
      as new(id int, title text, "anchorId" int, "mailOrder" int[], "lastMailAt" timestamptz)
    where "Series".id = new.id and "Series".id = any(${seriesIds}::int[]) returning "Series".id, watched`;
  await enqueuePlanJobs(tx, getIds(updatedSeries.filter(({ watched }) => watched)));
  await invalidateSeriesSummaries(tx, seriesIds, { isUrgent: false });
  await publishEvent(tx, "mail");
}

/** Groups and derives these series again, after a change to their stored mails. The caller holds the mail lock. */
export async function rebuildSeries(tx: Transaction, projectId: number, seriesIds: readonly number[]): Promise<void> {
  const assignments = await assignSeries(tx, projectId, await loadSeriesAndRelatedMails(tx, projectId, seriesIds));
  await storeVersions(tx, assignments);
  await publishSeriesChange(tx, ...assignments.map(({ seriesId }) => seriesId));
}
