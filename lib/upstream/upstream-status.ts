import type { SeriesView } from "../api/schemas/series";
import type { UpstreamStatus } from "../api/schemas/upstream";
import type { Transaction } from "../db/client";
import type { CommitfestEntry } from "../db/generated/client";
import { loadMailsByLinks } from "../series/ingest/related-mails";
import type { StoredSeries } from "../series/queries/load-series";
import { listMessageIds, loadUpstreamStates } from "./load-state";

function toCommitfestEntryViews(
  { project: { commitfest: siteUrl } }: StoredSeries,
  entries: CommitfestEntry[],
): UpstreamStatus["commitfest"] {
  if (!siteUrl) return [];
  const { origin } = new URL(siteUrl);
  return entries.map(({ number, commitfest, status, closedAt }) => ({
    number,
    commitfest,
    status,
    url: `${origin}/patch/${number}/`,
    isDormant: closedAt !== null,
  }));
}

/** Loads the series that `series` links to, and those that link to it. */
export async function loadRelatedSeries(tx: Transaction, series: StoredSeries): Promise<SeriesView["related"]> {
  const { projectId } = series;
  const messageIdSet = new Set(listMessageIds(series));
  const mentionedIds = series.mails.flatMap((mail) => mail.mentions).filter((id) => !messageIdSet.has(id));
  const linkingMails = await loadMailsByLinks(
    tx,
    projectId,
    Array.from(messageIdSet, (id) => `mentions:${id}`),
  );
  const linkedMails =
    mentionedIds.length > 0
      ? await tx.mail.findMany({ where: { projectId, messageId: { in: mentionedIds } }, select: { seriesId: true } })
      : [];
  const relatedSeriesIds = [
    ...linkingMails.filter(({ mentions }) => mentions.some((id) => messageIdSet.has(id))),
    ...linkedMails,
  ]
    .map(({ seriesId }) => seriesId)
    .filter((id) => id !== series.id);
  if (relatedSeriesIds.length === 0) return [];
  const where = { id: { in: relatedSeriesIds }, versions: { some: {} } };
  return tx.series.findMany({ where, select: { id: true, title: true }, orderBy: { id: "asc" } });
}

/** Loads the commit state and Commitfest entries of each series in `seriesList`. */
export async function loadUpstreamStatuses(
  tx: Transaction,
  seriesList: readonly StoredSeries[],
): Promise<UpstreamStatus[]> {
  const searchMessageIds = seriesList.filter(({ project }) => project.commitfest).flatMap(listMessageIds);
  const where = { messageIds: { hasSome: searchMessageIds } };
  const entries =
    searchMessageIds.length > 0 ? await tx.commitfestEntry.findMany({ where, orderBy: { number: "asc" } }) : [];
  const states = await loadUpstreamStates(tx, seriesList);
  return seriesList.map((series) => {
    const messageIdSet = new Set(listMessageIds(series));
    const belongsToSeries = ({ projectId, messageIds }: CommitfestEntry): boolean =>
      projectId === series.projectId && messageIds.some((id) => messageIdSet.has(id));
    const state = states.get(series.id) ?? { committed: null, relatedCommits: [] };
    return { ...state, commitfest: toCommitfestEntryViews(series, entries.filter(belongsToSeries)) };
  });
}
