// Writes the Commit table. A commit's diff and branches are indexed (`isRead`) only once it relates to a stored mail.

import { getDb } from "../db/client";
import { publishSeriesChange } from "../db/events";
import type { Commit, Project } from "../db/generated/client";
import { findContainingBranches, listReleaseTips } from "../git/branches";
import { getMirrorDirectory } from "../git/commands";
import { LOG_DIFF_FLAGS, readCommitLog } from "../git/commit-log";
import { extractTrailerMessageIds } from "../mail/message-links";
import { sanitizeForPostgres } from "../util/sanitize";
import { computeChangeSignature } from "./change-signature";
import type { CommitMatch } from "./commit-search";
import { getCommitLookupKeys, getRevertKeys } from "./reverts";

const MAX_MESSAGE_CHARS = 20_000;
const KEY_COLUMNS = { sha: true, subject: true } as const;

type CommitKey = Pick<Commit, keyof typeof KEY_COLUMNS>;
export type NewCommit = CommitMatch["commit"] & { patchHashes: string[] };

/** Stores the `commits` that cite a mail, contain a patch, or may be a revert. */
export async function storeCommits(projectId: number, commits: readonly NewCommit[]): Promise<void> {
  const rows = commits.flatMap(({ sha, subject, date, message, patchHashes }) => {
    const [messageIds, revertKeys] = [extractTrailerMessageIds(message), getRevertKeys(subject, message)];
    if (messageIds.length + revertKeys.length + patchHashes.length === 0) return [];
    const revertMessage = revertKeys.length > 0 ? sanitizeForPostgres(message.slice(0, MAX_MESSAGE_CHARS)) : "";
    return { sha, subject, date, messageIds, revertKeys, patchHashes, message: revertMessage };
  });
  await getDb().$executeRaw`
    insert into "Commit" ("projectId", sha, subject, date, "messageIds", "revertKeys", "patchHashes", message)
    select ${projectId}::int, sha, subject, date, "messageIds", "revertKeys", "patchHashes", message
    from jsonb_populate_recordset(null::"Commit", ${JSON.stringify(rows)}::jsonb) order by sha
    on conflict ("projectId", sha) do update set
      "messageIds" = excluded."messageIds", "revertKeys" = excluded."revertKeys", message = excluded.message,
      "patchHashes" = array(select distinct unnest("Commit"."patchHashes" || excluded."patchHashes"))`;
}

/** Publishes a change event for each series that a commit in `shas` cites or contains a patch of. */
async function publishCommitChanges(projectId: number, shas: readonly string[]): Promise<void> {
  if (shas.length === 0) return;
  const series = await getDb().$queryRaw<{ id: number }[]>`
    with changed as (select * from "Commit" where "projectId" = ${projectId} and sha in (select unnest(${shas}::text[])))
    select "seriesId" as id from "Mail"
    where "projectId" = ${projectId} and "messageId" in (select unnest("messageIds") from changed)
    union select "seriesId" from "Patch" join "Mail" mail on mail.id = "mailId"
    where "projectId" = ${projectId} and "contentHash" in (select unnest("patchHashes") from changed)`;
  await publishSeriesChange(getDb(), ...series.map(({ id }) => id));
}

/** Returns the SHAs of `commits` and, transitively, of their possible reverts. */
async function loadShasWithReverts(projectId: number, commits: readonly CommitKey[]): Promise<string[]> {
  const shas = new Set(commits.map(({ sha }) => sha));
  for (let newCommits = commits; newCommits.length > 0; ) {
    const reverts = await getDb().$queryRaw<CommitKey[]>`
      select distinct sha, subject from "Commit", unnest("revertKeys") as key
      where "projectId" = ${projectId} and key in (select unnest(${newCommits.flatMap(getCommitLookupKeys)}::text[]))`;
    newCommits = reverts.filter(({ sha }) => !shas.has(sha));
    for (const { sha } of newCommits) shas.add(sha);
  }
  return [...shas];
}

/** Returns `shas` and, transitively, the indexed commits that they may revert, whose series are also affected. */
async function loadShasWithRevertedCommits(projectId: number, shas: readonly string[]): Promise<string[]> {
  const indexedCommits = await getDb().commit.findMany({
    where: { projectId, isRead: true },
    select: { ...KEY_COLUMNS, revertKeys: true },
  });
  const affectedShas = new Set(shas);
  for (let previousSize = 0; previousSize < affectedShas.size; ) {
    previousSize = affectedShas.size;
    const revertedKeys = new Set(
      indexedCommits.flatMap(({ sha, revertKeys }) => (affectedShas.has(sha) ? revertKeys : [])),
    );
    for (const commit of indexedCommits)
      if (getCommitLookupKeys(commit).some((key) => revertedKeys.has(key))) affectedShas.add(commit.sha);
  }
  return [...affectedShas];
}

/**
 * Indexes the diffs and branches of `commits` and their reverts. `shouldReindexDiffs` also reads the diffs of commits
 * that are already indexed.
 */
async function indexCommits(
  { id: projectId, branch }: Project,
  commits: readonly CommitKey[],
  shouldReindexDiffs = false,
): Promise<void> {
  if (commits.length === 0) return;
  const gitDir = getMirrorDirectory(projectId);
  const shas = await loadShasWithReverts(projectId, commits);
  const storedCommits = await getDb().$queryRaw<Pick<Commit, "sha" | "isRead" | "branches">[]>`
    select sha, "isRead", branches from "Commit" where "projectId" = ${projectId} and sha in (select unnest(${shas}::text[]))`;
  const shasToRead = storedCommits.filter(({ isRead }) => shouldReindexDiffs || !isRead).map(({ sha }) => sha);
  for await (const { sha, files } of readCommitLog(gitDir, shasToRead, ["--no-walk", ...LOG_DIFF_FLAGS])) {
    const { subject, ...data } = computeChangeSignature(null, files);
    await getDb().commit.updateMany({ where: { projectId, sha }, data });
  }
  const branchesBySha = await findContainingBranches(gitDir, await listReleaseTips(gitDir, branch), shas);
  const changedCommits = storedCommits
    .filter(
      ({ sha, isRead, branches }) => shouldReindexDiffs || !isRead || `${branches}` !== `${branchesBySha.get(sha)}`,
    )
    .map(({ sha }) => ({ sha, branches: branchesBySha.get(sha) }));
  if (changedCommits.length === 0) return;
  // A single statement, so that no reader sees a commit without its revert.
  await getDb().$executeRaw`
    update "Commit" set "isRead" = true, branches = changed.branches
    from jsonb_to_recordset(${JSON.stringify(changedCommits)}::jsonb) as changed(sha text, branches text[])
    where "projectId" = ${projectId} and "Commit".sha = changed.sha`;
  await publishCommitChanges(
    projectId,
    await loadShasWithRevertedCommits(
      projectId,
      changedCommits.map(({ sha }) => sha),
    ),
  );
}

/**
 * Indexes the unindexed commits that contain a patch or cite a mail of `seriesIds`. Null means any series, and an empty
 * list means none.
 */
export async function indexLinkedCommits(project: Project, seriesIds: readonly number[] | null): Promise<void> {
  const unindexedCommits = await getDb().$queryRaw<CommitKey[]>`
    select sha, commit.subject from "Commit" commit
    join "Mail" mail on mail."projectId" = commit."projectId" and "messageId" = any("messageIds")
    where commit."projectId" = ${project.id} and not "isRead"
      and (${seriesIds === null} or "seriesId" = any(${seriesIds ?? []}::int[]))
    union select sha, subject from "Commit"
    where "projectId" = ${project.id} and not "isRead" and cardinality("patchHashes") > 0`;
  await indexCommits(project, unindexedCommits);
}

/** After a branch moves, an indexed commit may be on other branches, on no branch, or reverted. */
export async function refreshIndexedCommits(project: Project, shouldReindexDiffs: boolean): Promise<void> {
  const where = { projectId: project.id, isRead: true };
  await indexCommits(project, await getDb().commit.findMany({ where, select: KEY_COLUMNS }), shouldReindexDiffs);
}

export async function storeCommitMatches(projectId: number, matches: readonly CommitMatch[]): Promise<void> {
  if (matches.length === 0) return;
  const commits = Array.from(Map.groupBy(matches, ({ commit }) => commit.sha).values(), (group) => ({
    ...(group[0] as CommitMatch).commit,
    patchHashes: [...new Set(group.map(({ patch }) => patch.contentHash))],
  }));
  await storeCommits(projectId, commits);
  await publishCommitChanges(
    projectId,
    commits.map(({ sha }) => sha),
  );
}
