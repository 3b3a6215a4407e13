import { type Caller, createNotFoundOrDeniedError, getReadableProjectFilter } from "../../accounts/roles";
import { getDb } from "../../db/client";
import { parseMessageIdFromUrl } from "../../mail/message-links";
import { normalizeMessageId } from "../../mail/mime/headers";
import { AppError } from "../../util/app-error";
import { loadSeries, type StoredSeries } from "./load-series";

/** Resolves a series ID, the ID of a series that was merged into another, or the Message-ID of any mail of a series. */
export async function resolveSeriesId(reference: string, caller: Caller): Promise<number> {
  const referenceFilter = /^\d{1,9}$/.test(reference)
    ? { id: Number(reference) }
    : { mails: { some: { messageId: normalizeMessageId(reference), removed: false } } };
  const matchingSeries = await getDb().series.findMany({
    where: { ...referenceFilter, project: getReadableProjectFilter(caller) },
    select: { id: true, mergedIntoId: true, project: { select: { name: true } } },
  });
  const [series] = matchingSeries;
  if (!series)
    throw createNotFoundOrDeniedError(caller, `Series "${reference}" not found. Pass a series ID or a Message-ID.`);
  if (matchingSeries.length === 1) return series.mergedIntoId ?? series.id;
  const choices = matchingSeries.map(({ id, project }) => `${id} in ${project.name}`).join(", ");
  throw new AppError("bad-input", `Mail "${reference}" is in several projects. Pass a series ID: ${choices}.`);
}

export async function loadSeriesByReference(reference: string, caller: Caller): Promise<StoredSeries> {
  return loadSeries(await resolveSeriesId(reference, caller));
}

/** `reference` is a Message-ID or an archive link. */
export function loadMailByReference(
  reference: string,
  caller: Caller,
): Promise<{ seriesId: number; messageId: string } | null> {
  const messageId = parseMessageIdFromUrl(reference.trim()) ?? normalizeMessageId(reference);
  return getDb().mail.findFirst({
    where: { messageId, removed: false, project: getReadableProjectFilter(caller) },
    select: { seriesId: true, messageId: true },
  });
}
