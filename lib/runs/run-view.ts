import type { RunView } from "../api/schemas/runs";
import type { Job } from "../runner-protocol/jobs";
import { formatCount, formatShortSha } from "../util/text";
import { getRunDurationSeconds, type Run, type RunWithLog } from "./runs";

export function formatJobTitle(job: Job): string {
  if (job.kind === "benchmark") return `Benchmark: ${job.benchmark.name}`;
  if (job.kind === "flame") return `Flame graphs: ${job.benchmark.name}`;
  const { base, head } = job.source;
  const revisionLabel =
    head.tree === base.tree ? `the base ${formatShortSha(base.commit)}` : formatShortSha(head.commit);
  if (job.kind === "build") return `Build of ${revisionLabel} (${job.profileName})`;
  const attemptLabel = job.kind === "test" && job.attempt ? `run ${job.attempt}` : "second run";
  const suffix = `on ${revisionLabel}${job.recheck ? `, ${attemptLabel}` : ""}`;
  if (job.kind === "probe") return `Probe ${job.name} ${suffix}`;
  return `${job.tests ? `${formatCount(job.tests.length, "test")} of` : "Suite"} ${job.suiteName} ${suffix}`;
}

function getRunFailureMessage({ error, result }: Run): string | null {
  if (result?.kind === "build") return result.failure;
  if (result?.kind === "probe") return result.crash ?? result.unfinished;
  return result?.kind === "test" ? (result.crash ?? result.unfinished) : error;
}

export function toRunView(run: RunWithLog): RunView {
  const { id, state, runner, activity, log, series, result } = run;
  return {
    id,
    title: formatJobTitle(run.job),
    state,
    runner,
    activity,
    waitedSeconds: run.leasedAt && (Number(run.leasedAt) - Number(run.queuedAt)) / 1000,
    seconds: getRunDurationSeconds(run),
    failure: getRunFailureMessage(run),
    rerunError: run.rerunError,
    log,
    series,
    result,
  };
}
