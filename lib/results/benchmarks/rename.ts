// Runs, claims, concerns and studies refer to a benchmark by name, so they are renamed with it.
import { randomUUID } from "node:crypto";
import type { StudySpec } from "../../apply/studies";
import type { Transaction } from "../../db/client";
import { Prisma } from "../../db/generated/client";
import { parseBenchmark } from "../../definitions/benchmark";
import { formatMeasureName } from "../../presentation/benchmarks";
import { getJobKey } from "../../runs/job-key";
import { getEffectiveRun } from "../../runs/rerun";
import { isRunFinished, type Run, toTypedRun } from "../../runs/runs";
import { listBenchmarkMeasures } from "./benchmark-views";

interface BenchmarkRename {
  projectId: number;
  /** The series in which `previous.name` refers to this benchmark. */
  seriesIds: number[];
  previous: { name: string; source: string };
  name: string;
}

/** Returns the id of a run with the result of `run` for `job`, or null if the planner must queue one. */
async function storeRenamedRun(tx: Transaction, run: Run, job: Run["job"], isShared: boolean): Promise<number | null> {
  const { projectId } = run;
  const key = getJobKey(job);
  const select = { id: true } as const;
  const existingRun = await tx.run.findUnique({ where: { projectId_key: { projectId, key } }, select });
  if (existingRun) return existingRun.id;
  if (!isShared) return (await tx.run.update({ where: { id: run.id }, data: { job, key }, select })).id;
  const { id, previousOutcome, result, ...columns } = getEffectiveRun(run);
  if (!isRunFinished(columns)) return null;
  const log = { createMany: { data: await tx.logChunk.findMany({ where: { runId: id }, omit: { runId: true } }) } };
  const overrides = { job, key, leaseId: null, activity: null, queueJobId: randomUUID() };
  return (await tx.run.create({ data: { ...columns, ...overrides, result: result ?? Prisma.DbNull, log }, select })).id;
}

/** A run that another series shares is copied, since the benchmark keeps its name there. */
async function renameBenchmarkInRuns(
  tx: Transaction,
  { projectId, seriesIds, previous, name }: BenchmarkRename,
): Promise<void> {
  const rows = await tx.run.findMany({
    where: {
      projectId,
      job: { path: ["benchmark", "name"], equals: previous.name },
      seriesRuns: { some: { seriesId: { in: seriesIds } } },
    },
    include: { seriesRuns: true },
    orderBy: { id: "asc" },
  });
  for (const { seriesRuns, ...row } of rows) {
    const run = toTypedRun(row);
    if (!("benchmark" in run.job)) continue;
    const affectedSeriesIds = seriesRuns.map(({ seriesId }) => seriesId).filter((id) => seriesIds.includes(id));
    const job = { ...run.job, benchmark: { ...run.job.benchmark, name } };
    const runId = await storeRenamedRun(tx, run, job, affectedSeriesIds.length < seriesRuns.length);
    if (runId !== null)
      await tx.seriesRun.createMany({
        data: affectedSeriesIds.map((seriesId) => ({ seriesId, runId })),
        skipDuplicates: true,
      });
  }
}

/** The caller must hold the project's `runs` lock. */
export async function renameBenchmarkReferences(tx: Transaction, rename: BenchmarkRename): Promise<void> {
  const { seriesIds, previous, name } = rename;
  if (previous.name === name) return;
  await renameBenchmarkInRuns(tx, rename);
  const mail = { seriesId: { in: seriesIds } };
  for (const measure of listBenchmarkMeasures(parseBenchmark(previous.source))) {
    const update = {
      where: { mail, measure: formatMeasureName(measure) },
      data: { measure: formatMeasureName({ ...measure, name }) },
    };
    await tx.claim.updateMany(update);
    await tx.concern.updateMany(update);
  }
  const studies = await tx.study.findMany({
    where: { mail, question: { path: ["benchmark"], equals: previous.name } },
  });
  for (const { id, question } of studies)
    await tx.study.update({ where: { id }, data: { question: { ...(question as StudySpec), benchmark: name } } });
}
