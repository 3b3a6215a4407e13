// Matches commits to mailed patches, allowing for committers who edit, squash and split them.

import { DAY_MS } from "../config/limits";
import { normalizeTitle } from "../mail/subject";
import { type ChangeSignature, countChangedLines, getContainedFraction, getSharedFraction } from "./change-signature";

/** Fewer shared lines than this can be a coincidence. */
const MIN_DISTINCT_LINE_COUNT = 3;
const MIN_DISTINCT_WORD_COUNT = 5;

export interface HashedPatch extends ChangeSignature {
  contentHash: string;
}

export interface LinkedCommit extends ChangeSignature {
  date: Date;
  /** The patches for which `containsPatch` holds. */
  patchHashes: readonly string[];
}

const splitSubjectWords = ({ subject }: ChangeSignature): string[] => normalizeTitle(subject ?? "").match(/\S+/g) ?? [];

function hasSameSubject(left: ChangeSignature, right: ChangeSignature): boolean {
  return splitSubjectWords(left).length > 0 && splitSubjectWords(left).join() === splitSubjectWords(right).join();
}

export function hasSameLines(left: ChangeSignature, right: ChangeSignature): boolean {
  const serializeLines = ({ addedLines, removedLines }: ChangeSignature): string => `${addedLines} ${removedLines}`;
  return countChangedLines(left) > 0 && serializeLines(left) === serializeLines(right);
}

/** Clocks differ, and a committer may post a patch just after pushing it. */
export function isCommittedBeforeMail(commitDate: Date, sentAt: Date | null): boolean {
  return Number(commitDate) < Number(sentAt) - DAY_MS;
}

/** Whether the content alone shows that a commit contains `patch`. `commit` holds only the changes to the patch's files. */
export function containsPatch(commit: ChangeSignature, patch: ChangeSignature): boolean {
  const fraction = getContainedFraction(patch, commit);
  const sharesLines = fraction > 0 || getSharedFraction(patch.removedLines, commit.removedLines) > 0;
  const isSubjectEnough =
    countChangedLines(patch) === 0 || (sharesLines && splitSubjectWords(patch).length >= MIN_DISTINCT_WORD_COUNT);
  if (hasSameLines(commit, patch)) return true;
  if (hasSameSubject(commit, patch) && (isSubjectEnough || fraction >= 1 / 3)) return true;
  const isMutual = fraction > 0.5 && getContainedFraction(commit, patch) > 0.5;
  if (patch.addedLines.length === 0) return isMutual && patch.removedLines.length >= MIN_DISTINCT_LINE_COUNT;
  if (patch.addedLines.length >= MIN_DISTINCT_LINE_COUNT && isMutual) return true;
  const isSquashed = patch.addedLines.length >= 2 * MIN_DISTINCT_LINE_COUNT && fraction >= 0.8;
  return isSquashed || (fraction === 1 && getSharedFraction(patch.removedLines, commit.removedLines) === 1);
}

function getOverlapFraction<Item>(left: readonly Item[], right: readonly Item[]): number {
  const [leftSet, rightSet] = [new Set(left), new Set(right)];
  return leftSet.intersection(rightSet).size / Math.max(1, leftSet.size, rightSet.size);
}

/** Whether the commit is a part of `patches` that was committed ahead of the rest. */
export function isPartialCommit(commit: ChangeSignature, patches: readonly ChangeSignature[]): boolean {
  return countChangedLines(commit) >= MIN_DISTINCT_LINE_COUNT && getContainedFraction(commit, ...patches) >= 0.8;
}

/** Detects pairs such as "Fix GIN builds" and "Fix BRIN builds". Such commits from one thread also share some code. */
function hasSiblingSubject(left: ChangeSignature, right: ChangeSignature): boolean {
  const [leftWords, rightWords] = [splitSubjectWords(left), splitSubjectWords(right)];
  return leftWords[0] === rightWords[0] && getOverlapFraction(leftWords, rightWords) >= 0.5;
}

/** `commit` cites the thread. A shared file is not enough, since a typo fix cites the thread that reported the typo. */
function isRewriteOfPatch(commit: ChangeSignature, patch: ChangeSignature): boolean {
  const [commitSize, patchSize] = [countChangedLines(commit), countChangedLines(patch)];
  const hasSimilarSize = commitSize * 2 >= patchSize && commitSize <= patchSize * 3;
  if (!hasSimilarSize || getOverlapFraction(commit.files, patch.files) < 0.5) return false;
  if (getContainedFraction(commit, patch) === 1 || hasSiblingSubject(commit, patch)) return false;
  const addedFraction = getOverlapFraction(commit.addedLines, patch.addedLines);
  const removedFraction = getOverlapFraction(commit.removedLines, patch.removedLines);
  const hasSimilarSubject = getOverlapFraction(splitSubjectWords(commit), splitSubjectWords(patch)) > 0.5;
  const threshold = hasSimilarSubject ? 0.125 : 0.25;
  return addedFraction >= threshold || removedFraction > 2 * threshold || patchSize === 0;
}

/** Maps each committed patch to its commits. Each of `commits` cites the thread or contains one of its patches. */
export function matchPatchesToCommits<Patch extends HashedPatch, Commit extends LinkedCommit>(
  patches: readonly Patch[],
  sentAt: Date | null,
  commits: readonly Commit[],
): Map<Patch, Commit[]> {
  const laterCommits = commits.filter(({ date }) => !isCommittedBeforeMail(date, sentAt));
  const matches = new Map<Patch, Commit[]>();
  for (const patch of patches) {
    const fullMatches = commits.filter((commit) => {
      const fraction = getContainedFraction(patch, commit);
      if (commit.patchHashes.includes(patch.contentHash)) return true;
      // A commit that predates the mail belongs to an earlier version, unless this patch adds almost nothing to it.
      return laterCommits.includes(commit) ? hasSameSubject(commit, patch) || fraction > 0.5 : fraction >= 0.9;
    });
    const partialMatches = laterCommits.filter((commit) => getContainedFraction(patch, commit) > 0);
    if (fullMatches.length > 0) matches.set(patch, fullMatches);
    else if (getContainedFraction(patch, ...partialMatches) > 0.5) matches.set(patch, partialMatches);
  }
  for (const commit of laterCommits) {
    if (isPartialCommit(commit, patches) || matches.values().some((matchedCommits) => matchedCommits.includes(commit)))
      continue;
    const rewrittenPatch = patches.find((patch) => !matches.has(patch) && isRewriteOfPatch(commit, patch));
    if (rewrittenPatch) matches.set(rewrittenPatch, [commit]);
  }
  return matches;
}
