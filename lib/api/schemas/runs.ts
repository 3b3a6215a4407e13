import { z } from "zod";
import { FileDiffView } from "../../diff/schemas";
import { RunResult } from "../../runner-protocol/reports";

export const RunOutline = z.object({
  id: z.number(),
  title: z.string(),
  state: z.enum(["queued", "running", "done", "error"]),
});
export type RunOutline = z.output<typeof RunOutline>;

export const RunView = RunOutline.extend({
  runner: z.string().nullable(),
  activity: z.string().nullable(),
  waitedSeconds: z.number().nullable().describe("The time from queueing to lease."),
  seconds: z.number().nullable().describe("The time from lease to completion."),
  failure: z.string().nullable(),
  rerunError: z.string().nullable().describe("Why the last rerun did not replace the result."),
  log: z.string(),
  series: z.array(z.object({ id: z.number(), title: z.string() })),
  result: RunResult.nullable(),
});
export type RunView = z.output<typeof RunView>;

export const TestDetailsView = z.object({
  rejects: z.string().nullable().describe("The hunks that did not apply."),
  crashes: z.array(z.object({ suite: z.string(), report: z.string() })),
  failures: z.array(z.object({ name: z.string(), detail: z.string() })),
  expectedOutput: z.array(FileDiffView),
  runs: z.array(RunOutline),
});
export type TestDetailsView = z.output<typeof TestDetailsView>;

export const QueuedRunView = RunOutline.extend({
  project: z.string(),
  runner: z.string().nullable(),
  series: z.object({ id: z.number(), title: z.string() }).nullable(),
  activity: z.string().nullable(),
  leasedAt: z.string().nullable(),
});
export type QueuedRunView = z.output<typeof QueuedRunView>;

export const RunnerView = z.object({
  name: z.string(),
  machine: z
    .object({ host: z.string(), cpu: z.string(), cores: z.number(), seenAt: z.string() })
    .nullable()
    .describe("Null until the runner first requests a job."),
  isOnline: z.boolean(),
  lacks: z.array(z.string()).describe("The tools that jobs required and this runner does not have."),
  runs: z.array(QueuedRunView),
});
export type RunnerView = z.output<typeof RunnerView>;

export const RunnersView = z.object({
  runners: z.array(RunnerView),
  queueLength: z.number(),
  queue: z.array(QueuedRunView).describe("The head of the queue, in dispatch order."),
  recent: z.array(QueuedRunView).describe("The most recently finished runs."),
});
export type RunnersView = z.output<typeof RunnersView>;
