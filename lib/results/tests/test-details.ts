import type { TestDetailsView } from "../../api/schemas/runs";
import { getSourceAfterPatches, getTargetFiles } from "../../apply/targets";
import { toFileViews } from "../../changes/file-view";
import { readGitDiff } from "../../changes/patched-tree";
import { type FileDiff, getFileDiffPath } from "../../diff/parse-diff";
import type { FileDiffView } from "../../diff/schemas";
import { getMirrorDirectory, hasCommit } from "../../git/commands";
import { formatJobTitle } from "../../runs/run-view";
import { createAsyncCache } from "../../util/async-cache";
import { hashJson } from "../../util/hash";
import type { SeriesRunState, TargetRunState } from "../run-state";
import { classifyExpectedOutputChanges } from "./expected-output";
import { getSuiteRunStates } from "./suite-run-state";
import { isCrashTest } from "./test-diff";

const MAX_CACHED_LINE_COUNT = 200_000;
/** `lineCount` covers the whole diff, since the lines of `views` are slices that retain its text. */
const getCachedExpectedOutputDiffs = createAsyncCache<{ views: FileDiffView[]; lineCount: number }>(
  "expected-output",
  MAX_CACHED_LINE_COUNT,
  ({ lineCount }) => lineCount,
);

function countFileDiffLines({ gitHeaders, hunks }: FileDiff): number {
  return hunks.reduce((sum, { lines }) => sum + lines.length, gitHeaders.length);
}

async function readExpectedOutputDiffs(
  { recipe }: SeriesRunState,
  { target, source }: TargetRunState,
): Promise<FileDiffView[]> {
  const { edited, extended } = classifyExpectedOutputChanges(recipe?.expected ?? [], getTargetFiles(target));
  const paths = [...edited, ...extended];
  if (!target || !source || paths.length === 0) return [];
  const gitDir = getMirrorDirectory(target.projectId);
  if (!(await hasCommit(gitDir, source.head.commit))) return [];
  const referenceCommit = getSourceAfterPatches(target, target.prerequisitePatchCount).head.commit;
  const cacheKey = hashJson(gitDir, referenceCommit, source.head.commit, paths);
  const { views } = await getCachedExpectedOutputDiffs(cacheKey, async () => {
    const files = await readGitDiff(gitDir, referenceCommit, source.head.commit, { detectRenames: false });
    return {
      views: toFileViews(paths.flatMap((path) => files.filter((file) => getFileDiffPath(file) === path))),
      lineCount: files.reduce((sum, file) => sum + countFileDiffLines(file), 0),
    };
  });
  return views;
}

/** Loads the output of each failing test, and the runs that produced the results. */
export async function loadTestDetailsView(
  runState: SeriesRunState,
  targetState: TargetRunState,
): Promise<TestDetailsView> {
  const suites = getSuiteRunStates(runState, targetState);
  const tests = suites.flatMap(({ comparison }) => [...(comparison?.tests ?? [])]);
  return {
    rejects: targetState.target?.rejects ?? null,
    crashes: suites.flatMap(({ job, comparison }) =>
      comparison?.crash ? [{ suite: job.suiteName, report: comparison.crash }] : [],
    ),
    failures: tests
      .filter(([name, { status }]) => !isCrashTest(name) && (status === "failed" || status === "died"))
      .map(([name, { detail = "" }]) => ({ name, detail })),
    expectedOutput: await readExpectedOutputDiffs(runState, targetState),
    runs: suites.flatMap(({ runs }) => runs).map(({ id, job, state }) => ({ id, title: formatJobTitle(job), state })),
  };
}
