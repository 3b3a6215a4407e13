import { LIMITS } from "../config/limits";
import { formatGitDiff } from "../diff/format-git-diff";
import { decodeBinaryString, type FileDiff } from "../diff/parse-diff";
import { stripControlCharacters, truncateText } from "../util/sanitize";
import { PATCH_REJECTION_PATTERN } from "./apply-errors";
import { type GitResult, runGit, tryRunGit } from "./commands";

export interface TemporaryIndex {
  gitDir: string;
  env: Record<string, string>;
  /** A scratch directory. Even with --cached, merging a file that both sides add checks it out there. */
  cwd: string;
}

/** Strictest first. */
export const APPLY_STRATEGIES = ["exact", "three-way", "fuzz"] as const;
export type ApplyStrategy = (typeof APPLY_STRATEGIES)[number];

export type ApplyDiffResult =
  { strategy: ApplyStrategy | "present" } | { errorMessage: string; collectRejects?: () => Promise<string> };

// Requires one context line on each side, like `patch` at its default fuzz, so only git has to parse the mail.
const FUZZ_CONTEXT_FLAG = "-C1";
const MAX_HUNK_CHECK_COUNT = 200;

function tryGitApply(
  { gitDir, env, cwd }: TemporaryIndex,
  files: readonly FileDiff[],
  ...flags: string[]
): Promise<GitResult> {
  const options = { input: formatGitDiff(files), env, cwd, inputError: PATCH_REJECTION_PATTERN };
  return tryRunGit(gitDir, ["apply", "--cached", "--whitespace=nowarn", ...flags], options);
}

/** git stops at a file's first rejected hunk, so each hunk is checked separately. */
async function collectRejectedHunks(index: TemporaryIndex, files: readonly FileDiff[]): Promise<string> {
  let remainingCheckCount = MAX_HUNK_CHECK_COUNT;
  const canApply = async (file: FileDiff): Promise<boolean> =>
    (await tryGitApply(index, [file], "--check", FUZZ_CONTEXT_FLAG)).ok;
  const rejectedFiles: FileDiff[] = [];
  for (const file of files) {
    if (await canApply(file)) continue;
    const rejectedHunks: FileDiff["hunks"] = [];
    for (const hunk of file.hunks)
      if (remainingCheckCount-- <= 0 || !(await canApply({ ...file, hunks: [hunk] }))) rejectedHunks.push(hunk);
    rejectedFiles.push({ ...file, binary: [], hunks: rejectedHunks.length > 0 ? rejectedHunks : file.hunks });
  }
  return truncateText(
    stripControlCharacters(decodeBinaryString(formatGitDiff(rejectedFiles).toString("latin1"))),
    LIMITS.testDetailChars,
  );
}

/** Applies one patch to an index that holds `tree`. */
export async function applyDiff(
  index: TemporaryIndex,
  tree: string,
  files: readonly FileDiff[],
): Promise<ApplyDiffResult> {
  // git prints paths unquoted, so such a path could forge a line of its error output.
  if (files.some(({ oldPath, newPath }) => /[\n\r]/.test(`${oldPath}${newPath}`)))
    return { errorMessage: "A path in the patch contains a line break." };
  const exactResult = await tryGitApply(index, files);
  if (exactResult.ok) return { strategy: "exact" };
  if ((await tryGitApply(index, files, "--reverse", "--check")).ok) return { strategy: "present" };
  if ((await tryGitApply(index, files, "--3way")).ok) return { strategy: "three-way" };
  // A failed merge leaves conflict entries in the index.
  await runGit(index.gitDir, ["read-tree", tree], { env: index.env });
  // With one context line, a patch that only adds lines would apply twice, so check whether it reverses. That check is
  // skipped for pure deletions, which reverse almost anywhere.
  const hasAdditionInEveryHunk = files.every(({ hunks }) =>
    hunks.every(({ lines }) => lines.some((line) => line.startsWith("+"))),
  );
  if (hasAdditionInEveryHunk && (await tryGitApply(index, files, "--reverse", "--check", FUZZ_CONTEXT_FLAG)).ok)
    return { strategy: "present" };
  if ((await tryGitApply(index, files, FUZZ_CONTEXT_FLAG)).ok) return { strategy: "fuzz" };
  return { errorMessage: exactResult.stderr.trim(), collectRejects: () => collectRejectedHunks(index, files) };
}
