import type { AnalysisSchedule } from "./schedule";
import { computeMedian, estimateShift } from "./signed-rank";

const EQUIVALENCE_MARGIN = 0.02;

export type Verdict = "better" | "worse" | "same" | "inconclusive";

export interface SamplePair {
  value: number;
  against: number;
}

export interface VerdictOptions {
  schedule: AnalysisSchedule;
  better: "lower" | "higher";
  isCount: boolean;
}

export interface VerdictResult {
  verdict: Verdict;
  base: number;
  value: number;
  /** Above 1 is better. Null if a sample is zero or negative, so that there is no ratio. */
  gain: number | null;
  low: number | null;
  high: number | null;
  /** For `inconclusive`: the approximate minimum detectable effect, as a fraction. */
  resolution: number | null;
}

function hasIdenticalSamples([first, ...rest]: readonly SamplePair[]): boolean {
  return rest.length > 0 && rest.every(({ value, against }) => value === first?.value && against === first.against);
}

function classifyInterval(low: number, high: number, hasRatio: boolean): Verdict {
  const [sameLow, sameHigh] = hasRatio ? [Math.log(1 - EQUIVALENCE_MARGIN), Math.log(1 + EQUIVALENCE_MARGIN)] : [0, 0];
  if (low >= sameLow && high <= sameHigh) return "same";
  if (low > 0) return "better";
  return high < 0 ? "worse" : "inconclusive";
}

/**
 * Computes a cell's verdict from its samples so far. Between interim analyses it is `inconclusive`,
 * except for a count whose samples are identical.
 */
export function computeVerdict(
  pairs: readonly SamplePair[],
  { schedule, better, isCount }: VerdictOptions,
): VerdictResult {
  const hasRatio = pairs.every(({ value, against }) => value > 0 && against > 0);
  const sign = better === "lower" ? 1 : -1;
  const improvements = pairs.map(
    ({ value, against }) => sign * (hasRatio ? Math.log(against / value) : against - value),
  );
  const { estimate, interval } = estimateShift(improvements, schedule.alpha);

  let verdict: Verdict = "inconclusive";
  if (isCount && hasIdenticalSamples(pairs)) verdict = classifyInterval(estimate, estimate, hasRatio);
  else if (interval && schedule.looks.includes(pairs.length))
    verdict = classifyInterval(interval.low, interval.high, hasRatio);

  const logRatioInterval = hasRatio ? interval : null;
  return {
    verdict,
    base: computeMedian(pairs.map((pair) => pair.against)),
    value: computeMedian(pairs.map((pair) => pair.value)),
    gain: hasRatio ? Math.exp(estimate) : null,
    low: logRatioInterval && Math.exp(logRatioInterval.low),
    high: logRatioInterval && Math.exp(logRatioInterval.high),
    resolution:
      logRatioInterval && verdict === "inconclusive"
        ? Math.expm1((logRatioInterval.high - logRatioInterval.low) / 2)
        : null,
  };
}
