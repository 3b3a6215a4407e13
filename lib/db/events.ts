import { EventEmitter, once } from "node:events";
import pg from "pg";
import { requireEnvironmentVariable } from "../config/environment";
import { createSingleton } from "../util/singleton";
import type { Transaction } from "./client";

/**
 * - `work`: a run was queued.
 * - `runners`: a run or a runner changed.
 * - `mail`: mail was imported.
 * - `sources`: a source may be due for polling.
 * - `stale`: a series summary must be recomputed.
 * - `lists`: a series summary changed.
 */
export type EventTopic =
  | "work"
  | "runners"
  | "mail"
  | "sources"
  | "stale"
  | "lists"
  | `series:${number}`
  | `run:${number}`
  | `inbox:${string}`;

const NOTIFY_CHANNEL = "patchbench";
const RECONNECT_DELAY_MS = 1000;

/** Notifies the listeners in every process when `tx` commits. */
export async function publishEvent(tx: Transaction, ...topics: EventTopic[]): Promise<void> {
  await tx.$executeRaw`select pg_notify(${NOTIFY_CHANNEL}, topic) from unnest(${topics}::text[]) as topic`;
}

export async function invalidateSeriesSummaries(
  tx: Transaction,
  seriesIds: readonly number[],
  { isUrgent = true } = {},
): Promise<void> {
  if (seriesIds.length === 0) return;
  await tx.$executeRaw`insert into "SummaryInvalidation" ("seriesId", "isUrgent") select unnest(${seriesIds}::int[]), ${isUrgent}`;
  if (isUrgent) await publishEvent(tx, "stale");
}

/** Notifies the pages of these series and invalidates their dashboard summaries. */
export async function publishSeriesChange(tx: Transaction, ...seriesIds: number[]): Promise<void> {
  await invalidateSeriesSummaries(tx, seriesIds);
  await publishEvent(tx, ...seriesIds.map((id) => `series:${id}` as const));
}

async function listenWithReconnect(emitter: EventEmitter): Promise<void> {
  const client = new pg.Client({ connectionString: requireEnvironmentVariable("DATABASE_URL") });
  client.on("notification", ({ payload = "" }) => emitter.emit(payload));
  try {
    await client.connect();
    await client.query(`listen ${NOTIFY_CHANNEL}`);
    // Events may have been missed while the connection was down.
    for (const topic of emitter.eventNames()) if (topic !== "error") emitter.emit(topic);
    await once(client, "end");
  } catch {
    await client.on("error", () => {}).end();
  }
  setTimeout(listenWithReconnect, RECONNECT_DELAY_MS, emitter).unref();
}

const getEventEmitter = createSingleton("events", () => {
  const emitter = new EventEmitter().setMaxListeners(0);
  void listenWithReconnect(emitter);
  return emitter;
});

/** Calls `listener` on each event for one of `topics`. Returns a function that unsubscribes. */
export function subscribeToEvents(topics: readonly EventTopic[], listener: () => void): () => void {
  for (const topic of topics) getEventEmitter().on(topic, listener);
  return () => {
    for (const topic of topics) getEventEmitter().off(topic, listener);
  };
}

export interface WaitOptions {
  /** The timeout. */
  seconds: number;
  signal: AbortSignal;
}

// A job also becomes available without an event, when pg-boss requeues it from a dead runner.
const POLL_INTERVAL_MS = 5000;

/**
 * Calls `poll` now and after each event for `topic`, until `isDone`, the timeout or an abort.
 * Returns the last result.
 */
export async function pollUntil<T>(
  topic: EventTopic,
  { seconds, signal }: WaitOptions,
  poll: () => Promise<T>,
  isDone: (result: T) => boolean,
): Promise<T> {
  const deadline = Date.now() + seconds * 1000;
  for (;;) {
    const wakeUp = Promise.withResolvers<void>();
    const unsubscribe = subscribeToEvents([topic], wakeUp.resolve);
    const timer = setTimeout(wakeUp.resolve, Math.min(POLL_INTERVAL_MS, Math.max(0, deadline - Date.now())));
    const onAbort = (): void => wakeUp.resolve();
    signal.addEventListener("abort", onAbort);
    try {
      const result = await poll();
      if (isDone(result) || signal.aborted || Date.now() >= deadline) return result;
      await wakeUp.promise;
      if (signal.aborted) return result;
    } finally {
      clearTimeout(timer);
      unsubscribe();
      signal.removeEventListener("abort", onAbort);
    }
  }
}
