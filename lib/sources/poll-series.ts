import { getDb } from "../db/client";
import { publishSeriesChange } from "../db/events";
import { hasSyntheticDomain } from "../mail/mime/headers";
import { parseCoverSubject } from "../mail/subject";
import { computeParentMap } from "../series/derive/thread-order";
import { loadSeries, type StoredSeries } from "../series/queries/load-series";
import { getErrorMessage, isAppError } from "../util/app-error";
import { stripControlCharacters } from "../util/sanitize";
import { importSearchResults, importThread, requireProjectArchive } from "./archive";
import { finishImport } from "./finish-import";

/** A series is polled again after its idle time divided by this, and at least daily. */
const POLL_BACKOFF_DIVISOR = 50;
const MAX_POLLED_THREADS = 3;

/**
 * Acquires the next watched series that is due for polling. After its first poll, a series is skipped while a source
 * follows its whole list, unless either has an error.
 */
export async function acquireDueSeries(
  busyProjectIds: readonly number[],
): Promise<{ id: number; projectId: number } | null> {
  const [dueSeries] = await getDb().$queryRaw<{ id: number; projectId: number }[]>`
    update "Series" set "polledAt" = now() where id = (
      select series.id from "Series" series join "Project" project on project.id = "projectId"
      where watched and archive is not null and project.id <> all(${busyProjectIds}::int[])
        and ("polledAt" is null or now() - "polledAt" > greatest(
          "pollSeconds" * interval '1 second', least((now() - "lastMailAt") / ${POLL_BACKOFF_DIVISOR}::int, interval '1 day')))
        and ("polledAt" is null or "pollError" is not null or not exists (
          select from "Source" where "projectId" = project.id and kind in ('archive', 'imap') and error is null))
      order by "polledAt" nulls first limit 1 for update of series skip locked)
    returning id, "projectId"`;
  return dueSeries ?? null;
}

/** Returns one Message-ID for each of the series' newest threads. */
function getRecentThreadMessageIds({ mails }: StoredSeries): string[] {
  const parents = computeParentMap(mails);
  const topLevelMails = mails.filter((mail) => !parents.has(mail) && !hasSyntheticDomain(mail.messageId));
  const messageIdByRoot = new Map(topLevelMails.map((mail) => [mail.ancestors[0] ?? mail.messageId, mail.messageId]));
  return [...messageIdByRoot.values()].slice(-MAX_POLLED_THREADS);
}

/** Removes only quotation marks, since the archive indexes "don't" and "io_uring" as one word each. */
const quoteSearchPhrase = (text: string): string => `"${text.replace(/["“”]/g, " ")}"`;

async function importNewSeriesMails(series: StoredSeries): Promise<void> {
  const { project, versions } = series;
  const latestVersionMail = versions.at(-1)?.mail;
  const title = parseCoverSubject(latestVersionMail?.subject ?? "").title;
  // On public-inbox lists, the next version starts a new thread, so it is searched for by title and sender. The title
  // of a patch that was never mailed may be private, so it is not sent.
  if (
    requireProjectArchive(project).kind === "public-inbox" &&
    latestVersionMail &&
    title &&
    !hasSyntheticDomain(latestVersionMail.messageId)
  ) {
    const query = `s:${quoteSearchPhrase(title)} f:${quoteSearchPhrase(latestVersionMail.senderAddress)}`;
    const importResult = await importSearchResults(project, query, { wholeThreads: true });
    if (importResult) await finishImport(project, importResult);
  }
  // A thread that the archive does not serve must not block the older ones. Any other error would affect them too.
  const notFoundErrors: unknown[] = [];
  for (const messageId of getRecentThreadMessageIds(series).reverse()) {
    try {
      await finishImport(project, await importThread(project, messageId));
    } catch (error) {
      if (!isAppError(error) || error.code !== "not-found") throw error;
      notFoundErrors.push(error);
    }
  }
  if (notFoundErrors.length > 0) throw notFoundErrors[0];
}

export async function pollSeries(id: number): Promise<void> {
  const series = await loadSeries(id);
  const pollError = await importNewSeriesMails(series).then(
    () => null,
    (error) => stripControlCharacters(getErrorMessage(error)),
  );
  if (pollError === series.pollError) return;
  await getDb().series.update({ where: { id }, data: { pollError } });
  await publishSeriesChange(getDb(), id);
}
