import { randomUUID } from "node:crypto";
import { acquireAdvisoryLock, getDb, type Transaction } from "../db/client";
import { invalidateSeriesSummaries, publishEvent } from "../db/events";
import { Prisma } from "../db/generated/client";
import { enqueuePlanJobs } from "../queue/job-queue";
import type { RunResult } from "../runner-protocol/reports";
import { AppError } from "../util/app-error";
import { getPreviousOutcome, getRerunRejectionReason, serializeOutcome } from "./rerun";
import { dequeueRun, enqueueRun, isRunFinished, type Run, toTypedRun } from "./runs";

export const UNSTARTED_RUN_COLUMNS = {
  result: Prisma.DbNull,
  error: null,
  activity: null,
  leaseId: null,
  leasedAt: null,
  finishedAt: null,
  runner: null,
};

export async function loadSeriesIdsForRun(tx: Transaction, runId: number): Promise<number[]> {
  return (await tx.seriesRun.findMany({ where: { runId } })).map(({ seriesId }) => seriesId);
}

export async function publishRunEvents(tx: Transaction, id: number): Promise<void> {
  await publishEvent(
    tx,
    "runners",
    `run:${id}`,
    ...(await loadSeriesIdsForRun(tx, id)).map((seriesId) => `series:${seriesId}` as const),
  );
}

type FinalRunState = { state: "done"; result: RunResult } | { state: "error"; error: string; leaseId?: null };

/** Returns the columns that restore a rerun's previous outcome, or null if `finalState` replaces that outcome. */
function getRestoredColumns(run: Run, finalState: FinalRunState): Prisma.RunUpdateInput | null {
  const previous = getPreviousOutcome(run);
  const rerunError = previous && getRerunRejectionReason(previous, { ...run, ...finalState });
  if (!previous || rerunError === null) return null;
  const { log, result, ...columns } = previous;
  const chunks = { deleteMany: {}, create: { sequence: 0, text: log } };
  return { ...columns, result: result ?? Prisma.DbNull, rerunError, leaseId: null, log: chunks };
}

export async function finishRun(tx: Transaction, id: number, finalState: FinalRunState): Promise<void> {
  const run = toTypedRun(await tx.run.findUniqueOrThrow({ where: { id } }));
  const data = getRestoredColumns(run, finalState) ?? { ...finalState, finishedAt: new Date() };
  await tx.run.update({
    where: { id },
    data: { ...data, activity: null, previousOutcome: Prisma.DbNull },
    select: { id: true },
  });
  await publishEvent(tx, "runners", `run:${id}`);
  await enqueuePlanJobs(tx, await loadSeriesIdsForRun(tx, id));
}

export async function requeueRun(tx: Transaction, run: Run): Promise<void> {
  await dequeueRun(tx, run);
  const data = { ...UNSTARTED_RUN_COLUMNS, state: "queued", queuedAt: new Date(), queueJobId: randomUUID() } as const;
  await enqueueRun(tx, toTypedRun(await tx.run.update({ where: { id: run.id }, data })));
  await tx.logChunk.deleteMany({ where: { runId: run.id } });
  await publishRunEvents(tx, run.id);
  await invalidateSeriesSummaries(tx, await loadSeriesIdsForRun(tx, run.id));
}

/** Requeues a finished run. Its existing result remains in effect until a new one replaces it. */
export async function startRerun(tx: Transaction, run: Run): Promise<void> {
  const chunks = await tx.logChunk.findMany({ where: { runId: run.id }, orderBy: { sequence: "asc" } });
  const previousOutcome = run.result ? serializeOutcome(run, chunks.map(({ text }) => text).join("")) : Prisma.DbNull;
  await tx.run.update({ where: { id: run.id }, data: { previousOutcome, rerunError: null }, select: { id: true } });
  await requeueRun(tx, run);
}

/** Calls `callback` under the project's `runs` lock. Does nothing if the run has been deleted. */
export async function withLockedRun(
  id: number,
  callback: (tx: Transaction, run: Run) => Promise<unknown>,
): Promise<void> {
  await getDb().$transaction(async (tx) => {
    const runProject = await tx.run.findUnique({ where: { id }, select: { projectId: true } });
    if (runProject) await acquireAdvisoryLock(tx, "runs", runProject.projectId);
    const run = await tx.run.findUnique({ where: { id } });
    if (run) await callback(tx, toTypedRun(run));
  });
}

/** A benchmark run keeps the cells that were decided before the failure. */
async function failRun(tx: Transaction, run: Run, error: string): Promise<void> {
  await dequeueRun(tx, run);
  await finishRun(tx, run.id, { state: "error", leaseId: null, error });
}

export function cancelRun(id: number, userName: string): Promise<void> {
  return withLockedRun(id, (tx, run) => {
    if (isRunFinished(run)) throw new AppError("conflict", `Run ${id} has already ended.`);
    return failRun(tx, run, `${userName} cancelled this run.`);
  });
}

export function requestRerun(id: number): Promise<void> {
  return withLockedRun(id, (tx, run) => {
    if (!isRunFinished(run)) throw new AppError("conflict", `Run ${id} has not ended. Cancel it first.`);
    return startRerun(tx, run);
  });
}

/** Fails a run that has exhausted its pg-boss retries. */
export function failAbandonedRun(id: number): Promise<void> {
  return withLockedRun(id, async (tx, run) => {
    if (run.state === "running") await failRun(tx, run, "Every runner that leased this run stopped responding.");
  });
}
