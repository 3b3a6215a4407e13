import type { DurationEstimate } from "../../api/schemas/performance";
import { LIMITS } from "../../config/limits";
import { type Benchmark, getExtraSamplingSeconds, resolvePgbenchOptions } from "../../definitions/benchmark";
import { listScenarios } from "../../definitions/scenarios";
import { describeDurationEstimate, formatDuration } from "../../presentation/benchmarks";
import { computeAnalysisSchedule, MAX_ROUNDS } from "../../statistics/schedule";

const DEFAULT_SAMPLE_SECONDS = 1;
/** Per-sample time for relinking, starting the server and warming up pgbench. */
const PGBENCH_OVERHEAD_SECONDS = 1.5;
const COUNT_METRIC_ROUNDS = 2;

/** `measuredSeconds` is the duration of one sample in an earlier run, or null if there was none. */
export function estimateBenchmarkDuration(
  benchmark: Benchmark,
  versionCount: number,
  measuredSeconds: number | null,
): DurationEstimate {
  const { kind, metrics, repeat } = benchmark;
  const scenarios = listScenarios(benchmark);
  const totalPgbenchSeconds = scenarios.reduce(
    (sum, { params }) => sum + resolvePgbenchOptions(benchmark, params).seconds * repeat,
    0,
  );
  const knownSampleSeconds =
    kind === "pgbench" ? totalPgbenchSeconds / scenarios.length + PGBENCH_OVERHEAD_SECONDS : measuredSeconds;
  const secondsPerSample = knownSampleSeconds ?? DEFAULT_SAMPLE_SECONDS * repeat;
  const samplesPerRound = scenarios.length * (versionCount + 1);
  const [minRounds = 0] = computeAnalysisSchedule(scenarios.length * metrics.length * (2 * versionCount - 1)).looks;
  const secondsPerRound = samplesPerRound * secondsPerSample;
  const extraRounds = Math.min(MAX_ROUNDS - minRounds, Math.ceil(getExtraSamplingSeconds(benchmark) / secondsPerRound));
  return {
    combinations: scenarios.length,
    samplesPerRound,
    leastSeconds: secondsPerRound * (metrics.every((metric) => metric === "buffers") ? COUNT_METRIC_ROUNDS : minRounds),
    mostSeconds: secondsPerRound * (minRounds + extraRounds),
    secondsPerSample,
    isAssumed: knownSampleSeconds === null,
  };
}

export function getDurationLimitError(estimate: DurationEstimate): string | null {
  const limitSeconds = LIMITS.benchmarkSecondsToFirstLook;
  if (estimate.leastSeconds <= limitSeconds) return null;
  return `The sweep would take over ${formatDuration(limitSeconds)}. It has ${describeDurationEstimate(estimate)} Split it.`;
}
