import { existsSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { getDb } from "../db/client";
import { publishSeriesChange } from "../db/events";
import type { Target } from "../db/generated/client";
import { listChangedFiles } from "../git/changed-files";
import { createTargetRefs, getMirrorDirectory, hasCommit, runGit, tryRunGit } from "../git/commands";
import { refreshMirror } from "../git/mirror-refresh";
import type { ComparedRef } from "../series/derive/types";
import type { StoredSeries, StoredVersion } from "../series/queries/load-series";
import { getComparedRef } from "../series/queries/series-accessors";
import { AppError } from "../util/app-error";

/** Backups contain the bundle but not the mirror, so missing commits are restored from the bundle. */
async function restoreRefCommits(
  { project }: StoredSeries,
  mailId: number,
  { name, base, commits }: ComparedRef,
): Promise<void> {
  const gitDir = getMirrorDirectory(project.id);
  const endCommits = [base, ...commits.slice(-1)];
  const hasEndCommits = async (): Promise<boolean> =>
    existsSync(gitDir) && (await Promise.all(endCommits.map((commit) => hasCommit(gitDir, commit)))).every(Boolean);
  if (await hasEndCommits()) return;
  await refreshMirror(project);
  const bundle = await getDb().bundle.findUnique({ where: { mailId } });
  if (bundle) {
    // Only newer releases of git read a bundle from standard input.
    const bundlePath = join(gitDir, "restored.bundle");
    await writeFile(bundlePath, bundle.data);
    await tryRunGit(gitDir, ["bundle", "unbundle", bundlePath]);
    await rm(bundlePath);
  }
  if (!(await hasEndCommits()))
    throw new AppError("failed", `The repository no longer contains the commits that ${name} is based on.`);
  await createTargetRefs(gitDir, endCommits);
}

/** The target of a compared ref is its own commits. The caller holds the project's mirror lock. */
export async function ensureRefTarget(
  series: StoredSeries,
  version: StoredVersion,
  existingTarget?: Target,
): Promise<Target> {
  const ref = getComparedRef(version) as ComparedRef;
  await restoreRefCommits(series, version.mailId, ref);
  if (existingTarget) return existingTarget;
  const { base, baseName, commits } = ref;
  const gitDir = getMirrorDirectory(series.projectId);
  const revParseOutput = await runGit(gitDir, ["rev-parse", ...[base, ...commits].map((commit) => `${commit}^{tree}`)]);
  const [baseTree = "", ...trees] = revParseOutput.split("\n");
  const isEmpty = trees.at(-1) === baseTree;
  const target = await getDb().target.create({
    data: {
      ...{ projectId: series.projectId, key: version.targetKey, mailIds: [version.mailId] },
      ...{ base, baseTree, baseReason: baseName, commits, trees, prerequisitePatchCount: 0, applyStrategy: "exact" },
      state: isEmpty ? "empty" : "applied",
      note: isEmpty ? `The ref has the same files as ${baseName}.` : "The ref's commits are used unchanged.",
      // The changed files of a ref that is far from its base would select every suite and all expected output.
      files: version.patches.length > 0 ? await listChangedFiles(gitDir, base, commits.at(-1) ?? base) : [],
    },
  });
  await publishSeriesChange(getDb(), series.id);
  return target;
}
