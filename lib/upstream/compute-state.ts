// Whether a version is committed, partly committed or reverted, and on which branches. Pure.

import type { CommitStatusView, CommitView, UpstreamStatus } from "../api/schemas/upstream";
import { type HashedPatch, isPartialCommit, type LinkedCommit, matchPatchesToCommits } from "./patch-matching";
import { isRevertOf, type RevertCandidate } from "./reverts";

export type BranchCommit = RevertCandidate &
  LinkedCommit & {
    branches: readonly string[];
    citesThread: boolean;
    /** Whether it contains a patch of any version of the series. */
    containsVersion: boolean;
  };

export interface UpstreamStateInput {
  patches: readonly HashedPatch[];
  sentAt: Date | null;
  isComplete: boolean;
  /** The branch that the version's patches are for. */
  targetBranch: string;
  /** Whether the file names indicate `targetBranch`, in which case the same change on another branch does not count. */
  isBackport: boolean;
  /** The branches that the version's other patch sets are for. */
  otherSetBranches: readonly string[];
}

interface BranchState {
  branch: string;
  /** Indexes of the patches that the branch currently contains. */
  presentIndexes: number[];
  /** Indexes of the patches that were committed to the branch and then reverted. */
  revertedIndexes: number[];
  /** Maps each commit that contains all or part of a patch of any version to its revert, if any. */
  reverts: Map<BranchCommit, BranchCommit | undefined>;
}

/** `commits` are those of one branch, oldest first. A revert that is itself reverted does not count. */
function findRevert(commit: BranchCommit, commits: readonly BranchCommit[]): BranchCommit | undefined {
  const otherCommits = commits.filter((otherCommit) => otherCommit !== commit);
  return otherCommits.findLast(
    (otherCommit) => isRevertOf(otherCommit, commit, otherCommit.citesThread) && !findRevert(otherCommit, otherCommits),
  );
}

function computeBranchState(
  { patches, sentAt }: UpstreamStateInput,
  branch: string,
  allCommits: readonly BranchCommit[],
): BranchState {
  const commits = allCommits.filter(({ branches }) => branches.includes(branch));
  const linkedCommits = commits.filter(({ citesThread, containsVersion }) => citesThread || containsVersion);
  // A revert resembles the patch in subject and files, so it is a candidate only if the patch is itself that revert.
  const candidates = linkedCommits.filter(
    (commit) =>
      commit.containsVersion ||
      !linkedCommits.some(
        (otherCommit) =>
          isRevertOf(commit, otherCommit, commit.citesThread) &&
          !isRevertOf(otherCommit, commit, otherCommit.citesThread),
      ),
  );
  const matches = matchPatchesToCommits(patches, sentAt, candidates);
  const matchedCommits = new Set([...matches.values()].flat());
  const seriesCommits = candidates.filter(
    (commit) => matchedCommits.has(commit) || commit.containsVersion || isPartialCommit(commit, patches),
  );
  const reverts = new Map(seriesCommits.map((commit) => [commit, findRevert(commit, commits)]));
  const presentMatches = matchPatchesToCommits(
    patches,
    sentAt,
    [...matchedCommits].filter((commit) => !reverts.get(commit)),
  );
  const selectIndexes = (predicate: (patch: HashedPatch) => boolean): number[] =>
    patches.flatMap((patch, index) => (matches.has(patch) && predicate(patch) ? index : []));
  return {
    branch,
    presentIndexes: selectIndexes((patch) => presentMatches.has(patch)),
    revertedIndexes: selectIndexes((patch) => !presentMatches.has(patch)),
    reverts,
  };
}

const hasPresentCommit = ({ reverts }: BranchState): boolean => reverts.values().some((revert) => !revert);

/** Sorts names without a number, such as master, first, then releases from newest to oldest. */
function sortBranches(branches: readonly string[]): string[] {
  const getReleaseNumber = (branch: string): number => Number(/\d+/.exec(branch)?.[0] ?? Number.MAX_SAFE_INTEGER);
  return branches.toSorted((left, right) => getReleaseNumber(right) - getReleaseNumber(left));
}

function toCommitView({ sha, subject, date, branches }: BranchCommit): CommitView {
  return { sha, subject, date: date.toISOString(), branches: sortBranches(branches) };
}

function getCommittedState(version: UpstreamStateInput, primaryBranch: BranchState): CommitStatusView["state"] {
  const { branch, presentIndexes, revertedIndexes } = primaryBranch;
  if (presentIndexes.length === 0)
    return revertedIndexes.length > 0 || !hasPresentCommit(primaryBranch) ? "reverted" : "partly";
  const hasAllPatches = version.isComplete && presentIndexes.length === version.patches.length;
  return hasAllPatches && !version.otherSetBranches.includes(branch) ? "committed" : "partly";
}

/** `commits` are those that cite the thread or contain its patches, and their possible reverts, oldest first. */
export function computeUpstreamState(
  version: UpstreamStateInput,
  commits: readonly BranchCommit[],
): Omit<UpstreamStatus, "commitfest"> {
  const { targetBranch, isBackport } = version;
  const branches = isBackport
    ? [targetBranch]
    : [...new Set([targetBranch, ...commits.flatMap((commit) => commit.branches)])];
  const branchStates = branches
    .map((branch) => computeBranchState(version, branch, commits))
    .filter(({ reverts }) => reverts.size > 0);
  // The target branch determines the state once it has a commit. Until then, the branch with the most patches does.
  const primaryBranch =
    branchStates.find(({ branch }) => branch === targetBranch) ??
    branchStates.toSorted((left, right) => right.presentIndexes.length - left.presentIndexes.length)[0];
  const reportedCommits = new Set(branchStates.flatMap(({ reverts }) => [...reverts].flat()));
  const relatedCommits = commits
    .filter((commit) => (commit.citesThread || commit.containsVersion) && !reportedCommits.has(commit))
    .map(toCommitView);
  if (!primaryBranch) return { committed: null, relatedCommits };

  const state = getCommittedState(version, primaryBranch);
  const revertTimes = [...primaryBranch.reverts.values()].flatMap((revert) => (revert ? Number(revert.date) : []));
  const containingBranches = branchStates.filter(
    (branchState) =>
      hasPresentCommit(branchState) &&
      branchState.presentIndexes.length >= Math.max(state === "reverted" ? 1 : 0, primaryBranch.presentIndexes.length),
  );
  const committed: CommitStatusView = {
    state,
    patches: primaryBranch.presentIndexes.map((index) => index + 1),
    revertedPatches: primaryBranch.revertedIndexes.map((index) => index + 1),
    revertedAt: revertTimes.length > 0 ? new Date(Math.max(...revertTimes)).toISOString() : null,
    branches: sortBranches(containingBranches.map(({ branch }) => branch)),
    commits: commits
      .filter((commit) => branchStates.some(({ reverts }) => reverts.has(commit)))
      .map((commit) => ({
        ...toCommitView(commit),
        revertedBy: commits
          .filter((revert) => branchStates.some(({ reverts }) => reverts.get(commit) === revert))
          .map(toCommitView),
      })),
  };
  return { committed, relatedCommits };
}
