// Finds mailed patches in upstream's history by content, regardless of what commit messages cite.

import { DAY_MS } from "../config/limits";
import { decodeBinaryString, type FileDiff, getFileDiffPath, parsePatch } from "../diff/parse-diff";
import { applyPatches, type MailedPatch } from "../git/apply-patches";
import { LOG_DIFF_FLAGS, type LoggedCommit, readCommitLog } from "../git/commit-log";
import { computeSha256 } from "../util/hash";
import { computeChangeSignature } from "./change-signature";
import { containsPatch, type HashedPatch, hasSameLines, isCommittedBeforeMail } from "./patch-matching";

/** A patch may be mailed by someone who has not seen that upstream already has it. */
const LOOKBACK_MS = 90 * DAY_MS;
/** Beyond this count, matching the pathspecs costs git more time than it saves. */
const MAX_PATHSPEC_COUNT = 500;

export interface SearchablePatch extends HashedPatch {
  date: Date | null;
  /** Includes the old paths of renamed files. */
  paths: string[];
}

export interface CommitMatch {
  commit: Omit<LoggedCommit, "files">;
  patch: SearchablePatch;
}

export function listOldAndNewPaths(files: readonly FileDiff[]): string[] {
  const paths = new Set(files.flatMap(({ oldPath, newPath }) => [oldPath ?? [], newPath ?? []].flat()));
  return Array.from(paths, decodeBinaryString);
}

export function toSearchablePatch({
  bytes,
  subject,
  date,
}: Pick<MailedPatch, "bytes" | "subject" | "date">): SearchablePatch {
  const { files } = parsePatch(bytes);
  return {
    ...computeChangeSignature(subject, files),
    contentHash: computeSha256(bytes),
    date,
    paths: listOldAndNewPaths(files),
  };
}

/**
 * Streams the commits that may contain one of `patches`, newest first. Without `maxCount`, stops `LOOKBACK_MS` before
 * the oldest patch.
 */
export function readCandidateCommits(
  gitDir: string,
  tips: readonly string[],
  patches: readonly SearchablePatch[],
  maxCount?: number,
): AsyncGenerator<LoggedCommit> {
  const oldestTimeMs = patches.reduce((time, { date }) => Math.min(time, Number(date ?? time)), Date.now());
  const limitFlag = maxCount
    ? `--max-count=${maxCount}`
    : `--since=${new Date(Math.max(0, oldestTimeMs - LOOKBACK_MS)).toISOString()}`;
  const paths = [...new Set(patches.flatMap((patch) => patch.paths))];
  const flags = [...LOG_DIFF_FLAGS, "--no-merges", "--full-history", limitFlag];
  return readCommitLog(gitDir, tips, flags, paths.length > MAX_PATHSPEC_COUNT ? [] : paths);
}

export async function findContainingCommits(
  commits: AsyncIterable<LoggedCommit> | Iterable<LoggedCommit>,
  patches: readonly SearchablePatch[],
): Promise<CommitMatch[]> {
  const patchesByFile = Map.groupBy(
    patches.flatMap((patch) => patch.files.map((file) => ({ file, patch }))),
    ({ file }) => file,
  );
  const matches: CommitMatch[] = [];
  for await (const { files, ...commit } of commits) {
    const overlaps = files.flatMap(
      (diff) => patchesByFile.get(getFileDiffPath(diff))?.map(({ patch }) => ({ patch, diff })) ?? [],
    );
    for (const [patch, patchOverlaps] of Map.groupBy(overlaps, (overlap) => overlap.patch)) {
      if (patchOverlaps.length * 2 < patch.files.length) continue;
      const signature = computeChangeSignature(
        commit.subject,
        patchOverlaps.map(({ diff }) => diff),
      );
      // An edited commit that predates the mail belongs to an earlier version.
      const isMatch = isCommittedBeforeMail(commit.date, patch.date) ? hasSameLines : containsPatch;
      if (isMatch(signature, patch)) matches.push({ commit, patch });
    }
  }
  return matches;
}

/** A commit that predates the mail is superseded if the patch applies to `tip` again. */
export async function isMatchSuperseded(
  gitDir: string,
  tip: string,
  { commit, patch }: CommitMatch,
  loadBytes: () => Promise<Buffer>,
): Promise<boolean> {
  if (!isCommittedBeforeMail(commit.date, patch.date)) return false;
  const mailedPatch = {
    bytes: await loadBytes(),
    name: "",
    subject: null,
    date: null,
    sender: { name: "", address: "" },
    isInherited: false,
  };
  return (await applyPatches(gitDir, tip, [mailedPatch], { isDryRun: true })).state === "applied";
}
