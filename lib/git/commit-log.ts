import { decodeBinaryString, type FileDiff, parseDiff } from "../diff/parse-diff";
import { sanitizeLine } from "../mail/mime/headers";
import { isSafePathspec, streamGitRecords } from "./commands";

export interface LoggedCommit {
  sha: string;
  parent: string | null;
  date: Date;
  subject: string;
  message: string;
  /** Empty unless the flags include `LOG_DIFF_FLAGS`. */
  files: FileDiff[];
}

export const LOG_DIFF_FLAGS = ["--patch", "--unified=0", "--find-renames"];

const COMMIT_HEADER_PATTERN = /^([0-9a-f]{40}) ([0-9a-f]{40})?[0-9a-f ]*\n(\d+)\n(.*)\n/;

/** Streams `git log`. Unknown revisions are skipped, since a force push removes commits. */
export async function* readCommitLog(
  gitDir: string,
  revisions: readonly string[],
  flags: readonly string[],
  paths: readonly string[] = [],
): AsyncGenerator<LoggedCommit> {
  if (revisions.length === 0) return;
  const pathspecs = paths.filter(isSafePathspec).map((path) => `:(literal)${path}`);
  const args = ["log", "--ignore-missing", "--format=%x00%H %P%n%ct%n%s%n%B%x00", ...flags, "--stdin"];
  let commit: Omit<LoggedCommit, "files"> | null = null;
  for await (const record of streamGitRecords(gitDir, args, [...revisions, "--", ...pathspecs, ""].join("\n"))) {
    if (commit) {
      yield { ...commit, files: parseDiff(record).files };
      commit = null;
      continue;
    }
    // A NUL inside a diff splits the record, and the remainder has no header.
    const [header, sha = "", parent = null, seconds, subject = ""] = COMMIT_HEADER_PATTERN.exec(record) ?? [];
    if (!header) continue;
    const message = decodeBinaryString(record.slice(header.length));
    commit = {
      sha,
      parent,
      date: new Date(Number(seconds) * 1000),
      subject: sanitizeLine(decodeBinaryString(subject)),
      message,
    };
  }
}
