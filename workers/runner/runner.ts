import { randomUUID } from "node:crypto";
import { availableParallelism } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { type ApiConnection, fetchFromApi } from "@/lib/api/client";
import { Lease, type LeaseRequest, RUNNER_PROTOCOL_VERSION } from "@/lib/runner-protocol/jobs";
import { getErrorMessage } from "@/lib/util/app-error";
import { trimCache } from "./cache/cache";
import { executeLease } from "./execute-lease";
import { getHostInfo } from "./host-info";
import { isTransientError } from "./lease-reporter";
import type { Workspace } from "./workspace";

interface RunnerOptions {
  server: ApiConnection;
  workspace: Workspace;
  stopSignal: AbortSignal;
  log(line: string): void;
}

// Only test suites run concurrently: they mostly wait, but a build uses every core and a benchmark needs an idle host.
const MAX_CONCURRENT_SUITES = Math.min(availableParallelism(), 4);
const RETRY_DELAY_MS = 2000;
const BUSY_POLL_TIMEOUT_SECONDS = 0.5;
const INSTANCE_ID = randomUUID();

let cacheTrimQueue = Promise.resolve();

async function requestLease({ server, stopSignal }: RunnerOptions, isBusy: boolean): Promise<Lease | null> {
  const machine = { instance: INSTANCE_ID, ...getHostInfo() };
  const body: LeaseRequest = {
    protocolVersion: RUNNER_PROTOCOL_VERSION,
    isBusy,
    waitSeconds: isBusy ? BUSY_POLL_TIMEOUT_SECONDS : 25,
    machine,
  };
  const signal = AbortSignal.any([stopSignal, AbortSignal.timeout((body.waitSeconds + 30) * 1000)]);
  const { lease } = await fetchFromApi(server, "POST /leases", { body, signal });
  return Lease.nullable().parse(lease);
}

async function processLease(lease: Lease, { server, workspace, stopSignal, log }: RunnerOptions): Promise<void> {
  const startTime = performance.now();
  const outcomeText = await executeLease(lease, server, workspace, stopSignal).then(
    (outcome) => (outcome.state === "error" ? `error: ${outcome.error}` : outcome.state),
    (error) => `not reported: ${getErrorMessage(error)}`,
  );
  const seconds = ((performance.now() - startTime) / 1000).toFixed(1);
  log(`Run ${lease.runId} (${lease.project} ${lease.job.kind}, ${seconds} s): ${outcomeText}`);
  // Measuring the size of a new build is slow, and the next job need not wait for it.
  cacheTrimQueue = cacheTrimQueue
    .then(() => trimCache(workspace))
    .catch((error) => log(`Could not trim the cache: ${getErrorMessage(error)}`));
}

/** Leases and runs jobs until `stopSignal` aborts or the server rejects the token. */
export async function runLeaseLoop(options: RunnerOptions): Promise<void> {
  const runningSuites = new Set<Promise<void>>();
  let isServerUnreachable = false;
  while (!options.stopSignal.aborted) {
    let lease: Lease | null;
    try {
      lease = await requestLease(options, runningSuites.size > 0);
      isServerUnreachable = false;
    } catch (error) {
      if (options.stopSignal.aborted) break;
      if (!isTransientError(error)) throw error;
      if (!isServerUnreachable) options.log(`${getErrorMessage(error)} Trying again.`);
      isServerUnreachable = true;
      await sleep(RETRY_DELAY_MS);
      continue;
    }

    if (lease?.job.kind === "test") {
      const suite = processLease(lease, options).finally(() => runningSuites.delete(suite));
      runningSuites.add(suite);
    } else if (lease) await processLease(lease, options);
    if (runningSuites.size >= MAX_CONCURRENT_SUITES) await Promise.race(runningSuites);
  }
  await Promise.all(runningSuites);
  await cacheTrimQueue;
}
