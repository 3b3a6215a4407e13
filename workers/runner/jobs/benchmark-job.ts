import { listScenarios } from "@/lib/definitions/scenarios";
import { isLayoutSensitive } from "@/lib/presentation/benchmarks";
import type { BenchmarkJob } from "@/lib/runner-protocol/jobs";
import type { ArmObservation, BenchmarkCell, BenchmarkResult } from "@/lib/runner-protocol/reports";
import { computeAnalysisSchedule, MAX_ROUNDS } from "@/lib/statistics/schedule";
import { hashJson } from "@/lib/util/hash";
import { formatShortSha } from "@/lib/util/text";
import { BenchmarkSampler } from "../benchmark/benchmark-sampler";
import { runRounds, type Sample, type SampleSubject } from "../benchmark/rounds";
import type { JobContext } from "../job-context";
import { withMachineLock } from "../locks";

async function prepareCells({ benchmark, pairs }: BenchmarkJob, sampler: BenchmarkSampler): Promise<BenchmarkCell[]> {
  const cells: BenchmarkCell[] = [];
  for (const scenario of listScenarios(benchmark)) {
    for (const { head, against: baseline, isMinor } of pairs) {
      const against = await sampler.prepareBaselineArm(baseline, scenario);
      const { isRefused, ...arm } = await sampler.prepareArm(head, scenario);
      for (const metric of benchmark.metrics)
        cells.push({ arm, against, isMinor, params: scenario.params, metric, samples: [], done: false, error: null });
    }
  }
  return cells;
}

function recordObservation(observations: ArmObservation[], subject: SampleSubject, { rows, plan }: Sample): void {
  if (!rows && !plan) return;
  const observation = observations.find(
    ({ rows, plan, ...observedSubject }) => hashJson(observedSubject) === hashJson(subject),
  );
  if (!observation) observations.push({ ...subject, rows: rows ? [rows] : [], plan: plan ?? null });
  else if (rows && observation.rows.length === 1 && observation.rows[0]?.digest !== rows.digest)
    observation.rows.push(rows);
}

function formatSubject({ tree, variant, params }: SampleSubject): string {
  return [`tree ${formatShortSha(tree)}`, variant, JSON.stringify(params)].filter(Boolean).join(" ");
}

export async function runBenchmarkJob(context: JobContext, job: BenchmarkJob): Promise<BenchmarkResult> {
  const { progress, signal } = context;
  const { benchmark, profile } = job;
  const sampler = await BenchmarkSampler.create(context, job, job.base);
  const cells = await prepareCells(job, sampler);
  // This includes the `value` metric, which may be a duration.
  const needsRelink = benchmark.metrics.some(isLayoutSensitive);
  const result: BenchmarkResult = {
    kind: "benchmark",
    machine: sampler.machine,
    relinked: needsRelink && profile.relink !== undefined,
    schedule: computeAnalysisSchedule(cells.length),
    cells,
    observations: [],
    spent: { samples: 0, seconds: 0, usefulSeconds: 0 },
  };
  const warmedUpSubjectKeys = new Set<string>();

  async function takeTimedSample(subject: SampleSubject): Promise<Sample> {
    const startTime = performance.now();
    const shouldCapturePlans = cells.some(({ metric, done }) => metric === "buffers" && !done);
    const sample = await sampler.takeSample(subject, { shouldRelink: result.relinked, shouldCapturePlans });
    result.spent.samples++;
    result.spent.seconds += (performance.now() - startTime) / 1000;
    result.spent.usefulSeconds += sample.timestamps.end - sample.timestamps.warmUp || 0;
    return sample;
  }

  let reportedCellCount = 0;
  await runRounds(cells, {
    benchmark,
    schedule: result.schedule,
    async takeSample(subject) {
      if (!sampler.driver.hasOwnWarmUp && benchmark.cache === "warm" && !warmedUpSubjectKeys.has(hashJson(subject)))
        await takeTimedSample(subject);
      warmedUpSubjectKeys.add(hashJson(subject));
      const sample = await takeTimedSample(subject);
      recordObservation(result.observations, subject, sample);
      progress.log(`  ${formatSubject(subject)}: ${JSON.stringify(sample.metricValues)}\n`);
      return sample.metricValues;
    },
    runExclusively(round, roundNumber) {
      progress.setActivity(`round ${roundNumber} of at most ${MAX_ROUNDS}`);
      progress.log(`Round ${roundNumber}\n`);
      return withMachineLock("exclusive", signal, round);
    },
    onRoundEnd() {
      const doneCellCount = cells.filter((cell) => cell.done).length;
      if (doneCellCount > reportedCellCount) progress.setPartialResult(structuredClone(result));
      reportedCellCount = doneCellCount;
    },
  });
  return result;
}
