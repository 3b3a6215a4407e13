import { getDb } from "../../db/client";
import type { Project } from "../../db/generated/client";
import { isFinalCommitfestStatus } from "../../review/triage/turn";
import { isAppError } from "../../util/app-error";
import { importThread } from "../archive";
import { finishImport, watchSeriesAutomatically } from "../finish-import";
import type { SourceWithProject } from "../sources";
import { fetchEntryThreads, fetchRecentCommitfestEntries, isMovedEntry, type RemoteCommitfestEntry } from "./client";
import { publishCommitfestEntryChange, storeListedEntries, updateUnlistedEntries } from "./entry-status";

/** A few failing threads must not block the others. More failures mean that the archive is down. */
const MAX_TOLERATED_FAILURES = 10;

async function isMailStored({ id: projectId }: Project, messageId: string): Promise<boolean> {
  return (await getDb().mail.count({ where: { projectId, messageId } })) > 0;
}

/**
 * The Commitfest application may list a mail before the archive serves it. Then `lastMailTime` is not updated, so the
 * next poll retries.
 */
async function importEntryThreads(project: Project, origin: string, entry: RemoteCommitfestEntry): Promise<void> {
  const threads = await fetchEntryThreads(project, origin, entry.id);
  const where = { projectId_number: { projectId: project.id, number: entry.id } };
  const oldEntry = await getDb().commitfestEntry.findUniqueOrThrow({ where });
  const messageIds = threads.map(({ messageid }) => messageid);
  const updatedEntry = await getDb().commitfestEntry.update({ where, data: { messageIds } });
  await publishCommitfestEntryChange(oldEntry);
  await publishCommitfestEntryChange(updatedEntry);
  let isComplete = true;
  for (const { messageid, latest_message_id } of threads) {
    const latestMessageId = latest_message_id || messageid;
    if ((await isMailStored(project, messageid)) && (await isMailStored(project, latestMessageId))) continue;
    await finishImport(project, await importThread(project, messageid));
    isComplete &&= await isMailStored(project, latestMessageId);
  }
  if (isComplete) await getDb().commitfestEntry.update({ where, data: { lastMailTime: entry.last_email_time ?? "" } });
}

async function watchEntrySeries({ id: projectId }: Project, number: number): Promise<void> {
  const { messageIds } = await getDb().commitfestEntry.findUniqueOrThrow({
    where: { projectId_number: { projectId, number } },
  });
  await watchSeriesAutomatically({ projectId, mails: { some: { messageId: { in: messageIds } } } });
}

/** Stores the status of every entry, and imports the threads of the entries with new mail. */
export async function pollCommitfest({ project, watch }: SourceWithProject, signal: AbortSignal): Promise<void> {
  const origin = new URL(project.commitfest ?? "").origin;
  const projectId = project.id;
  const storedEntries = new Map(
    (await getDb().commitfestEntry.findMany({ where: { projectId } })).map((row) => [row.number, row]),
  );
  const entries = (await fetchRecentCommitfestEntries(project, origin)).filter(
    ({ id, isCurrent }) => isCurrent || storedEntries.has(id),
  );
  await storeListedEntries(projectId, entries, storedEntries);
  const failures: unknown[] = [];
  for (const entry of entries) {
    if (signal.aborted || failures.length > MAX_TOLERATED_FAILURES) break;
    if (storedEntries.get(entry.id)?.lastMailTime !== (entry.last_email_time ?? "")) {
      await importEntryThreads(project, origin, entry).catch((error) => {
        if (!isAppError(error) || error.code !== "not-found") failures.push(error);
      });
    }
    if (watch && entry.isCurrent && !isFinalCommitfestStatus(entry.status) && !isMovedEntry(entry))
      await watchEntrySeries(project, entry.id);
  }
  await updateUnlistedEntries(project, origin, entries, storedEntries);
  if (failures.length > 0) throw failures[0];
}
