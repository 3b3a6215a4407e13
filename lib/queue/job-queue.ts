import { fromPrisma, PgBoss } from "pg-boss";
import { requireEnvironmentVariable } from "../config/environment";
import { getDb, type Transaction } from "../db/client";
import { logError } from "../db/error-log";
import { publishSeriesChange } from "../db/events";
import type { Prisma } from "../db/generated/client";
import { JOB_KINDS } from "../runner-protocol/jobs";
import { AppError } from "../util/app-error";
import { createSingleton } from "../util/singleton";

export const PLAN_QUEUE = "plan";
/** Receives the runs that used up their retries because their runners stopped sending heartbeats. */
export const DEAD_LETTER_QUEUE = "abandoned";

export interface PlanJobPayload {
  seriesId: number;
}

export interface RunJobPayload {
  runId: number;
}

const DAY_SECONDS = 86_400;
// By default, pg-boss expires a running job after 15 minutes and deletes a waiting one after 14 days.
const LONG_RETENTION_OPTIONS = {
  expireInSeconds: DAY_SECONDS - 1,
  retentionSeconds: 3650 * DAY_SECONDS,
  deleteAfterSeconds: DAY_SECONDS,
};

function startPgBoss(isSupervisor: boolean): Promise<PgBoss> {
  const boss = new PgBoss({
    connectionString: requireEnvironmentVariable("DATABASE_URL"),
    max: 4,
    schedule: false,
    migrate: isSupervisor,
    supervise: isSupervisor,
    useListenNotify: isSupervisor,
    superviseIntervalSeconds: 5,
    monitorIntervalSeconds: 5,
  });
  return boss.on("error", (error) => logError("queue", error)).start();
}

const getQueueState = createSingleton<{ boss?: Promise<PgBoss> }>("queue", () => ({}));

export function getQueue(): Promise<PgBoss> {
  const state = getQueueState();
  state.boss ??= startPgBoss(false).catch((error) => {
    state.boss = undefined;
    throw error;
  });
  return state.boss;
}

/** Creates the queues, and makes this process requeue the jobs of dead runners. */
export async function startQueueSupervisor(): Promise<PgBoss> {
  getQueueState().boss = startPgBoss(true);
  const boss = await getQueue();
  await boss.createQueue(PLAN_QUEUE, {
    ...LONG_RETENTION_OPTIONS,
    notify: true,
    heartbeatSeconds: 30,
    retryLimit: 5,
    retryDelay: 2,
  });
  await boss.createQueue(DEAD_LETTER_QUEUE, { ...LONG_RETENTION_OPTIONS, notify: true, heartbeatSeconds: 30 });
  for (const kind of JOB_KINDS) {
    await boss.createQueue(kind, {
      ...LONG_RETENTION_OPTIONS,
      heartbeatSeconds: 30,
      retryLimit: 3,
      deadLetter: DEAD_LETTER_QUEUE,
    });
  }
  return boss;
}

export function toPgBossTransactionOptions(tx: Transaction): { db: ReturnType<typeof fromPrisma> } {
  return { db: fromPrisma(tx) };
}

/** Enqueues a plan job for each series, in the transaction that changes it, so that a crash loses no work. */
export async function enqueuePlanJobs(tx: Transaction, seriesIds: readonly number[]): Promise<void> {
  const boss = await getQueue();
  for (const seriesId of seriesIds) {
    await boss.send(PLAN_QUEUE, { seriesId } satisfies PlanJobPayload, toPgBossTransactionOptions(tx));
  }
  if (seriesIds.length > 0) await publishSeriesChange(tx, ...seriesIds);
}

export async function updateSeriesAndReplan(
  tx: Transaction,
  where: Prisma.SeriesWhereInput,
  data: Prisma.SeriesUpdateManyMutationInput,
): Promise<void> {
  const updatedSeries = await tx.series.updateManyAndReturn({ where, data, select: { id: true } });
  await enqueuePlanJobs(
    tx,
    updatedSeries.map(({ id }) => id),
  );
}

/** Deletes an item of a series, such as a trial, and replans the series to drop the runs that the item required. */
export function deleteFromSeriesAndReplan(
  seriesId: number,
  itemDescription: string,
  deleteRows: (tx: Transaction) => Promise<{ count: number }>,
): Promise<void> {
  return getDb().$transaction(async (tx) => {
    if ((await deleteRows(tx)).count === 0) throw new AppError("not-found", `The series has no ${itemDescription}.`);
    await enqueuePlanJobs(tx, [seriesId]);
  });
}
