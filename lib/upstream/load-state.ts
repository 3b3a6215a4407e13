// Loads the commits related to each series, as input for compute-state.ts.

import type { UpstreamStatus } from "../api/schemas/upstream";
import { loadBlob } from "../db/blobs";
import type { Transaction } from "../db/client";
import type { Commit, Prisma } from "../db/generated/client";
import { parsePatch } from "../diff/parse-diff";
import { findBranchByHint } from "../git/branches";
import type { StoredPatch, StoredSeries, StoredVersion } from "../series/queries/load-series";
import { getComparedRef } from "../series/queries/series-accessors";
import { createAsyncCache } from "../util/async-cache";
import { type ChangeSignature, computeChangeSignature, countChangedLines } from "./change-signature";
import { loadScannedTips } from "./commit-scan";
import { computeUpstreamState, type UpstreamStateInput } from "./compute-state";
import type { HashedPatch } from "./patch-matching";
import { getCommitLookupKeys } from "./reverts";

const MAX_CACHED_LINE_COUNT = 500_000;
const getCachedSignature = createAsyncCache<ChangeSignature>("signatures", MAX_CACHED_LINE_COUNT, countChangedLines);

export const listMessageIds = ({ mails }: StoredSeries): string[] => mails.map(({ messageId }) => messageId);

function listPatchHashes({ versions }: StoredSeries): string[] {
  const patchSets = versions.flatMap((version) => [version, ...version.otherSets]);
  return patchSets.flatMap(({ patches }) => patches.map(({ contentHash }) => contentHash));
}

function loadBranchCommits(tx: Transaction, where: Prisma.CommitWhereInput): Promise<Commit[]> {
  return tx.commit.findMany({ where: { ...where, isRead: true, branches: { isEmpty: false } } });
}

/** Returns `commits` and, transitively, their possible reverts, oldest first. */
async function loadCommitsWithReverts(
  tx: Transaction,
  projectId: number,
  commits: readonly Commit[],
): Promise<Commit[]> {
  const allCommits = [...commits];
  for (let newCommits = commits; newCommits.length > 0; allCommits.push(...newCommits)) {
    const [lookupKeys, loadedShas] = [newCommits.flatMap(getCommitLookupKeys), allCommits.map(({ sha }) => sha)];
    newCommits = await loadBranchCommits(tx, {
      projectId,
      revertKeys: { hasSome: lookupKeys },
      sha: { notIn: loadedShas },
    });
  }
  return allCommits.sort((left, right) => Number(left.date) - Number(right.date) || left.sha.localeCompare(right.sha));
}

async function loadHashedPatch(tx: Transaction, { contentHash, subject }: StoredPatch): Promise<HashedPatch> {
  const signature = await getCachedSignature(contentHash, async () =>
    computeChangeSignature(null, parsePatch(await loadBlob(contentHash, tx)).files),
  );
  return { ...signature, subject, contentHash };
}

async function loadUpstreamStateInput(
  tx: Transaction,
  { project }: StoredSeries,
  version: StoredVersion,
): Promise<UpstreamStateInput> {
  const hasBranchHints = version.branch !== null || version.otherSets.length > 0;
  const branches = hasBranchHints ? Object.keys((await loadScannedTips(tx, project.id)) ?? {}) : [];
  const hintedBranch = version.branch ? findBranchByHint(branches, version.branch) : undefined;
  const patches: HashedPatch[] = [];
  for (const patch of version.patches) patches.push(await loadHashedPatch(tx, patch));
  return {
    patches,
    sentAt: version.mail.date,
    isComplete: version.complete,
    targetBranch: hintedBranch ?? project.branch ?? "",
    isBackport: hintedBranch !== undefined,
    otherSetBranches: version.otherSets.flatMap(({ branch }) => findBranchByHint(branches, branch) ?? []),
  };
}

/** Returns the upstream state by series ID. Series without commits are omitted. */
export async function loadUpstreamStates(
  tx: Transaction,
  seriesList: readonly StoredSeries[],
): Promise<Map<number, Omit<UpstreamStatus, "commitfest">>> {
  const states = new Map<number, Omit<UpstreamStatus, "commitfest">>();
  const mailedSeries = seriesList.filter(({ project, versions }) => project.repo && !versions.some(getComparedRef));
  if (mailedSeries.length === 0) return states;
  const candidateCommits = await loadBranchCommits(tx, {
    OR: [
      { messageIds: { hasSome: mailedSeries.flatMap(listMessageIds) } },
      { patchHashes: { hasSome: mailedSeries.flatMap(listPatchHashes) } },
    ],
  });
  for (const series of mailedSeries) {
    const [messageIds, patchHashes] = [new Set(listMessageIds(series)), new Set(listPatchHashes(series))];
    const citesThread = (commit: Commit): boolean => commit.messageIds.some((id) => messageIds.has(id));
    const containsVersion = (commit: Commit): boolean => commit.patchHashes.some((hash) => patchHashes.has(hash));
    const linkedCommits = candidateCommits.filter(
      (commit) => commit.projectId === series.projectId && (citesThread(commit) || containsVersion(commit)),
    );
    const latestVersion = series.versions.at(-1);
    if (!latestVersion || linkedCommits.length === 0) continue;
    const commits = (await loadCommitsWithReverts(tx, series.projectId, linkedCommits)).map((commit) => ({
      ...commit,
      citesThread: citesThread(commit),
      containsVersion: containsVersion(commit),
    }));
    states.set(series.id, computeUpstreamState(await loadUpstreamStateInput(tx, series, latestVersion), commits));
  }
  return states;
}
