import type { BenchmarkComparison, CellDetails } from "../../api/schemas/performance";
import { type Benchmark, getMetricProperties, resolvePgbenchOptions } from "../../definitions/benchmark";
import { resolveVariant } from "../../definitions/scenarios";
import type { Arm, ArmObservation, BenchmarkCell, BenchmarkResult } from "../../runner-protocol/reports";
import { computeVerdict } from "../../statistics/verdict";
import { hashJson } from "../../util/hash";
import { formatCount } from "../../util/text";

export function createErrorComparison(message: string): BenchmarkComparison {
  const emptyStatistics = { base: null, value: null, gain: null, low: null, high: null, resolution: null };
  return {
    ...emptyStatistics,
    verdict: "error",
    rounds: 0,
    message,
    rowsDiffer: false,
    againstVariant: null,
    cell: null,
  };
}

const observationIndexCache = new WeakMap<ArmObservation[], Map<string, ArmObservation>>();

function findObservation(
  { observations }: BenchmarkResult,
  arm: Arm,
  { params }: BenchmarkCell,
): ArmObservation | undefined {
  if (observations.length === 0) return undefined;
  const observationsByKey =
    observationIndexCache.get(observations) ??
    new Map(
      observations.map((observation) => [
        hashJson(observation.tree, observation.variant, observation.params),
        observation,
      ]),
    );
  observationIndexCache.set(observations, observationsByKey);
  return observationsByKey.get(hashJson(arm.tree, arm.variant, params));
}

/** Ignores queries whose rows also vary between rounds on the baseline arm, such as those that read a clock. */
function hasDifferentRows(result: BenchmarkResult, cell: BenchmarkCell): boolean {
  const [expectedRows, otherExpectedRows] = findObservation(result, cell.against, cell)?.rows ?? [];
  const actualRows = findObservation(result, cell.arm, cell)?.rows ?? [];
  return (
    expectedRows !== undefined && !otherExpectedRows && actualRows.some(({ digest }) => digest !== expectedRows.digest)
  );
}

/** Verdicts are computed from the stored samples. */
export function computeCellComparison(
  benchmark: Benchmark,
  result: BenchmarkResult,
  cell: BenchmarkCell,
): BenchmarkComparison {
  const cellFields = { cell: result.cells.indexOf(cell) + 1, againstVariant: cell.against.variant };
  if (cell.error !== null || cell.samples.length === 0)
    return { ...createErrorComparison(cell.error ?? "No sample was taken."), ...cellFields };
  const { metric, params } = cell;
  // If sampling timed out between two interim analyses, drop the later rounds: their interval could contradict the
  // verdict.
  const samples = cell.samples.slice(
    0,
    result.schedule.looks.findLast((look) => look <= cell.samples.length),
  );
  const statistics = computeVerdict(samples, { schedule: result.schedule, ...getMetricProperties(benchmark, metric) });
  const { clients } = resolvePgbenchOptions(benchmark, params);
  const { cores } = result.machine;
  const hidesContention = statistics.verdict === "same" && clients > cores;
  return {
    ...statistics,
    ...cellFields,
    verdict: hidesContention ? "inconclusive" : statistics.verdict,
    message: hidesContention ? `${formatCount(cores, "core")} cannot show contention among ${clients} clients.` : null,
    rounds: samples.length,
    rowsDiffer: hasDifferentRows(result, cell),
  };
}

export function getCellDetails(benchmark: Benchmark, result: BenchmarkResult, cell: BenchmarkCell): CellDetails {
  const { settings, env } = resolveVariant(benchmark, { params: cell.params, variant: cell.arm.variant });
  const getArmDetails = (arm: Arm): CellDetails["own"] => {
    const observation = findObservation(result, arm, cell);
    return observation ? { rows: observation.rows, plan: observation.plan } : null;
  };
  const { cache, repeat } = benchmark;
  const method = { settings, env, cache, repeat, confidence: 1 - result.schedule.alpha };
  return { ...method, samples: cell.samples, own: getArmDetails(cell.arm), against: getArmDetails(cell.against) };
}
