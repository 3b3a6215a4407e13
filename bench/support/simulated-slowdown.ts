import { computeAnalysisSchedule } from "../../lib/statistics/schedule.ts";
import { computeVerdict, type SamplePair } from "../../lib/statistics/verdict.ts";

export const MAX_DETECTION_ROUNDS = 15;
const SIMULATED_NOISE_LEVEL = 0.03;
const SLOWDOWN_FACTOR = 1.05;

export function computeLogStandardDeviation(times: readonly number[]): number {
  const logs = times.map(Math.log);
  const mean = logs.reduce((sum, log) => sum + log) / logs.length;
  return Math.sqrt(logs.reduce((sum, log) => sum + (log - mean) ** 2, 0) / (logs.length - 1));
}

/** Scales the measured noise of two equivalent builds to 3%, preserving drift and tails, and slows one arm by 5%. */
export function isSimulatedSlowdownDetected(samples: readonly SamplePair[]): boolean {
  const exponent =
    SIMULATED_NOISE_LEVEL / computeLogStandardDeviation(samples.flatMap(({ value, against }) => [value, against]));
  const slowedSamples = samples.map(({ value, against }) => ({
    value: SLOWDOWN_FACTOR * value ** exponent,
    against: against ** exponent,
  }));
  const verdictOptions = { schedule: computeAnalysisSchedule(1), better: "lower", isCount: false } as const;
  const looks = verdictOptions.schedule.looks.filter((look) => look <= MAX_DETECTION_ROUNDS);
  return looks.some((look) => computeVerdict(slowedSamples.slice(0, look), verdictOptions).verdict === "worse");
}
