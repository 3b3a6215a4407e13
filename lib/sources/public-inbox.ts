import { DAY_MS } from "../config/limits";
import { importSearchResults, verifyPublicInbox } from "./archive";
import { finishImport } from "./finish-import";
import { type SourceWithProject, saveSourceCursor } from "./sources";

/** An inbox may index a mail some time after it was received. */
const CURSOR_OVERLAP_MS = 6 * 3_600_000;
/** The time range of one query during a backfill. It doubles after each range without mail, up to the maximum. */
const MIN_RANGE_MS = 7 * DAY_MS;
const MAX_RANGE_MS = 365 * DAY_MS;

const formatQueryTime = (timestamp: number): string => `${new Date(timestamp).toISOString().slice(0, 19)}Z`;

/**
 * Imports the mail that the project's public-inbox has received since the cursor, which is a timestamp. The cursor is
 * saved after each time range, so an interrupted backfill resumes.
 */
export async function pollPublicInbox(source: SourceWithProject, signal: AbortSignal): Promise<void> {
  const startTime = Date.now();
  const finalCursorTime = startTime - CURSOR_OVERLAP_MS;
  let rangeStart = new Date(source.cursor ?? startTime).getTime();
  let rangeMs = MIN_RANGE_MS;
  let isInboxVerified = false;
  for (;;) {
    const rangeEnd = Math.min(Math.max(0, rangeStart) + rangeMs, finalCursorTime);
    const isLastRange = rangeEnd === finalCursorTime;
    const query = `rt:${formatQueryTime(rangeStart)}..${isLastRange ? "" : formatQueryTime(rangeEnd)}`;
    const importResult = await importSearchResults(source.project, query);
    if (importResult) await finishImport(source.project, importResult, source.watch && "live");
    else if (!isInboxVerified) await verifyPublicInbox(source.project);
    isInboxVerified = true;
    // After an abort, another process may hold the source lock and have stored a later cursor.
    if (signal.aborted) return;
    await saveSourceCursor(source, new Date(rangeEnd).toISOString());
    if (isLastRange) return;
    rangeStart = rangeEnd;
    rangeMs = importResult ? MIN_RANGE_MS : Math.min(2 * rangeMs, MAX_RANGE_MS);
  }
}
