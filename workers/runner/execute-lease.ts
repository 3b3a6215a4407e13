import type { ApiConnection } from "@/lib/api/client";
import type { Job, Lease } from "@/lib/runner-protocol/jobs";
import type { JobOutcome, RunResult } from "@/lib/runner-protocol/reports";
import { getErrorMessage } from "@/lib/util/app-error";
import { CacheLockSet } from "./cache/cache";
import { SourceRepository } from "./cache/source-repository";
import type { JobContext } from "./job-context";
import { runBenchmarkJob } from "./jobs/benchmark-job";
import { runBuildJob } from "./jobs/build-job";
import { runFlameJob } from "./jobs/flame-job";
import { runProbeJob } from "./jobs/probe-job";
import { runTestJob } from "./jobs/test-job";
import { LeaseReporter } from "./lease-reporter";
import { MissingToolsError } from "./toolchain";
import { type Workspace, withSandbox } from "./workspace";

function runJob(context: JobContext, job: Job): Promise<RunResult> {
  switch (job.kind) {
    case "build":
      return runBuildJob(context, job);
    case "test":
      return runTestJob(context, job);
    case "probe":
      return runProbeJob(context, job);
    case "benchmark":
      return runBenchmarkJob(context, job);
    case "flame":
      return runFlameJob(context, job);
  }
}

/** Runs a leased job and reports its outcome. If `stopSignal` aborts, the job is released for another runner. */
export async function executeLease(
  lease: Lease,
  server: ApiConnection,
  workspace: Workspace,
  stopSignal: AbortSignal,
): Promise<JobOutcome> {
  const progress = new LeaseReporter(server, lease.id);
  const signal = AbortSignal.any([stopSignal, progress.leaseLostSignal]);
  const cacheLocks = new CacheLockSet(workspace, signal);
  const repository = new SourceRepository(cacheLocks, server, lease.project, signal);
  const getErrorOutcome = (error: unknown): JobOutcome => {
    if (signal.aborted) return { state: "released" };
    return error instanceof MissingToolsError
      ? { state: "unfit", missing: error.missing }
      : { state: "error", error: getErrorMessage(error) };
  };
  const outcome = await withSandbox(workspace, (sandbox) =>
    runJob({ cacheLocks, sandbox, repository, progress, signal }, lease.job),
  ).then((result): JobOutcome => ({ state: "done", result }), getErrorOutcome);
  await cacheLocks.releaseLocks();
  await progress.finish(outcome, stopSignal);
  return outcome;
}
