// Stores the status of Commitfest entries, also after their Commitfest has closed.

import { DAY_MS } from "../../config/limits";
import { getDb } from "../../db/client";
import { publishSeriesChange } from "../../db/events";
import type { CommitfestEntry, Project } from "../../db/generated/client";
import { isFinalCommitfestStatus } from "../../review/triage/turn";
import { fetchCommitfestEntries, isMovedEntry, type RemoteCommitfestEntry } from "./client";

type StoredEntriesByNumber = ReadonlyMap<number, CommitfestEntry>;

/** The delay between requests for a closed Commitfest, as a fraction of the time since it closed. */
const BACKOFF_FRACTION = 1 / 50;

export async function publishCommitfestEntryChange({ projectId, messageIds }: CommitfestEntry): Promise<void> {
  const mails = await getDb().mail.findMany({
    where: { projectId, messageId: { in: messageIds } },
    select: { seriesId: true },
  });
  await publishSeriesChange(getDb(), ...mails.map(({ seriesId }) => seriesId));
}

export async function storeListedEntries(
  projectId: number,
  entries: readonly RemoteCommitfestEntry[],
  storedEntries: StoredEntriesByNumber,
): Promise<void> {
  for (const { id: number, commitfest, commitfestId, status, isCurrent } of entries) {
    const storedEntry = storedEntries.get(number);
    const closedAt = isCurrent ? null : (storedEntry?.closedAt ?? new Date());
    if (
      storedEntry?.commitfestId === commitfestId &&
      storedEntry.commitfest === commitfest &&
      storedEntry.status === status &&
      storedEntry.closedAt === closedAt
    )
      continue;
    const data = { commitfest, commitfestId, status, closedAt };
    const where = { projectId_number: { projectId, number } };
    await publishCommitfestEntryChange(
      await getDb().commitfestEntry.upsert({ where, create: { projectId, number, ...data }, update: data }),
    );
  }
}

function isStatusCheckDue({ status, closedAt, checkedAt }: CommitfestEntry): boolean {
  if (isFinalCommitfestStatus(status) || isMovedEntry({ status })) return false;
  const delayMs = Math.min(DAY_MS, (Date.now() - Number(closedAt)) * BACKOFF_FRACTION);
  return Date.now() - Number(checkedAt) >= delayMs;
}

/**
 * Marks the entries that are no longer listed as closed, which makes them dormant. Until an entry's status is final,
 * polls its own Commitfest for it.
 */
export async function updateUnlistedEntries(
  project: Project,
  origin: string,
  listedEntries: readonly RemoteCommitfestEntry[],
  storedEntries: StoredEntriesByNumber,
): Promise<void> {
  const updateEntry = (
    { projectId, number }: CommitfestEntry,
    data: Partial<CommitfestEntry>,
  ): Promise<CommitfestEntry> =>
    getDb().commitfestEntry.update({ where: { projectId_number: { projectId, number } }, data });
  const listedNumbers = new Set(listedEntries.map(({ id }) => id));
  const unlistedEntries = [...storedEntries.values()].filter(({ number }) => !listedNumbers.has(number));
  for (const entry of unlistedEntries)
    if (!entry.closedAt) await publishCommitfestEntryChange(await updateEntry(entry, { closedAt: new Date() }));
  for (const [commitfestId, entries] of Map.groupBy(
    unlistedEntries.filter(isStatusCheckDue),
    (entry) => entry.commitfestId,
  )) {
    if (commitfestId === null) continue;
    const statuses = new Map(
      (await fetchCommitfestEntries(project, origin, commitfestId)).map(({ id, status }) => [id, status]),
    );
    for (const entry of entries) {
      const updatedEntry = await updateEntry(entry, { status: statuses.get(entry.number), checkedAt: new Date() });
      if (updatedEntry.status !== entry.status) await publishCommitfestEntryChange(updatedEntry);
    }
  }
}
