import type { BenchmarkComparison, BenchmarkResultView, Measure } from "../../api/schemas/performance";
import type { Benchmark, Metric } from "../../definitions/benchmark";
import { listScenarios } from "../../definitions/scenarios";
import type { BenchmarkJob } from "../../runner-protocol/jobs";
import type { Run } from "../../runs/runs";
import { hashJson } from "../../util/hash";
import { findRunForJob, type SeriesRunState, type TrialRunState } from "../run-state";
import { computeCellComparison, createErrorComparison } from "./cell-comparison";
import {
  findBenchmarkProfileForBase,
  findHeadOnBase,
  findRunForSource,
  findVersionBenchmarkRuns,
  getBuiltSource,
  planTrialBenchmarkJobs,
  type RevisionPair,
} from "./jobs";
import { markLostGains } from "./lost-gains";

const METRIC_UNITS: Record<Metric, string> = {
  time: "ms",
  buffers: "buffers",
  tps: "tps",
  latency: "ms",
  "peak-memory": "KiB",
  value: "",
};

export function listBenchmarkMeasures(benchmark: Benchmark): Measure[] {
  return listScenarios(benchmark).flatMap((scenario) =>
    benchmark.metrics.map((metric) => ({ name: benchmark.name, ...scenario, metric, unit: METRIC_UNITS[metric] })),
  );
}

function createComparisonLookup(
  run: Run<BenchmarkJob>,
  pair: RevisionPair | undefined,
): (measure: Measure) => BenchmarkComparison | null {
  const { result, job } = run;
  const pairCells = result?.cells.filter(
    ({ done, arm, against }) => done && arm.tree === pair?.head.tree && against.tree === pair.against.tree,
  );
  const cellsByMeasure = new Map(
    pairCells?.map((cell) => [hashJson(cell.params, cell.arm.variant, cell.metric), cell]),
  );
  return ({ params, variant, metric }) => {
    const cell = cellsByMeasure.get(hashJson(params, variant, metric));
    return cell && result ? computeCellComparison(job.benchmark, result, cell) : null;
  };
}

const EMPTY_RESULT_FIELDS = {
  sincePrevious: null,
  losesGainOf: null,
  machine: null,
  baseCommit: null,
  relinked: false,
  run: null,
};

/** Returns the results of one `pair` of a run, omitting measures that are still undecided. */
export function computePairBenchmarkViews(
  benchmark: Benchmark,
  run: Run<BenchmarkJob> | undefined,
  pair?: RevisionPair,
  previousPair?: RevisionPair,
): BenchmarkResultView[] {
  if (!run) return [];
  const { id, result, error, job } = run;
  const runFields = {
    machine: result?.machine ?? null,
    baseCommit: job.base.commit,
    relinked: !!result?.relinked,
    run: id,
  };
  const findComparison = createComparisonLookup(run, pair);
  const findComparisonSincePrevious = createComparisonLookup(run, previousPair);
  return listBenchmarkMeasures(benchmark).flatMap((measure) => {
    const comparison = findComparison(measure) ?? (error ? createErrorComparison(error) : null);
    return comparison
      ? [
          {
            ...measure,
            ...comparison,
            ...EMPTY_RESULT_FIELDS,
            ...runFields,
            sincePrevious: findComparisonSincePrevious(measure),
          },
        ]
      : [];
  });
}

/** Returns the benchmark results of each version, in the order of `runState.versions`. */
export function computeVersionBenchmarkViews(runState: SeriesRunState): BenchmarkResultView[][] {
  const benchmarkRuns = runState.benchmarks.map((benchmark) => ({
    benchmark,
    runs: findVersionBenchmarkRuns(runState, benchmark),
  }));
  const builtVersions =
    benchmarkRuns.length > 0 ? runState.versions.filter((targetState) => getBuiltSource(runState, targetState)) : [];
  const resultsByVersion = runState.versions.map((targetState) =>
    benchmarkRuns.flatMap(({ benchmark, runs }) => {
      const { source } = targetState;
      if (!source || !builtVersions.includes(targetState)) return [];
      if (!findBenchmarkProfileForBase(runState, source.base, benchmark)) {
        const errorComparison = createErrorComparison(`The recipe has no [build.${benchmark.profile}] table.`);
        return listBenchmarkMeasures(benchmark).map((measure) => ({
          ...measure,
          ...errorComparison,
          ...EMPTY_RESULT_FIELDS,
        }));
      }
      const run = findRunForSource(runs, source);
      const [pair, previousPair] = run?.job.pairs.filter(({ head }) => head.tree === source.head.tree) ?? [];
      // A late mail or a resend of the same code may have changed which version precedes this one.
      const previousVersion = builtVersions[builtVersions.indexOf(targetState) - 1];
      const isPreviousPairCurrent =
        previousVersion && findHeadOnBase(runState, previousVersion, source.base)?.tree === previousPair?.against.tree;
      return computePairBenchmarkViews(benchmark, run, pair, isPreviousPairCurrent ? previousPair : undefined);
    }),
  );
  return markLostGains(resultsByVersion);
}

export function computeTrialBenchmarkViews(
  runState: SeriesRunState,
  targetState: TrialRunState,
): BenchmarkResultView[] {
  return planTrialBenchmarkJobs(runState, targetState).flatMap((job) =>
    computePairBenchmarkViews(job.benchmark, findRunForJob(runState, job), job.pairs[0]),
  );
}
