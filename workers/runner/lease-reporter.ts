import { setTimeout as sleep } from "node:timers/promises";
import { type ApiConnection, fetchFromApi } from "@/lib/api/client";
import { formatMib, LIMITS } from "@/lib/config/limits";
import type { BenchmarkResult, Heartbeat, JobOutcome } from "@/lib/runner-protocol/reports";
import { isAppError } from "@/lib/util/app-error";
import type { ProgressReporter } from "./job-context";

const FLUSH_INTERVAL_MS = 1000;
const IDLE_HEARTBEAT_INTERVAL_MS = 5000;
const REQUEST_TIMEOUT_MS = 20_000;

export function isTransientError(error: unknown): boolean {
  return !isAppError(error) || error.code === "unreachable" || error.code === "failed";
}

/** Keeps a lease alive with heartbeats, and reports the job's progress to the server. */
export class LeaseReporter implements ProgressReporter {
  /** Aborts when the server no longer accepts this lease. */
  readonly leaseLostSignal: AbortSignal;
  readonly #leaseLostController = new AbortController();
  readonly #finishController = new AbortController();
  readonly #server: ApiConnection;
  readonly #leaseId: string;
  readonly #heartbeatLoop: Promise<void>;
  #pendingUpdate: Omit<Heartbeat, "log"> = {};
  #pendingLog = "";
  #logCharCount = 0;
  #logSequence = 0;
  #unacknowledgedHeartbeat: Heartbeat | null = null;

  constructor(server: ApiConnection, leaseId: string) {
    this.leaseLostSignal = this.#leaseLostController.signal;
    this.#server = server;
    this.#leaseId = leaseId;
    this.#heartbeatLoop = this.#runHeartbeatLoop();
  }

  log(text: string): void {
    const remainingChars = LIMITS.logChars - this.#logCharCount;
    if (remainingChars < 0) return;
    this.#pendingLog +=
      text.length <= remainingChars
        ? text
        : `${text.slice(0, remainingChars)}\n[log cut at ${formatMib(LIMITS.logChars)}]\n`;
    this.#logCharCount += text.length;
  }

  setActivity(activity: string): void {
    this.#pendingUpdate.activity = activity;
  }

  setPartialResult(partial: BenchmarkResult): void {
    this.#pendingUpdate.partial = partial;
  }

  /** Sends the remaining log and the outcome. Retries across a server restart, until `stopSignal` aborts. */
  async finish(outcome: JobOutcome, stopSignal: AbortSignal): Promise<void> {
    this.#finishController.abort();
    await this.#heartbeatLoop;
    while (!this.leaseLostSignal.aborted) {
      try {
        while (this.#hasPendingUpdate()) await this.#sendHeartbeat();
        await fetchFromApi(this.#server, "POST /leases/{lease}/outcome", this.#createRequestOptions(outcome));
        return;
      } catch (error) {
        if (!isTransientError(error) || stopSignal.aborted) throw error;
        await sleep(FLUSH_INTERVAL_MS);
      }
    }
  }

  #hasPendingUpdate(): boolean {
    return (
      this.#unacknowledgedHeartbeat !== null || this.#pendingLog !== "" || Object.keys(this.#pendingUpdate).length > 0
    );
  }

  #createRequestOptions<Body>(body: Body): { lease: string; body: Body; signal: AbortSignal } {
    return { lease: this.#leaseId, body, signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) };
  }

  async #sendHeartbeat(): Promise<void> {
    if (!this.#unacknowledgedHeartbeat) {
      this.#unacknowledgedHeartbeat = {
        ...this.#pendingUpdate,
        ...(this.#pendingLog && { log: { sequence: this.#logSequence++, text: this.#pendingLog } }),
      };
      this.#pendingUpdate = {};
      this.#pendingLog = "";
    }
    await fetchFromApi(
      this.#server,
      "POST /leases/{lease}/heartbeat",
      this.#createRequestOptions(this.#unacknowledgedHeartbeat),
    );
    this.#unacknowledgedHeartbeat = null;
  }

  async #runHeartbeatLoop(): Promise<void> {
    let lastHeartbeatTime = Date.now();
    while (await sleep(FLUSH_INTERVAL_MS, true, { signal: this.#finishController.signal }).catch(() => false)) {
      if (!this.#hasPendingUpdate() && Date.now() - lastHeartbeatTime < IDLE_HEARTBEAT_INTERVAL_MS) continue;
      try {
        await this.#sendHeartbeat();
        lastHeartbeatTime = Date.now();
      } catch (error) {
        if (!isTransientError(error)) return this.#leaseLostController.abort(error);
      }
    }
  }
}
