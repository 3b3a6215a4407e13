import { randomUUID } from "node:crypto";
import { type Caller, createNotFoundOrDeniedError, getReadableProjectFilter } from "../accounts/roles";
import { getDb, type Transaction } from "../db/client";
import { publishEvent } from "../db/events";
import type { Run as RunRow } from "../db/generated/client";
import { getQueue, type RunJobPayload, toPgBossTransactionOptions } from "../queue/job-queue";
import { getRequiredMeasurementTools, type Job } from "../runner-protocol/jobs";
import type { RunResult } from "../runner-protocol/reports";
import { getJobKey } from "./job-key";
import { getRequiredRunnerName } from "./jobs";

export type Run<Kind extends Job = Job> = Omit<RunRow, "job" | "result"> & { job: Kind } & {
  /** For a running benchmark, the cells that are decided so far. */
  result: Extract<RunResult, { kind: Kind["kind"] }> | null;
};

/** Jobs of this priority or less wait until there is no other work of any kind. */
export const IDLE_PRIORITY = -1_000_000;

export interface RequiredJob {
  job: Job;
  priority: number;
}

/** The cast is unchecked: the JSON columns hold only values that match the runner protocol's schemas. */
export function toTypedRun(row: RunRow): Run {
  return row as Run;
}

export function isRunFinished(run: Pick<Run, "state"> | undefined): boolean {
  return run?.state === "done" || run?.state === "error";
}

export function getRunDurationSeconds({ leasedAt, finishedAt }: Run): number | null {
  return leasedAt && finishedAt && (Number(finishedAt) - Number(leasedAt)) / 1000;
}

/** Jobs that require the same tools form a queue group, which a runner without those tools skips. */
export function getQueueGroupForTools(needs: readonly string[]): string {
  return ["needs", ...needs].join(" ");
}

export function getQueueGroupForRunner(name: string): string {
  return `runner ${name}`;
}

export async function enqueueRun(tx: Transaction, { id, job, priority, needs, queueJobId }: Run): Promise<void> {
  const runner = getRequiredRunnerName(job);
  const options = {
    id: queueJobId,
    priority,
    group: { id: runner ? getQueueGroupForRunner(runner) : getQueueGroupForTools(needs) },
    ...toPgBossTransactionOptions(tx),
  };
  await (await getQueue()).send(job.kind, { runId: id } satisfies RunJobPayload, options);
  await publishEvent(tx, "work", "runners");
}

async function updateRunPriority(tx: Transaction, id: number, priority: number): Promise<void> {
  const { job, queueJobId } = toTypedRun(await tx.run.update({ where: { id }, data: { priority } }));
  await (await getQueue()).update(job.kind, undefined, { id: queueJobId, priority, ...toPgBossTransactionOptions(tx) });
}

/** Creates and enqueues a run for each job that has none in the project. Returns the run IDs of all `requiredJobs`. */
export async function ensureRuns(
  tx: Transaction,
  { id: seriesId, projectId }: { id: number; projectId: number },
  requiredJobs: readonly RequiredJob[],
): Promise<number[]> {
  const rows = requiredJobs.map(({ job, priority }) => ({
    projectId,
    key: getJobKey(job),
    job,
    priority,
    needs: [...job.profile.needs, ...getRequiredMeasurementTools(job)],
    queueJobId: randomUUID(),
  }));
  const where = { projectId, key: { in: rows.map(({ key }) => key) } };
  const existingRuns = await tx.run.findMany({ where, select: { id: true, key: true, state: true, priority: true } });
  const priorityByKey = new Map(rows.map(({ key, priority }) => [key, priority]));
  for (const { id, key, state, priority: currentPriority } of existingRuns) {
    const priority = priorityByKey.get(key) ?? currentPriority;
    if (state !== "queued" || priority === currentPriority) continue;
    // Never lower the priority of a shared run: another series may require the higher one.
    if (
      priority > currentPriority ||
      !(await tx.seriesRun.findFirst({ where: { runId: id, seriesId: { not: seriesId } } }))
    )
      await updateRunPriority(tx, id, priority);
  }
  const existingKeys = new Set(existingRuns.map(({ key }) => key));
  const missingRows = rows.filter(({ key }) => !existingKeys.has(key));
  const createdRuns = await tx.run.createManyAndReturn({ data: missingRows });
  for (const run of createdRuns) await enqueueRun(tx, toTypedRun(run));
  return [...existingRuns, ...createdRuns].map(({ id }) => id);
}

export async function deleteRuns(tx: Transaction, runs: readonly Run[]): Promise<void> {
  for (const run of runs) await dequeueRun(tx, run);
  await tx.run.deleteMany({ where: { id: { in: runs.map(({ id }) => id) } } });
  await publishEvent(tx, "runners");
}

export type RunWithLog = Run & { log: string; series: { id: number; title: string }[] };

export async function loadRunWithLog(id: number, caller: Caller): Promise<RunWithLog> {
  const storedRun = await getDb().run.findFirst({
    where: { id, project: getReadableProjectFilter(caller) },
    include: {
      log: { orderBy: { sequence: "asc" } },
      seriesRuns: { select: { series: { select: { id: true, title: true } } }, take: 20 },
    },
  });
  if (!storedRun) throw createNotFoundOrDeniedError(caller, `Run ${id} not found.`);
  const { log, seriesRuns, ...row } = storedRun;
  return {
    ...toTypedRun(row),
    log: log.map(({ text }) => text).join(""),
    series: seriesRuns.map(({ series }) => series),
  };
}

/** Removes the run from the queue. A runner that is executing it loses the lease at its next heartbeat. */
export async function dequeueRun(tx: Transaction, { job, queueJobId }: Run): Promise<void> {
  await (await getQueue()).deleteJob(job.kind, queueJobId, toPgBossTransactionOptions(tx));
}
