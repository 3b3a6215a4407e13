import { decodeBinaryString } from "../diff/parse-diff";
import { sanitizeForPostgres } from "../util/sanitize";
import { runGit } from "./commands";

export type ChangedFile = {
  path: string;
  /** `extended` means that lines were only added. A rename is reported as one deletion and one addition. */
  change: "added" | "deleted" | "extended" | "edited";
};

export async function listChangedFiles(gitDir: string, from: string, to: string): Promise<ChangedFile[]> {
  const runDiffTree = async (formatFlag: string): Promise<string> =>
    decodeBinaryString(await runGit(gitDir, ["diff-tree", "-r", "-z", formatFlag, from, to]));
  const extendedPaths = new Set(
    Array.from((await runDiffTree("--numstat")).matchAll(/(?<=^|\0)\d+\t0\t([^\0]+)/g), ([, path]) => path),
  );
  return Array.from((await runDiffTree("--name-status")).matchAll(/(\w)\0([^\0]+)\0/g), ([, status, path = ""]) => ({
    path: sanitizeForPostgres(path),
    change: status === "A" ? "added" : status === "D" ? "deleted" : extendedPaths.has(path) ? "extended" : "edited",
  }));
}

export async function listTreeDirectories(gitDir: string, commit: string): Promise<string[]> {
  return (
    decodeBinaryString(await runGit(gitDir, ["ls-tree", "-d", "-r", "-z", "--name-only", commit])).match(/[^\0]+/g) ??
    []
  );
}
