import { randomInt } from "node:crypto";
import { LIMITS } from "@/lib/config/limits";
import { type Benchmark, getExtraSamplingSeconds, getMetricProperties, type Metric } from "@/lib/definitions/benchmark";
import type { BenchmarkParams } from "@/lib/definitions/scenarios";
import type { Arm, ArmObservation, BenchmarkCell } from "@/lib/runner-protocol/reports";
import { type AnalysisSchedule, MAX_ROUNDS } from "@/lib/statistics/schedule";
import { computeVerdict } from "@/lib/statistics/verdict";
import { hashJson } from "@/lib/util/hash";

/** The subject of a sample: one arm with one parameter set. */
export interface SampleSubject extends Arm {
  params: BenchmarkParams;
}

type MetricValues = Partial<Record<Metric, number>>;

export interface Sample {
  metricValues: MetricValues;
  rows?: ArmObservation["rows"][number];
  plan?: string;
  transactionsPerSecond?: number;
  /** The start of the warm-up, and the start and end of the runs, in seconds since the Unix epoch. */
  timestamps: { warmUp: number; start: number; end: number };
}

/** A failure caused by the benchmark or the code. It affects only one subject. */
export class SampleFailedError extends Error {}

interface RoundOptions {
  benchmark: Benchmark;
  schedule: AnalysisSchedule;
  takeSample(subject: SampleSubject): Promise<MetricValues>;
  /** Runs a round under the exclusive machine lock. */
  runExclusively(round: () => Promise<void>, roundNumber: number): Promise<void>;
  onRoundEnd(): void;
}

function shuffleItems<T>(items: Iterable<T>): T[] {
  const result: T[] = [];
  for (const item of items) result.splice(randomInt(result.length + 1), 0, item);
  return result;
}

function getCellSubjects({ arm, against, params }: BenchmarkCell): [SampleSubject, SampleSubject] {
  return [
    { ...arm, params },
    { ...against, params },
  ];
}

function recordCellSample(
  cell: BenchmarkCell,
  resultsBySubject: ReadonlyMap<string, MetricValues | SampleFailedError>,
  options: RoundOptions,
): void {
  const [armResult, baselineResult] = getCellSubjects(cell).map((subject) => resultsBySubject.get(hashJson(subject)));
  if (baselineResult instanceof SampleFailedError) cell.error = `On the baseline arm: ${baselineResult.message}`;
  else if (armResult instanceof SampleFailedError) cell.error = armResult.message;
  const [value, against] = [armResult, baselineResult].map((sample) =>
    sample instanceof Error ? undefined : sample?.[cell.metric],
  );
  if (value === undefined || against === undefined) {
    cell.done = true;
    return;
  }
  cell.samples.push({ value, against });
  const { schedule, benchmark } = options;
  cell.done =
    computeVerdict(cell.samples, { schedule, ...getMetricProperties(benchmark, cell.metric) }).verdict !==
    "inconclusive";
}

function createRoundTooSlowError(roundSeconds: number, roundCount: number): Error {
  const cause = `A round takes ${Math.round(roundSeconds / 60)} minutes, so the first ${roundCount} would take over ${LIMITS.benchmarkSecondsToFirstLook / 3600} hours.`;
  return new Error(`${cause} Use fewer parameter combinations, or shorten the run.`);
}

/** Adds samples to the cells, in shuffled rounds, until each has a verdict or reaches the round or time limit. */
export async function runRounds(cells: readonly BenchmarkCell[], options: RoundOptions): Promise<void> {
  const [firstAnalysisRound = 0] = options.schedule.looks;
  let remainingSeconds = getExtraSamplingSeconds(options.benchmark);

  for (let round = 1; round <= MAX_ROUNDS && (round <= firstAnalysisRound || remainingSeconds > 0); round++) {
    const pendingCells = cells.filter((cell) => !cell.done);
    const activeCells = pendingCells.filter((cell) => !cell.isMinor || round <= firstAnalysisRound);
    if (activeCells.length === 0) break;
    const subjects = new Map(activeCells.flatMap(getCellSubjects).map((subject) => [hashJson(subject), subject]));

    const resultsBySubject = new Map<string, MetricValues | SampleFailedError>();
    let roundSeconds = 0;
    await options.runExclusively(async () => {
      const startTime = performance.now();
      for (const [key, subject] of shuffleItems(subjects)) {
        try {
          resultsBySubject.set(key, await options.takeSample(subject));
        } catch (error) {
          if (!(error instanceof SampleFailedError)) throw error;
          resultsBySubject.set(key, error);
        }
      }
      roundSeconds = (performance.now() - startTime) / 1000;
    }, round);
    if (round > firstAnalysisRound) remainingSeconds -= roundSeconds;

    for (const cell of pendingCells) recordCellSample(cell, resultsBySubject, options);
    options.onRoundEnd();
    // Checked after round 2, since round 1 includes setup, and a count metric has its verdict after two rounds.
    const isTooSlow = round === 2 && roundSeconds * firstAnalysisRound > LIMITS.benchmarkSecondsToFirstLook;
    if (isTooSlow && pendingCells.some((cell) => !cell.done))
      throw createRoundTooSlowError(roundSeconds, firstAnalysisRound);
  }
  for (const cell of cells) cell.done = true;
}
