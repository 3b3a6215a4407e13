// Synchronizes the Commit table with upstream's release branches and the stored mail.

import { getDb, type Transaction } from "../db/client";
import { logError } from "../db/error-log";
import { publishEvent } from "../db/events";
import type { Project } from "../db/generated/client";
import { listReleaseTips } from "../git/branches";
import { getMirrorDirectory, runGit } from "../git/commands";
import { readCommitLog } from "../git/commit-log";
import { fetchLatestTip, retryOnCorruption, withMirrorLock } from "../git/mirror";
import { updateSeriesAndReplan } from "../queue/job-queue";
import { enqueueWatchedSeriesPlans } from "../series/watch-series";
import { indexLinkedCommits, type NewCommit, refreshIndexedCommits, storeCommits } from "./commit-store";
import { matchNewCommits, matchNewPatches } from "./incremental-matching";
import { REVERT_PATTERN } from "./reverts";

const ROWS_PER_INSERT = 1000;
/**
 * The diffs of new commits are held in memory. From this count on, all patches are matched against the history again
 * instead.
 */
const MAX_NEW_COMMIT_COUNT = 500;
/** The patches of a larger import are left to the background job. */
const MAX_INLINE_PATCH_COUNT = 100;
const MESSAGE_FILTER_FLAGS = [
  "--extended-regexp",
  "--regexp-ignore-case",
  `--grep=^[[:space:]]*(discussion[[:alnum:] ]*|link|message-id):|${REVERT_PATTERN}`,
];

/**
 * Returns the scanned tip of each branch. Returns null before the first scan, and for the single commit ID that older
 * releases stored.
 */
function parseScanCursor(cursor: string | null): Record<string, string> | null {
  return cursor?.startsWith("{") ? JSON.parse(cursor) : null;
}

export async function loadScannedTips(tx: Transaction, projectId: number): Promise<Record<string, string> | null> {
  return parseScanCursor((await tx.source.findFirst({ where: { projectId, kind: "commits" } }))?.cursor ?? null);
}

async function indexCommitMessages(projectId: number, range: readonly string[]): Promise<void> {
  const batch: NewCommit[] = [];
  for await (const commit of readCommitLog(getMirrorDirectory(projectId), range, MESSAGE_FILTER_FLAGS)) {
    batch.push({ ...commit, patchHashes: [] });
    if (batch.length >= ROWS_PER_INSERT) await storeCommits(projectId, batch.splice(0));
  }
  await storeCommits(projectId, batch);
}

async function scanNewCommits(
  project: Project,
  tips: Iterable<string>,
  scannedTips: Record<string, string> | null,
): Promise<void> {
  const range = [...tips, ...Object.values(scannedTips ?? {}).map((tip) => `^${tip}`)];
  await indexCommitMessages(project.id, range);
  const countArgs = ["rev-list", "--count", `--max-count=${MAX_NEW_COMMIT_COUNT}`, "--ignore-missing", "--stdin"];
  const newCommitCount = Number(
    await runGit(getMirrorDirectory(project.id), countArgs, { input: [...range, ""].join("\n") }),
  );
  if (scannedTips && newCommitCount < MAX_NEW_COMMIT_COUNT) await matchNewCommits(project, range);
  else await getDb().source.updateMany({ where: { projectId: project.id, kind: "commits" }, data: { patchCursor: 0 } });
  await refreshIndexedCommits(project, scannedTips === null);
}

/** Fetches upstream, and stores what has changed since `cursor`. Returns the next cursor. */
export function scanUpstreamCommits(project: Project, cursor: string | null): Promise<string> {
  const { id: projectId, branch } = project;
  return retryOnCorruption(project, async () => {
    const tips = await withMirrorLock(project, async () => {
      await fetchLatestTip(project);
      return listReleaseTips(getMirrorDirectory(projectId), branch);
    });
    const nextCursor = JSON.stringify(Object.fromEntries(tips));
    // A series may now need a rebase, and one that failed with a git or disk error may now apply.
    await getDb().$transaction((tx) =>
      nextCursor === cursor ? enqueueFailedSeries(tx, projectId) : enqueueWatchedSeriesPlans(tx, projectId),
    );
    if (nextCursor !== cursor) {
      await scanNewCommits(project, tips.values(), parseScanCursor(cursor));
      // Saved before patches are matched, since a repeated scan of these commits could reset `patchCursor`.
      await getDb().source.updateMany({ where: { projectId, kind: "commits", cursor }, data: { cursor: nextCursor } });
    }
    await indexLinkedCommits(project, null);
    await matchNewPatches(project);
    await indexLinkedCommits(project, []);
    return nextCursor;
  });
}

function enqueueFailedSeries(tx: Transaction, projectId: number): Promise<void> {
  return updateSeriesAndReplan(tx, { projectId, watched: true, applyError: { not: null } }, { watched: true });
}

/**
 * Finds the commits of series that received new mail. If that fails or there are too many patches, schedules a scan
 * instead.
 */
export async function linkCommitsToSeries(project: Project, seriesIds: readonly number[]): Promise<void> {
  try {
    if (await loadScannedTips(getDb(), project.id)) {
      const isComplete = await matchNewPatches(project, MAX_INLINE_PATCH_COUNT);
      await indexLinkedCommits(project, seriesIds);
      if (isComplete) return;
    }
  } catch (error) {
    logError("sources", error);
  }
  await getDb().source.updateMany({ where: { projectId: project.id, kind: "commits" }, data: { dueAt: new Date() } });
  await publishEvent(getDb(), "sources");
}
