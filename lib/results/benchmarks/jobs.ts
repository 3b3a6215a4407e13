import { getSourceAfterPatches, getTargetSource } from "../../apply/targets";
import type { Benchmark } from "../../definitions/benchmark";
import type { BuildProfile } from "../../definitions/recipe";
import type { BenchmarkJob, GitRevision, JobSource } from "../../runner-protocol/jobs";
import type { Run } from "../../runs/runs";
import { hashJson } from "../../util/hash";
import { computeBuildView } from "../builds/build-view";
import type { SeriesRunState, TargetRunState, TrialRunState } from "../run-state";

export type RevisionPair = BenchmarkJob["pairs"][number];

export function findBenchmarkProfile(
  { recipe }: Pick<SeriesRunState, "recipe">,
  { profile }: Benchmark,
): BuildProfile | undefined {
  return recipe && Object.hasOwn(recipe.build, profile) ? recipe.build[profile] : undefined;
}

/**
 * Finds the profile that benchmark jobs on `base` use. It comes from the recipe of the last version or trial on that
 * base, which may differ from the project's. Without such a target, it comes from the project's recipe.
 */
export function findBenchmarkProfileForBase(
  runState: SeriesRunState,
  base: GitRevision | undefined,
  benchmark: Benchmark,
): BuildProfile | undefined {
  const targetState =
    base && [...runState.versions, ...runState.trials].findLast(({ source }) => source?.base.tree === base.tree);
  return findBenchmarkProfile(targetState ?? runState, benchmark);
}

/** Creates one job per benchmark. All pairs of a job share its rounds. */
export function createBenchmarkJobs(
  runState: SeriesRunState,
  benchmarks: readonly Benchmark[],
  job: Pick<BenchmarkJob, "purpose" | "base" | "pairs">,
): BenchmarkJob[] {
  return benchmarks.flatMap((benchmark) => {
    const profile = findBenchmarkProfileForBase(runState, job.base, benchmark);
    return profile ? [{ kind: "benchmark", profile, benchmark, ...job }] : [];
  });
}

/** Returns null unless the target's build has passed. */
export function getBuiltSource(runState: SeriesRunState, targetState: TargetRunState): JobSource | null {
  return computeBuildView(runState, targetState).state === "passed" ? targetState.source : null;
}

/** Returns the version's head revision on `base`, or null if it has not been applied there. */
export function findHeadOnBase(
  { rebases }: SeriesRunState,
  { source, target }: TargetRunState,
  base: GitRevision,
): GitRevision | null {
  if (source?.base.tree === base.tree) return source.head;
  const rebase = rebases.find((rebase) => rebase.version.targetKey === target?.key && rebase.base === base.commit);
  return getTargetSource(rebase?.target)?.head ?? null;
}

/** Returns the runs that compare versions for `benchmark`, oldest first. */
export function findVersionBenchmarkRuns(runState: SeriesRunState, benchmark: Benchmark): Run<BenchmarkJob>[] {
  return [...runState.runs.values()].filter(
    (run): run is Run<BenchmarkJob> =>
      run.job.kind === "benchmark" &&
      run.job.purpose === "versions" &&
      hashJson(run.job.benchmark, run.job.profile) ===
        hashJson(benchmark, findBenchmarkProfileForBase(runState, run.job.base, benchmark)),
  );
}

export function findRunForSource(
  runs: readonly Run<BenchmarkJob>[],
  { base, head }: JobSource,
): Run<BenchmarkJob> | undefined {
  return runs.find(({ job }) => job.base.tree === base.tree && job.pairs.some((pair) => pair.head.tree === head.tree));
}

/** Returns the jobs of existing runs, and one new job per base in which the unmeasured versions share rounds. */
export function planVersionBenchmarkJobs(runState: SeriesRunState): BenchmarkJob[] {
  const { versions, rebases, benchmarks } = runState;
  if (benchmarks.length === 0) return [];
  const hasPendingTargets =
    rebases.some(({ target }) => !target) ||
    versions.some((targetState) => computeBuildView(runState, targetState).state === "pending");
  const builtVersions = versions
    .filter((targetState) => getBuiltSource(runState, targetState))
    .map((targetState, index, builtStates) => ({
      source: targetState.source as JobSource,
      previous: builtStates[index - 1],
    }));

  return benchmarks.flatMap((benchmark) => {
    const runs = findVersionBenchmarkRuns(runState, benchmark);
    const jobs = builtVersions.flatMap(({ source }) => findRunForSource(runs, source)?.job ?? []);
    const unmeasuredVersions = hasPendingTargets
      ? []
      : builtVersions.filter(({ source }) => !findRunForSource(runs, source));
    for (const sameBaseVersions of Map.groupBy(unmeasuredVersions, ({ source }) => source.base.tree).values()) {
      const { base } = (sameBaseVersions[0] as (typeof sameBaseVersions)[0]).source;
      const pairs: RevisionPair[] = [];
      for (const { source, previous: previousVersion } of sameBaseVersions) {
        const { head } = source;
        if (pairs.some((pair) => pair.head.tree === head.tree)) continue;
        const against = previousVersion && findHeadOnBase(runState, previousVersion, base);
        pairs.push({ head, against: base, isMinor: false }, ...(against ? [{ head, against, isMinor: true }] : []));
      }
      jobs.push(...createBenchmarkJobs(runState, [benchmark], { purpose: "versions", base, pairs }));
    }
    return jobs;
  });
}

/** A trial whose patches differ from its version's is measured against its base plus any prerequisite patches. */
export function planTrialBenchmarkJobs(runState: SeriesRunState, targetState: TrialRunState): BenchmarkJob[] {
  const { target } = targetState;
  const source = getBuiltSource(runState, targetState);
  if (!source || !target || runState.versions.some((version) => version.target?.key === target.key)) return [];
  const pairs = [
    { head: source.head, against: getSourceAfterPatches(target, target.prerequisitePatchCount).head, isMinor: false },
  ];
  return createBenchmarkJobs(runState, runState.benchmarks, { purpose: "trial", base: source.base, pairs });
}
