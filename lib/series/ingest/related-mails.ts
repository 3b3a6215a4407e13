import { crc32 } from "node:zlib";
import { insertRows } from "../../db/bulk-insert";
import type { Transaction } from "../../db/client";
import { getPredecessorCandidateIds } from "../derive/group-mails";
import { getCounterpartLink, getGroupingLinks } from "../derive/grouping-links";
import type { SeriesMail } from "../derive/types";

export interface AssignableMail extends SeriesMail {
  /** Null until the mail is stored. */
  seriesId: number | null;
}

const hashLinks = (projectId: number, links: readonly string[]): number[] => [
  ...new Set(links.map((link) => crc32(link, projectId) | 0)),
];

export async function storeMailLinks(tx: Transaction, projectId: number, mails: readonly SeriesMail[]): Promise<void> {
  const rows = mails.flatMap((mail) => {
    const links = [
      ...getGroupingLinks(mail),
      ...mail.mentions.map((id) => `mentions:${id}`),
      ...getPredecessorCandidateIds({ ...mail, corrections: [] }).map((id) => `continues:${id}`),
    ];
    return hashLinks(projectId, links).map((hash) => ({ hash, mailId: mail.id }));
  });
  await insertRows(tx, "MailLink", rows);
}

/** Loads the mails that have one of `links`. A hash collision may add unrelated mails. */
export function loadMailsByLinks(
  tx: Transaction,
  projectId: number,
  links: readonly string[],
): Promise<{ seriesId: number; mentions: string[] }[]> {
  // The lateral subqueries force index scans, since the query planner's statistics are stale during a large import.
  return tx.$queryRaw`
    select distinct "seriesId", mentions from unnest(${hashLinks(projectId, links)}::int[]) as link_hash,
      lateral (select "mailId" from "MailLink" where hash = link_hash offset 0) as link,
      lateral (select * from "Mail" where id = link."mailId" offset 0) as mail
    where "projectId" = ${projectId}`;
}

async function loadSeriesMails(tx: Transaction, seriesIds: readonly number[]): Promise<AssignableMail[]> {
  const rows = await tx.$queryRaw<{ mail: Omit<AssignableMail, "date"> & { date: string | null } }[]>`
    select to_jsonb(mail) || jsonb_build_object(
      'patches', array(select to_jsonb(patch) from (
        select id, "mailId", filename, subject, part, total, "contentHash", files, added, removed, "addedLines", "oldLines"
        from "Patch" where "mailId" = mail.id order by position) patch),
      'corrections', array(select jsonb_build_object('id', id, 'change', change) from "Correction" where "mailId" = mail.id)
    ) as mail
    from unnest(${seriesIds}::int[]) as series_id, lateral (select * from "Mail" where "seriesId" = series_id offset 0) as mail`;
  return rows.map(({ mail }) => ({ ...mail, date: mail.date === null ? null : new Date(mail.date) }));
}

const getContinuationLinks = (mail: SeriesMail): string[] => [
  `continues:${mail.messageId}`,
  ...getPredecessorCandidateIds(mail).map((id) => `id:${id}`),
];

/** Loads every stored mail that may share a series with `changedMails`, and the mails of `seriesIds`. */
export async function loadRelatedMails(
  tx: Transaction,
  projectId: number,
  changedMails: readonly SeriesMail[],
  seriesIds: readonly number[] = [],
): Promise<AssignableMail[]> {
  const loadedSeriesIds = new Set<number>();
  const mailBatches: AssignableMail[][] = [];
  let links = changedMails.flatMap((mail) => [
    ...getGroupingLinks(mail).map(getCounterpartLink),
    ...getContinuationLinks(mail),
  ]);
  for (;;) {
    const linkedSeriesIds = (await loadMailsByLinks(tx, projectId, links)).map(({ seriesId }) => seriesId);
    const newSeriesIds = [...new Set([...seriesIds, ...linkedSeriesIds]).difference(loadedSeriesIds)];
    if (newSeriesIds.length === 0) return mailBatches.flat();
    for (const id of newSeriesIds) loadedSeriesIds.add(id);
    const mailBatch = await loadSeriesMails(tx, newSeriesIds);
    mailBatches.push(mailBatch);
    links = mailBatch.flatMap(getContinuationLinks);
  }
}

/** Loads the mails of `seriesIds`, and of the series that they were split from or might join. */
export async function loadSeriesAndRelatedMails(
  tx: Transaction,
  projectId: number,
  seriesIds: readonly number[],
): Promise<AssignableMail[]> {
  return loadRelatedMails(tx, projectId, await loadSeriesMails(tx, seriesIds), seriesIds);
}
