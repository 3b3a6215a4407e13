import { insertRows, reserveIds } from "../../db/bulk-insert";
import type { Transaction } from "../../db/client";
import type { ParsedMail } from "../../mail/parse-mail";
import { assignSeries } from "./assign-series";
import { type DeduplicationResult, deduplicateMails } from "./deduplicate-mails";
import { storeMailBlobs, storeMailSearchDocuments, toMailColumns, toPatchColumns } from "./mail-rows";
import { loadRelatedMails, storeMailLinks } from "./related-mails";
import { replaceMails } from "./replace-mails";
import { storeVersions } from "./store-versions";

export interface StoreMailsResult {
  added: number;
  /** The series that contain the mails. */
  seriesIds: number[];
  warnings: string[];
}

/** Returns the series ID of each inserted mail. */
async function insertMails(
  tx: Transaction,
  projectId: number,
  newMails: DeduplicationResult["newMails"],
): Promise<number[]> {
  const takeNextMailId = await reserveIds(tx, "Mail", newMails.length);
  const takeNextPatchId = await reserveIds(tx, "Patch", newMails.flatMap(({ mail }) => mail.patches).length);
  const mailsById = new Map<number, ParsedMail>();
  const assignableMails = newMails.map(({ mail, key }) => {
    const id = takeNextMailId();
    mailsById.set(id, mail);
    const patches = mail.patches.map((patch, position) => ({
      ...toPatchColumns(patch, position),
      id: takeNextPatchId(),
      mailId: id,
    }));
    return { ...toMailColumns(mail), id, key, projectId, removed: false, seriesId: null, patches, corrections: [] };
  });
  const assignments = await assignSeries(tx, projectId, [
    ...(await loadRelatedMails(tx, projectId, assignableMails)),
    ...assignableMails,
  ]);
  const seriesIdByMailId = new Map(assignments.flatMap(({ seriesId, mails }) => mails.map(({ id }) => [id, seriesId])));
  const rows = assignableMails.map(({ patches, corrections, ...row }) => ({
    ...row,
    seriesId: seriesIdByMailId.get(row.id) ?? 0,
  }));

  await storeMailBlobs(tx, [...mailsById.values()]);
  await insertRows(tx, "Mail", rows);
  await insertRows(
    tx,
    "Patch",
    assignableMails.flatMap(({ patches }) => patches),
  );
  await storeMailLinks(tx, projectId, assignableMails);
  await storeMailSearchDocuments(tx, mailsById);
  await storeVersions(tx, assignments);
  return rows.map(({ seriesId }) => seriesId);
}

/** Stores the mails that are new, and derives the series that they belong to. The caller holds the mail lock. */
export async function storeMails(
  tx: Transaction,
  projectId: number,
  mails: readonly ParsedMail[],
): Promise<StoreMailsResult> {
  const { newMails, completedMails, seriesIds } = await deduplicateMails(tx, projectId, mails);
  if (completedMails.size > 0) await replaceMails(tx, projectId, completedMails);
  return {
    added: newMails.length,
    seriesIds: [...seriesIds, ...(newMails.length > 0 ? await insertMails(tx, projectId, newMails) : [])],
    warnings: newMails.flatMap(({ mail }) => mail.warnings.map((warning) => `${mail.messageId}: ${warning}`)),
  };
}
