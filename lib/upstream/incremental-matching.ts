// Compares each stored patch with each upstream commit once: new patches with the history, and new commits with all patches.

import { loadBlob, loadBlobs } from "../db/blobs";
import { getDb } from "../db/client";
import type { Project } from "../db/generated/client";
import { Prisma } from "../db/generated/client";
import { listReleaseTips } from "../git/branches";
import { getMirrorDirectory } from "../git/commands";
import { LOG_DIFF_FLAGS, readCommitLog } from "../git/commit-log";
import { getChangedPaths } from "../mail/patch/extract-patches";
import {
  type CommitMatch,
  findContainingCommits,
  isMatchSuperseded,
  readCandidateCommits,
  type SearchablePatch,
  toSearchablePatch,
} from "./commit-search";
import { storeCommitMatches } from "./commit-store";

/** Each batch walks the history once. */
const PATCHES_PER_BATCH = 20_000;
const BLOBS_PER_QUERY = 100;

interface PatchRow {
  id: number;
  contentHash: string;
  subject: string | null;
  date: Date | null;
}

/** Excludes the patches of ref comparisons, which are the repository's own commits. */
function loadPatchRows(projectId: number, condition: Prisma.Sql, limit: number | null): Promise<PatchRow[]> {
  return getDb().$queryRaw<PatchRow[]>`
    select patch.id, "contentHash", patch.subject, date from "Patch" patch join "Mail" mail on mail.id = "mailId"
    where "projectId" = ${projectId} and jsonb_typeof(ref) is distinct from 'object' and ${condition}
    order by patch.id limit ${limit}::int`;
}

async function loadSearchablePatches(rows: readonly PatchRow[]): Promise<SearchablePatch[]> {
  const patches: SearchablePatch[] = [];
  for (let start = 0; start < rows.length; start += BLOBS_PER_QUERY) {
    const batch = rows.slice(start, start + BLOBS_PER_QUERY);
    const getBytes = await loadBlobs(batch.map(({ contentHash }) => contentHash));
    patches.push(...batch.map((row) => toSearchablePatch({ ...row, bytes: getBytes(row.contentHash) })));
  }
  return patches;
}

async function storeCurrentMatches({ id, branch }: Project, matches: readonly CommitMatch[]): Promise<void> {
  const currentMatches: CommitMatch[] = [];
  for (const match of matches) {
    const loadBytes = (): Promise<Buffer> => loadBlob(match.patch.contentHash);
    if (!(await isMatchSuperseded(getMirrorDirectory(id), `refs/heads/${branch}`, match, loadBytes)))
      currentMatches.push(match);
  }
  await storeCommitMatches(id, currentMatches);
}

/**
 * Compares the commits of a short `range` with every patch that has at least half of its files among the changed files.
 */
export async function matchNewCommits(project: Project, range: readonly string[]): Promise<void> {
  const commits = await Array.fromAsync(
    readCommitLog(getMirrorDirectory(project.id), range, [...LOG_DIFF_FLAGS, "--no-merges"]),
  );
  const files = getChangedPaths(commits.flatMap((commit) => commit.files));
  const sharesFiles = Prisma.sql`
    2 * (select count(*) from unnest(files) as file where file in (select unnest(${files}::text[]))) >= cardinality(files)`;
  const patches = await loadSearchablePatches(await loadPatchRows(project.id, sharesFiles, null));
  await storeCurrentMatches(project, await findContainingCommits(commits, patches));
}

/** Compares the patches after the project's cursor with the history. Returns false if there are over `maxPatchCount`. */
export async function matchNewPatches(project: Project, maxPatchCount = Number.POSITIVE_INFINITY): Promise<boolean> {
  const gitDir = getMirrorDirectory(project.id);
  const where = { projectId: project.id, kind: "commits" } as const;
  for (;;) {
    const { patchCursor } = await getDb().source.findFirstOrThrow({ where });
    const rows = await loadPatchRows(
      project.id,
      Prisma.sql`patch.id > ${patchCursor}`,
      Math.min(PATCHES_PER_BATCH, maxPatchCount + 1),
    );
    const lastRow = rows.at(-1);
    if (!lastRow || rows.length > maxPatchCount) return !lastRow;
    const patches = await loadSearchablePatches(rows);
    const tips = [...(await listReleaseTips(gitDir, project.branch)).values()];
    await storeCurrentMatches(
      project,
      await findContainingCommits(readCandidateCommits(gitDir, tips, patches), patches),
    );
    await getDb().source.updateMany({ where: { ...where, patchCursor }, data: { patchCursor: lastRow.id } });
  }
}
