import { type SpawnSyncReturns, spawnSync } from "node:child_process";
import { existsSync, lstatSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import type { VersionView } from "@/lib/api/schemas/series";
import { GIB } from "@/lib/config/limits";
import { formatVersionName } from "@/lib/presentation/summaries";
import { AppError } from "@/lib/util/app-error";
import { formatCount, formatShortSha } from "@/lib/util/text";
import { SERIES_ARGUMENT_HELP } from "../arguments";
import { requestApi } from "../connection";
import { formatIndented, printResult } from "../output/terminal";
import { resolveVersionArgument, VERSION_ARGUMENT_HELP } from "../version-argument";

function runGit(args: string[], input?: Buffer): SpawnSyncReturns<string> {
  // Disable hooks: a patch could add one if the project keeps its hooks in the source tree.
  const result = spawnSync("git", ["-c", "core.hooksPath=/dev/null", ...args], {
    input,
    encoding: "utf8",
    maxBuffer: GIB,
  });
  if (result.error && "code" in result.error && result.error.code === "ENOENT")
    throw new AppError("failed", "git is not on PATH. Install it.");
  return result;
}

function requireCleanCheckout(): string {
  const { status, stdout } = runGit(["status", "--porcelain", "--untracked-files=no"]);
  const head = runGit(["rev-parse", "--verify", "HEAD"]).stdout.trim();
  if (status !== 0 || !head)
    throw new AppError(
      "bad-input",
      "The current directory is not a git checkout with a commit. Run this command in one.",
    );
  if (stdout)
    throw new AppError("conflict", "The checkout has changes that are not committed. Commit or stash them first.");
  const isOperationInProgress = ["rebase-apply", "rebase-merge", "MERGE_HEAD"].some((name) =>
    existsSync(runGit(["rev-parse", "--git-path", name]).stdout.trim()),
  );
  if (isOperationInProgress)
    throw new AppError(
      "conflict",
      "The checkout is in the middle of a rebase, a merge or a `git am`. Finish or abort it first.",
    );
  return head;
}

/** git would silently overwrite an ignored file, and delete it on abort. */
function assertNoUntrackedOverwrite({ patches }: VersionView): void {
  const rootDirectory = runGit(["rev-parse", "--show-toplevel"]).stdout.trim();
  const trackedPaths = new Set(runGit(["-C", rootDirectory, "ls-files", "-z"]).stdout.split("\0"));
  for (const segments of patches.flatMap(({ files }) => files.map((file) => file.split("/")))) {
    for (const [index] of segments.entries()) {
      const path = segments.slice(0, index + 1).join("/");
      const stats = lstatSync(join(rootDirectory, path), { throwIfNoEntry: false });
      if (stats?.isDirectory() && index < segments.length - 1) continue;
      if (stats && !trackedPaths.has(path))
        throw new AppError(
          "conflict",
          `The version would overwrite ${path}, which git does not track. Move the file first.`,
        );
      break;
    }
  }
}

async function applyVersionToCheckout(reference: string, options: { version?: string; keep?: boolean }): Promise<void> {
  const startCommit = requireCleanCheckout();
  const series = await requestApi("GET /series/{series}", { series: reference });
  const version = resolveVersionArgument(series, options.version);
  const versionName = formatVersionName(version);
  if (!version.complete)
    throw new AppError("conflict", `Parts of ${versionName} are missing. Import them, or pass another --version.`);
  assertNoUntrackedOverwrite(version);
  const mbox = await requestApi("GET /series/{series}/versions/{version}/mbox", {
    series: series.id,
    version: version.number,
    isBinaryResponse: true,
  });
  const { status, stdout, stderr } = runGit(["am", "--3way", "--patch-format=mbox"], mbox);
  if (status !== 0) {
    const cause = /^CONFLICT.*/m.exec(stdout)?.[0] ?? /^(?:error|fatal): (.*)/m.exec(stderr)?.[1] ?? stderr.trim();
    if (options.keep)
      throw new AppError(
        "failed",
        `${versionName} stopped at: ${cause}. Resolve the conflict and run \`git am --continue\`, or run \`git am --abort\`.`,
      );
    runGit(["am", "--abort"]);
    const baseHint =
      version.apply.state === "applied" ? `It applies to ${formatShortSha(version.apply.base ?? "")}. ` : "";
    throw new AppError(
      "failed",
      `${versionName} does not apply here (${cause}), and nothing was changed. ${baseHint}Pass --keep to resolve the conflict manually.`,
    );
  }
  const commits = Array.from(
    runGit(["log", "--reverse", "--format=%H %s", `${startCommit}..`]).stdout.matchAll(/^(\w+) (.*)/gm),
    ([, sha = "", subject]) => ({ sha, subject }),
  );
  printResult({ series: series.id, version: version.number, commits }, () =>
    commits.length === 0
      ? `The checkout already contains ${versionName}.`
      : `Applied ${versionName} as ${formatCount(commits.length, "commit")}:\n${formatIndented(commits.map(({ sha, subject }) => `${formatShortSha(sha)} ${subject}`).join("\n"))}`,
  );
}

export function addApplyCommand(program: Command): void {
  program
    .command("apply")
    .description("commit a version onto the current checkout, atomically")
    .argument("<series>", SERIES_ARGUMENT_HELP)
    .option("--version <version>", `${VERSION_ARGUMENT_HELP} (default: the newest)`)
    .option("--keep", "stop at a conflict instead of aborting")
    .action(applyVersionToCheckout);
}
