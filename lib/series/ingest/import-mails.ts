import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import type { ImportResultView } from "../../api/schemas/series";
import { MIB } from "../../config/limits";
import { getDb } from "../../db/client";
import type { ParsedMail } from "../../mail/parse-mail";
import { type ByteStream, parseUpload } from "../../mail/parse-upload";
import { AppError, isAppError } from "../../util/app-error";
import { formatCount } from "../../util/text";
import { getSeriesAbsoluteUrl } from "../queries/series-outline";
import { withMailLock } from "./mail-lock";
import { storeMails } from "./store-mails";

export const MAX_BATCH_MAILS = 250;
export const MAX_BATCH_BYTES = 4 * MIB;

async function* splitIntoBatches(mails: AsyncIterable<ParsedMail>): AsyncGenerator<ParsedMail[]> {
  let batch: ParsedMail[] = [];
  let batchBytes = 0;
  try {
    for await (const mail of mails) {
      batch.push(mail);
      // Parsing never yields to the event loop, which would starve the batch that is being stored.
      await yieldToEventLoop();
      batchBytes += mail.patches.reduce((sum, patch) => sum + patch.bytes.length, mail.raw.length);
      if (batch.length < MAX_BATCH_MAILS && batchBytes < MAX_BATCH_BYTES) continue;
      const fullBatch = batch;
      [batch, batchBytes] = [[], 0];
      yield fullBatch;
    }
  } finally {
    // Also runs on an error, so that the mails before it are stored.
    if (batch.length > 0) yield batch;
  }
}

async function loadSeriesWithVersions(ids: number[]): Promise<ImportResultView["series"]> {
  const seriesRows = await getDb().$queryRaw<{ id: number; title: string; versions: number }[]>`
    select id, title, (select count(*)::int from "Version" where "seriesId" = id) as versions from "Series"
    where id in (select coalesce("mergedIntoId", id) from "Series" where id = any(${ids}::int[])) order by id`;
  return seriesRows
    .filter(({ versions }) => versions > 0)
    .map((series) => ({ ...series, url: getSeriesAbsoluteUrl(series.id) }));
}

/** Stores mails and derives their versions. Each batch is stored while the next one is parsed. */
export async function importMails(projectId: number, mails: AsyncIterable<ParsedMail>): Promise<ImportResultView> {
  const seriesIds = new Set<number>();
  const result: ImportResultView = { mails: 0, added: 0, series: [], warnings: [], refused: [] };
  const storeBatch = async (batch: readonly ParsedMail[]): Promise<void> => {
    const batchResult = await withMailLock(projectId, (tx) => storeMails(tx, projectId, batch));
    for (const id of batchResult.seriesIds) seriesIds.add(id);
    result.mails += batch.length;
    result.added += batchResult.added;
    result.warnings.push(...batchResult.warnings);
  };
  let pendingStore = Promise.resolve();
  try {
    for await (const batch of splitIntoBatches(mails)) {
      await pendingStore;
      pendingStore = storeBatch(batch);
      // Prevents an unhandled rejection until the promise is awaited.
      pendingStore.catch(() => {});
    }
    await pendingStore;
  } catch (error) {
    await pendingStore;
    if (!isAppError(error) || result.mails === 0) throw error;
    throw new AppError(error.code, `${error.message} Stored before the error: ${formatCount(result.mails, "mail")}.`);
  }
  return { ...result, series: await loadSeriesWithVersions([...seriesIds]) };
}

export async function importUpload(projectId: number, upload: ByteStream): Promise<ImportResultView> {
  const refused: ImportResultView["refused"] = [];
  const mails = parseUpload(upload, (file, { message }) => refused.push({ file, message }));
  return { ...(await importMails(projectId, mails)), refused };
}
