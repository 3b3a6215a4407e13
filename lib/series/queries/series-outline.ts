import { getSeriesHref } from "../../api/page-urls";
import type { PatchView, SeriesOutline, VersionOutline } from "../../api/schemas/series";
import { requireEnvironmentVariable } from "../../config/environment";
import { withSnapshot } from "../../db/client";
import { loadSeriesBatchInTransaction, type StoredSeries, type StoredVersion } from "./load-series";

export function getSeriesAbsoluteUrl(id: number): string {
  return requireEnvironmentVariable("PATCHBENCH_ORIGIN") + getSeriesHref(id);
}

function toPatchView({ id, filename, subject, files, added, removed }: PatchView): PatchView {
  return { id, filename, subject, files, added, removed };
}

function toVersionOutline(version: StoredVersion): VersionOutline {
  const { number, label, mail, complete, reason, patches, branch, otherSets } = version;
  return {
    number,
    label,
    messageId: mail.messageId,
    sender: mail.senderAddress,
    senderName: mail.senderName,
    date: mail.date?.toISOString() ?? null,
    complete,
    reason,
    patches: patches.map(toPatchView),
    branch,
    otherSets: otherSets.map((set) => ({ branch: set.branch, patches: set.patches.map(toPatchView) })),
  };
}

/** Returns the data that is derived from mail alone, without run results. */
export function toSeriesOutline(series: StoredSeries): SeriesOutline {
  return {
    id: series.id,
    project: series.project.name,
    title: series.title,
    url: getSeriesAbsoluteUrl(series.id),
    watched: series.watched,
    messageIds: [...new Set(series.mails.map((mail) => mail.messageId))],
    versions: series.versions.map(toVersionOutline),
    sidePatches: series.sidePatches.map((patch) => ({
      ...toPatchView(patch),
      messageId: patch.mail.messageId,
      set: patch.set,
      reason: patch.reason,
    })),
  };
}

export async function loadSeriesOutlines(ids: readonly number[]): Promise<SeriesOutline[]> {
  return (await withSnapshot((tx) => loadSeriesBatchInTransaction(tx, ids))).map(toSeriesOutline);
}
