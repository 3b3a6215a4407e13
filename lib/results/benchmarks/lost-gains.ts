import type { BenchmarkResultView } from "../../api/schemas/performance";
import { formatMeasureName } from "../../presentation/benchmarks";

/** Gains from different jobs are never divided, so a loss rests on a direct comparison or on the verdicts alone. */
function hasLostGain(
  result: BenchmarkResultView,
  lastGain: BenchmarkResultView,
  previous: BenchmarkResultView | undefined,
): boolean {
  const verdictSincePrevious = result.sincePrevious?.verdict;
  if (result.verdict === "error") return false;
  if (result.verdict === "same" || result.verdict === "worse" || verdictSincePrevious === "worse") return true;
  const isResent = result.run === previous?.run && result.cell === previous?.cell;
  const isRecovered = result.verdict === "better" && Number(result.gain) > Number(lastGain.gain);
  if (
    previous?.losesGainOf &&
    !isRecovered &&
    (isResent || verdictSincePrevious === "same" || verdictSincePrevious === "inconclusive")
  )
    return true;
  const isComparable = result.verdict === "inconclusive" || result.run === lastGain.run;
  return isComparable && (result.high ?? Number.POSITIVE_INFINITY) < (lastGain.low ?? 0);
}

/** Sets `losesGainOf` on each result that has lost an earlier version's gain. `versions` are oldest first. */
export function markLostGains(versions: readonly BenchmarkResultView[][]): BenchmarkResultView[][] {
  const history = new Map<
    string,
    { previous: BenchmarkResultView; lastGain?: { result: BenchmarkResultView; version: number } }
  >();
  return versions.map((results, index) =>
    results.map((unmarkedResult) => {
      const { previous, lastGain } = history.get(formatMeasureName(unmarkedResult)) ?? {};
      const losesGainOf = lastGain && hasLostGain(unmarkedResult, lastGain.result, previous) ? lastGain.version : null;
      const result = { ...unmarkedResult, losesGainOf };
      const hasGain = result.verdict === "better" && !losesGainOf;
      if (result.verdict !== "error")
        history.set(formatMeasureName(result), {
          previous: result,
          lastGain: hasGain ? { result, version: index + 1 } : lastGain,
        });
      return result;
    }),
  );
}
