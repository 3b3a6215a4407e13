import { quoteGitPath } from "./diff-paths";
import type { FileDiff, Hunk } from "./parse-diff";

/** Counts the lines that start with one of the characters in `prefixes`. */
export function countHunkLines({ lines }: Hunk, prefixes: string): number {
  return lines.reduce((count, line) => (prefixes.includes(line[0] ?? "?") ? count + 1 : count), 0);
}

function formatHunk(hunk: Hunk): string {
  const header = `@@ -${hunk.oldStart},${countHunkLines(hunk, " -")} +${hunk.newStart},${countHunkLines(hunk, " +")} @@`;
  return `${header}\n${hunk.lines.join("\n")}`;
}

function formatFileDiff({ oldPath, newPath, gitHeaders, hunks, binary }: FileDiff): string {
  const [before, after] = [quoteGitPath(`a/${oldPath ?? newPath}`), quoteGitPath(`b/${newPath ?? oldPath}`)];
  const impliedHeaders = [
    ...(oldPath === null ? ["new file mode 100644"] : []),
    ...(newPath === null ? ["deleted file mode 100644"] : []),
  ];
  const pathHeaders = [
    `--- ${oldPath === null ? "/dev/null" : before}`,
    `+++ ${newPath === null ? "/dev/null" : after}`,
  ];
  return [
    `diff --git ${before} ${after}`,
    ...(gitHeaders.length > 0 ? gitHeaders.slice(1) : impliedHeaders),
    ...(hunks.length > 0 ? pathHeaders : []),
    ...hunks.map(formatHunk),
    ...binary,
    ...(binary.length > 1 ? [""] : []),
  ].join("\n");
}

/**
 * Formats diffs of any format and path prefix as one git diff that `git apply` accepts without options.
 * The output is hashed into Mail.patchesKey and synthetic Message-IDs, so its bytes must not change.
 */
export function formatGitDiff(files: readonly FileDiff[]): Buffer {
  return Buffer.from(`${files.map(formatFileDiff).join("\n")}\n`, "latin1");
}
