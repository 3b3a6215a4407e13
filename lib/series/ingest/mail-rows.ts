import { storeBlobs } from "../../db/blobs";
import type { Transaction } from "../../db/client";
import type { ParsedMail } from "../../mail/parse-mail";
import type { ExtractedPatch } from "../../mail/patch/extract-patches";
import type { ChangedSymbols } from "../../mail/patch/symbols";
import type { SeriesPatch } from "../derive/types";
import { buildSearchDocumentText } from "../search-text";

type MailColumns = Omit<ParsedMail, "raw" | "patches" | "prose">;
type PatchColumns = Omit<SeriesPatch, "id" | "mailId"> & ChangedSymbols & { position: number };

export function toMailColumns({ raw, patches, prose, ...columns }: ParsedMail): MailColumns {
  return columns;
}

export function toPatchColumns(
  { bytes, isCutOff, changesKey, baseCommit, ...columns }: ExtractedPatch,
  position: number,
): PatchColumns {
  return { ...columns, position };
}

export function storeMailBlobs(tx: Transaction, mails: readonly ParsedMail[]): Promise<void> {
  const blobs = new Map<string, Buffer>();
  for (const { rawHash, raw, patches } of mails) {
    blobs.set(rawHash, raw);
    for (const { contentHash, bytes } of patches) blobs.set(contentHash, bytes);
  }
  return storeBlobs(tx, blobs);
}

/** Stores the full-text search documents of `mailsById`. */
export async function storeMailSearchDocuments(
  tx: Transaction,
  mailsById: ReadonlyMap<number, ParsedMail>,
): Promise<void> {
  const documents = Array.from(mailsById, ([id, { subject, senderName, senderAddress, patches, prose }]) => {
    const subjects = new Set([subject, ...patches.slice(0, 500).map((patch) => patch.filename && patch.subject)]);
    return { id, prose, text: buildSearchDocumentText([...subjects, senderName, senderAddress, prose].join("\n")) };
  });
  await tx.$executeRaw`
    insert into "MailSearchDocument" ("mailId", words, prose) select id, strip(to_tsvector('english', text)), prose
    from jsonb_to_recordset(${JSON.stringify(documents)}::jsonb) as mail(id int, prose text, text text)
    on conflict ("mailId") do update set words = excluded.words, prose = excluded.prose`;
}
