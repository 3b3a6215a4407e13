import { isDeepStrictEqual } from "node:util";
import { deleteUnreferencedBlobs } from "../../db/blobs";
import type { Transaction } from "../../db/client";
import type { Patch } from "../../db/generated/client";
import { hasSyntheticDomain } from "../../mail/mime/headers";
import type { ParsedMail } from "../../mail/parse-mail";
import { storeMailBlobs, storeMailSearchDocuments, toMailColumns, toPatchColumns } from "./mail-rows";
import { storeMailLinks } from "./related-mails";
import { rebuildSeries } from "./store-versions";

const hasChangedColumns = (row: object, data: object): boolean => !isDeepStrictEqual(row, { ...row, ...data });

/**
 * Preserves patch IDs, which concerns and corrections reference. A patch is matched to its row by content or, failing
 * that, to the next unmatched row with the same file name.
 */
async function replacePatches(
  tx: Transaction,
  mailId: number,
  storedPatches: readonly Patch[],
  mail: ParsedMail,
): Promise<void> {
  const unmatchedRows = new Set(storedPatches);
  const takeRow = (predicate: (row: Patch) => boolean): Patch | undefined => {
    const row = unmatchedRows.values().find(predicate);
    if (row) unmatchedRows.delete(row);
    return row;
  };
  const rowsWithSameContent = mail.patches.map((patch) => takeRow((row) => row.contentHash === patch.contentHash));
  for (const [position, data] of mail.patches.map(toPatchColumns).entries()) {
    const row = rowsWithSameContent[position] ?? takeRow(({ filename }) => filename === data.filename);
    if (!row) await tx.patch.create({ data: { ...data, mailId } });
    else if (hasChangedColumns(row, data)) await tx.patch.update({ where: { id: row.id }, data });
  }
  for (const { id } of unmatchedRows) {
    await tx.sidePatch.deleteMany({ where: { patchId: id } });
    await tx.patch.delete({ where: { id } });
  }
}

/** Replaces stored mails with the parse results in `mailsById`. The caller holds the project's mail lock. */
export async function replaceMails(
  tx: Transaction,
  projectId: number,
  mailsById: ReadonlyMap<number, ParsedMail>,
): Promise<void> {
  const where = { id: { in: [...mailsById.keys()] } };
  const include = { patches: { orderBy: { position: "asc" } } } as const;
  const oldRows = await tx.mail.findMany({ where, include });
  await storeMailBlobs(tx, [...mailsById.values()]);
  for (const { patches, ...row } of oldRows) {
    const mail = mailsById.get(row.id) as ParsedMail;
    const { messageId, ...data } = toMailColumns(mail);
    // Patch files from a directory were threaded at import, so their ancestors are not in the raw mail.
    if (hasSyntheticDomain(row.messageId)) data.ancestors = row.ancestors;
    if (hasChangedColumns(row, data)) await tx.mail.update({ where: { id: row.id }, data });
    await replacePatches(tx, row.id, patches, mail);
  }
  const newRows = await tx.mail.findMany({ where, include });
  await tx.mailLink.deleteMany({ where: { mailId: where.id } });
  await storeMailLinks(
    tx,
    projectId,
    newRows.map(({ ref, ...mail }) => ({ ...mail, corrections: [] })),
  );
  await storeMailSearchDocuments(tx, mailsById);
  const getBlobHashes = (mails: typeof oldRows): Set<string> =>
    new Set(mails.flatMap(({ rawHash, patches }) => [rawHash, ...patches.map(({ contentHash }) => contentHash)]));
  await deleteUnreferencedBlobs(tx, [...getBlobHashes(oldRows).difference(getBlobHashes(newRows))]);
  await rebuildSeries(
    tx,
    projectId,
    newRows.map(({ seriesId }) => seriesId),
  );
}
