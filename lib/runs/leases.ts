import { randomUUID } from "node:crypto";
import type { JobAttempt } from "pg-boss";
import { loadRunnerNames } from "../accounts/tokens";
import { acquireAdvisoryLock, getDb, type Transaction } from "../db/client";
import { invalidateSeriesSummaries, pollUntil, publishEvent } from "../db/events";
import { getQueue, type RunJobPayload, toPgBossTransactionOptions } from "../queue/job-queue";
import {
  JOB_KINDS,
  type JobKind,
  type Lease,
  type LeaseRequest,
  RUNNER_PROTOCOL_VERSION,
} from "../runner-protocol/jobs";
import type { Heartbeat, JobOutcome } from "../runner-protocol/reports";
import { AppError } from "../util/app-error";
import { getRequiredRunnerName } from "./jobs";
import {
  clearMissingTools,
  loadReservedQueueGroups,
  loadUnsupportedQueueGroups,
  recordMissingTools,
  registerRunner,
  updateRunnerLastSeen,
} from "./runners";
import { IDLE_PRIORITY, isRunFinished, type Run, toTypedRun } from "./runs";
import { finishRun, loadSeriesIdsForRun, publishRunEvents, requeueRun, UNSTARTED_RUN_COLUMNS } from "./transitions";

type QueueFilter = [kind: JobKind, minPriority?: number];

const BUSY_RUNNER_QUEUE_FILTERS: QueueFilter[] = [
  ["build", IDLE_PRIORITY + 1],
  ["test", IDLE_PRIORITY + 1],
];
const IDLE_RUNNER_QUEUE_FILTERS: QueueFilter[] = [
  ...JOB_KINDS.map((kind): QueueFilter => [kind, IDLE_PRIORITY + 1]),
  ["build"],
  ["test"],
];

/** A busy runner leases deferred suites only while no urgent run is queued, so that it becomes idle for that run. */
async function selectQueueFilters(tx: Transaction, isBusy: boolean): Promise<QueueFilter[]> {
  if (!isBusy) return IDLE_RUNNER_QUEUE_FILTERS;
  const urgentRun = await tx.run.findFirst({
    where: { state: "queued", priority: { gt: IDLE_PRIORITY } },
    select: { id: true },
  });
  return urgentRun ? BUSY_RUNNER_QUEUE_FILTERS : [...BUSY_RUNNER_QUEUE_FILTERS, ["test"]];
}

async function startLeasedRun(tx: Transaction, runId: number, queueAttempt: number, runner: string): Promise<Lease> {
  // The token may have been revoked while this long-polling request was waiting.
  if (!(await loadRunnerNames(tx)).includes(runner)) {
    throw new AppError("unauthenticated", "The token of this runner has been revoked.");
  }
  const id = randomUUID();
  const run = await tx.run.update({
    where: { id: runId },
    data: { ...UNSTARTED_RUN_COLUMNS, state: "running", leaseId: id, leasedAt: new Date(), runner, queueAttempt },
    include: { project: { select: { name: true } } },
  });
  if (queueAttempt > 0) await tx.logChunk.deleteMany({ where: { runId } });
  await publishRunEvents(tx, runId);
  return { id, runId, project: run.project.name, job: toTypedRun(run).job };
}

/** Leases the next job to `runner`, waiting up to `request.waitSeconds` for one. */
export async function acquireLease(request: LeaseRequest, runner: string, signal: AbortSignal): Promise<Lease | null> {
  if (request.protocolVersion !== RUNNER_PROTOCOL_VERSION) {
    const cause = `The runner uses protocol version ${request.protocolVersion}, and the server uses ${RUNNER_PROTOCOL_VERSION}.`;
    throw new AppError("conflict", `${cause} Install the server's release of Patchbench on the runner.`);
  }
  const missingTools = await registerRunner(runner, request.machine);
  const tryAcquireLease = async (): Promise<Lease | null> => {
    const boss = await getQueue();
    const unsupportedGroups = await loadUnsupportedQueueGroups(runner, missingTools);
    return getDb().$transaction(async (tx) => {
      for (const [kind, minPriority] of await selectQueueFilters(tx, request.isBusy)) {
        const reservedGroups =
          kind === "benchmark" || kind === "flame" ? await loadReservedQueueGroups(tx, runner) : [];
        const ignoreGroups = [...unsupportedGroups, ...reservedGroups];
        const [job] = await boss.fetch<RunJobPayload>(kind, {
          minPriority,
          ignoreGroups,
          ...toPgBossTransactionOptions(tx),
        });
        if (job) return startLeasedRun(tx, job.data.runId, job.retryCount, runner);
      }
      return null;
    });
  };
  const lease = await pollUntil(
    "work",
    { seconds: request.waitSeconds, signal },
    tryAcquireLease,
    (lease) => lease !== null,
  );
  const requiredRunner = lease && getRequiredRunnerName(lease.job);
  if (!lease || !requiredRunner || requiredRunner === runner) return lease;
  const error = `Only the runner ${requiredRunner} may run this benchmark, but it is not registered. Add the runner, and retry.`;
  await recordOutcome(lease.id, runner, { state: "error", error });
  return null;
}

const createStaleLeaseError = (): AppError =>
  new AppError("conflict", "The lease has expired, or its run is no longer required.");

async function loadLeasedRun(leaseId: string, runner: string): Promise<Run & { attempt: JobAttempt }> {
  const run = await getDb().run.findFirst({ where: { leaseId, runner } });
  if (!run) throw createStaleLeaseError();
  return { ...toTypedRun(run), attempt: { id: run.queueJobId, retryCount: run.queueAttempt } };
}

export async function recordHeartbeat(
  leaseId: string,
  runner: string,
  { log, activity, partial }: Heartbeat,
): Promise<void> {
  const { id, job, attempt } = await loadLeasedRun(leaseId, runner);
  await updateRunnerLastSeen(runner);
  await getDb().$transaction(async (tx) => {
    const boss = await getQueue();
    const { affected } = await boss.touch(job.kind, attempt, toPgBossTransactionOptions(tx));
    if (affected === 0) throw createStaleLeaseError();
    if (log) await tx.logChunk.createMany({ data: { runId: id, ...log }, skipDuplicates: true });
    if (!activity && !partial) return log && publishEvent(tx, `run:${id}`);
    await tx.run.update({ where: { id }, data: { activity, result: job.kind === "benchmark" ? partial : undefined } });
    await publishRunEvents(tx, id);
    if (partial) await invalidateSeriesSummaries(tx, await loadSeriesIdsForRun(tx, id), { isUrgent: false });
  });
}

export async function recordOutcome(leaseId: string, runner: string, outcome: JobOutcome): Promise<void> {
  const run = await loadLeasedRun(leaseId, runner);
  // The runner did not receive the first response, and is retrying its request.
  if (isRunFinished(run)) return;
  if (outcome.state === "done" && outcome.result.kind !== run.job.kind) {
    throw new AppError(
      "bad-input",
      `The lease is for a ${run.job.kind} job, but the result is for a ${outcome.result.kind} job.`,
    );
  }
  await getDb().$transaction(async (tx) => {
    await acquireAdvisoryLock(tx, "runs", run.projectId);
    const boss = await getQueue();
    const { affected } = await boss.complete(run.job.kind, run.attempt, null, toPgBossTransactionOptions(tx));
    if (affected === 0) throw createStaleLeaseError();
    if (outcome.state === "released") return requeueRun(tx, run);
    if (outcome.state === "done" && run.needs.length > 0) await clearMissingTools(tx, runner, run.needs);
    if (outcome.state !== "unfit") return finishRun(tx, run.id, outcome);
    if ((await recordMissingTools(tx, runner, run.needs, outcome.missing)) && !getRequiredRunnerName(run.job))
      return requeueRun(tx, run);
    const error = `No runner has all the required tools: ${runner} lacks ${outcome.missing.join(", ")}. Install the missing tools under /usr, and retry.`;
    return finishRun(tx, run.id, { state: "error", error });
  });
}
