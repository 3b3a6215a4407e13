import { execFile } from "node:child_process";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { requireEnvironmentVariable } from "../config/environment";
import { GIB } from "../config/limits";
import { GitError, getFirstGitError, isCorruptionOutput } from "../projects/git-errors";

/** The user's own git settings must not change a commit or a diff. */
export const ISOLATED_GIT_ENV = { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1", LC_ALL: "C" };

export function getMirrorDirectory(projectId: number): string {
  return join(requireEnvironmentVariable("PATCHBENCH_DATA"), "repos", `${projectId}.git`);
}

const getCorruptionMarkerPath = (gitDir: string): string => join(gitDir, "patchbench-corrupt");

export function isMarkedCorrupt(gitDir: string): boolean {
  return existsSync(getCorruptionMarkerPath(gitDir));
}

/** Any process may detect corruption. The next holder of the mirror lock clones the mirror again. */
export function markCorrupt(gitDir: string): void {
  try {
    writeFileSync(getCorruptionMarkerPath(gitDir), "");
  } catch {
    // The mirror is missing or its disk is full, and the caller reports git's own error.
  }
}

export function clearCorruptionMarker(gitDir: string): void {
  rmSync(getCorruptionMarkerPath(gitDir), { force: true });
}

interface GitOptions {
  input?: Uint8Array | string;
  env?: Record<string, string>;
  cwd?: string;
  /** Output beyond this size causes a RangeError. */
  maxBytes?: number;
  /** Matches the error lines that `input` can cause. If set, any other failure throws a GitError. */
  inputError?: RegExp;
}

export interface GitResult {
  ok: boolean;
  /** Decoded as Latin-1, so each character is one byte. */
  stdout: string;
  stderr: string;
}

// Avoids execa, whose startup overhead exceeds the run time of most git commands.
function spawnGit(
  gitDir: string,
  args: readonly string[],
  { input = "", env, cwd, maxBytes = GIB / 4 }: GitOptions,
): Promise<GitResult> {
  const options = {
    env: { ...process.env, ...ISOLATED_GIT_ENV, ...env },
    cwd,
    encoding: "buffer",
    maxBuffer: maxBytes,
  } as const;
  return new Promise((resolve, reject) => {
    const child = execFile("git", ["--git-dir", gitDir, ...args], options, (error, stdout, stderr) => {
      // git was killed or failed to start, which says nothing about the input.
      if (error && typeof error.code !== "number") reject(error);
      else resolve({ ok: !error, stdout: stdout.toString("latin1"), stderr: stderr.toString() });
    });
    // git may exit without reading its input.
    child.stdin?.on("error", () => {}).end(input);
  });
}

/** Returns `ok: false` for a failure that may be a valid result, such as an unknown commit. Throws on corruption. */
export async function tryRunGit(gitDir: string, args: readonly string[], options: GitOptions = {}): Promise<GitResult> {
  const result = await spawnGit(gitDir, args, options);
  if (result.ok) return result;
  const { inputError } = options;
  const lines = result.stderr.split("\n");
  const otherLines = lines.filter((line) => !inputError?.test(line));
  const otherOutput = otherLines.join("\n");
  const isCorrupt = existsSync(gitDir) && isCorruptionOutput(otherOutput);
  if (isCorrupt) markCorrupt(gitDir);
  const isUnexpectedFailure =
    inputError && (otherLines.length === lines.length || getFirstGitError(otherOutput) !== undefined);
  if (isCorrupt || isUnexpectedFailure) throw new GitError(args[0] ?? "", otherOutput);
  return result;
}

export async function runGit(gitDir: string, args: readonly string[], options?: GitOptions): Promise<string> {
  const { ok, stdout, stderr } = await tryRunGit(gitDir, args, options);
  if (!ok) throw new GitError(args[0] ?? "", stderr);
  return stdout.replace(/\n$/, "");
}

/** Streams the NUL-separated records of a command's output, decoded as Latin-1. */
export async function* streamGitRecords(gitDir: string, args: readonly string[], input = ""): AsyncGenerator<string> {
  const child = execa("git", ["--git-dir", gitDir, ...args], {
    env: ISOLATED_GIT_ENV,
    buffer: { stdout: false, stderr: true },
    input,
    reject: false,
  });
  try {
    let record = "";
    for await (const chunk of child.stdout.setEncoding("latin1")) {
      const [continuation, ...recordStarts] = (chunk as string).split("\0");
      record += continuation;
      for (const recordStart of recordStarts) {
        yield record;
        record = recordStart;
      }
    }
    const { failed, stderr = "" } = await child;
    if (failed && isCorruptionOutput(stderr)) markCorrupt(gitDir);
    if (failed) throw new GitError(args[0] ?? "", stderr);
    if (record) yield record;
  } finally {
    child.kill();
  }
}

export async function hasCommit(gitDir: string, commit: string): Promise<boolean> {
  return (await tryRunGit(gitDir, ["cat-file", "-e", `${commit}^{commit}`])).ok;
}

/** Whether `path`, which comes from a mail, can be passed to git as a single-line pathspec. */
export function isSafePathspec(path: string): boolean {
  return !/\p{Cc}|^\/|(^|\/)\.\.?(\/|$)/u.test(path);
}

/** Returns environment variables that fix the author, committer and dates, which makes commit IDs reproducible. */
export function createIdentityEnv(name: string, address: string, date: string): Record<string, string> {
  const fields = Object.entries({ NAME: name, EMAIL: address, DATE: date });
  return Object.fromEntries(
    ["AUTHOR", "COMMITTER"].flatMap((role) => fields.map(([field, value]) => [`GIT_${role}_${field}`, value])),
  );
}

export async function isAncestor(gitDir: string, ancestor: string, descendant: string): Promise<boolean> {
  return (await tryRunGit(gitDir, ["merge-base", "--is-ancestor", ancestor, descendant])).ok;
}

/** Resolves a branch, tag or commit ID to a commit. Returns null if there is none. */
export async function resolveCommit(gitDir: string, name: string): Promise<string | null> {
  const { ok, stdout } = await tryRunGit(gitDir, ["rev-parse", "--verify", "--end-of-options", `${name}^{commit}`]);
  return ok && /^[0-9a-f]{40}\n$/.test(stdout) ? stdout.trim() : null;
}

/** Protects `commits` from pruning, even if their branches are deleted or rewritten. */
export async function createTargetRefs(gitDir: string, commits: readonly string[]): Promise<void> {
  for (const commit of commits) await runGit(gitDir, ["update-ref", `refs/targets/${commit}`, commit]);
}
