import { getDb } from "../db/client";
import type { SourceKind } from "../db/generated/client";
import { withSessionLock } from "../db/session-lock";
import { scanUpstreamCommits } from "../upstream/commit-scan";
import { getErrorMessage } from "../util/app-error";
import { stripControlCharacters } from "../util/sanitize";
import { pollCommitfest } from "./commitfest/poll-commitfest";
import { watchImapMailbox } from "./imap";
import { pollPublicInbox } from "./public-inbox";
import { type SourceWithProject, saveSourceCursor } from "./sources";

const POLLERS_BY_SOURCE_KIND: Record<SourceKind, (source: SourceWithProject, signal: AbortSignal) => Promise<void>> = {
  archive: pollPublicInbox,
  imap: watchImapMailbox,
  commitfest: pollCommitfest,
  commits: async (source) => saveSourceCursor(source, await scanUpstreamCommits(source.project, source.cursor)),
};

/** Per process, since each poll opens up to two lock connections. IMAP sources are exempt, since their polls never end. */
const MAX_CONCURRENT_POLLS = 8;

/** Acquires the sources that are due for polling, and schedules their next poll. */
export async function acquireDueSources(busySourceIds: readonly number[]): Promise<number[]> {
  const dueSources = await getDb().$queryRaw<{ id: number }[]>`
    update "Source" source set "dueAt" = now() + "pollSeconds" * interval '1 second' from "Project" project
    where project.id = "projectId" and "dueAt" <= now() and source.id <> all(${busySourceIds}::int[])
      and (source.kind = 'imap' or source.id in (
        select id from "Source" where kind <> 'imap' and "dueAt" <= now() and id <> all(${busySourceIds}::int[])
        order by "dueAt" limit greatest(0, ${MAX_CONCURRENT_POLLS}::int - (
          select count(*) from "Source" where kind <> 'imap' and id = any(${busySourceIds}::int[])))))
    returning source.id`;
  return dueSources.map(({ id }) => id);
}

async function pollLockedSource(id: number, signal: AbortSignal): Promise<void> {
  const source = await getDb().source.findUnique({ where: { id }, include: { project: true } });
  if (!source || signal.aborted) return;
  const errorMessage = await POLLERS_BY_SOURCE_KIND[source.kind](source, signal).then(
    () => null,
    (error) => stripControlCharacters(getErrorMessage(error)),
  );
  if (!signal.aborted)
    await getDb().source.updateMany({
      where: { id },
      data: { error: errorMessage, checkedAt: new Date(), ...(!errorMessage && { readAt: new Date() }) },
    });
}

/**
 * Polls a source in one process at a time. Another process waits for the lock, and continues from the stored cursor
 * when the holder finishes or exits.
 */
export function pollSource(id: number, signal: AbortSignal): Promise<void> {
  return withSessionLock("source", id, (lockLostSignal) =>
    pollLockedSource(id, AbortSignal.any([signal, lockLostSignal])),
  );
}
