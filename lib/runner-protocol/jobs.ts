import { z } from "zod";
import { Benchmark } from "../definitions/benchmark";
import { BuildProfile, ProbeConfig, TestSuite } from "../definitions/recipe";
import { BenchmarkParams } from "../definitions/scenarios";
import { stripControlCharacters } from "../util/sanitize";

export const GitObjectIdSchema = z.string().regex(/^[0-9a-f]{40}$/, "is not a git object id");

const GitRevision = z.object({ commit: GitObjectIdSchema, tree: GitObjectIdSchema });
export type GitRevision = z.output<typeof GitRevision>;

/** For a job on the base itself, `head` equals `base`. */
const JobSource = z.object({ base: GitRevision, head: GitRevision });
export type JobSource = z.output<typeof JobSource>;

const BuildJob = z.object({
  kind: z.literal("build"),
  profileName: z.string(),
  profile: BuildProfile,
  source: JobSource,
});
export type BuildJob = z.output<typeof BuildJob>;

const TestJob = z.object({
  kind: z.literal("test"),
  profile: BuildProfile,
  source: JobSource,
  suiteName: z.string(),
  suite: TestSuite,
  /** The directory, if the recipe defines one suite per directory with `each`. */
  folder: z.string().nullable(),
  /** The tests to run. Null for all tests. */
  tests: z.array(z.string()).nullable(),
  /** A second run, which confirms a new failure or shows it to be flaky. */
  recheck: z.boolean(),
  /** Numbers the runs after the second, which are used to compare failure rates. */
  attempt: z.int().optional(),
  /** Replaces a stored result whose report an earlier release parsed. */
  isReparse: z.literal(true).optional(),
});
export type TestJob = z.output<typeof TestJob>;

const ProbeJob = z.object({
  kind: z.literal("probe"),
  profile: BuildProfile,
  probing: ProbeConfig,
  source: JobSource,
  /** The file name, whose extension determines the probe kind. */
  name: z.string(),
  script: z.string(),
  /** A second run, which shows whether the output is stable. */
  recheck: z.boolean(),
});
export type ProbeJob = z.output<typeof ProbeJob>;

const BenchmarkJob = z.object({
  kind: z.literal("benchmark"),
  profile: BuildProfile,
  benchmark: Benchmark,
  base: GitRevision,
  /** Only jobs with the purpose `versions` fill the version table. */
  purpose: z.enum(["versions", "study", "trial"]),
  /** After the first interim analysis, a minor pair is sampled only while other pairs keep both of its arms running. */
  pairs: z.array(z.object({ head: GitRevision, against: GitRevision, isMinor: z.boolean() })),
});
export type BenchmarkJob = z.output<typeof BenchmarkJob>;

const FlameJob = z.object({
  kind: z.literal("flame"),
  profile: BuildProfile,
  benchmark: Benchmark,
  source: JobSource,
  params: BenchmarkParams,
  variant: z.string().nullable(),
});
export type FlameJob = z.output<typeof FlameJob>;

export const Job = z.discriminatedUnion("kind", [BuildJob, TestJob, ProbeJob, BenchmarkJob, FlameJob]);
export type Job = z.output<typeof Job>;

/** In dispatch order. */
export const JOB_KINDS = ["build", "test", "probe", "flame", "benchmark"] as const;
export type JobKind = Job["kind"];

/** Returns the tools that `job` requires in addition to those of its build. */
export function getRequiredMeasurementTools(job: Job): string[] {
  if (job.kind !== "benchmark") return job.kind === "flame" ? ["perf"] : [];
  return job.benchmark.kind === "command" && job.benchmark.metrics.includes("peak-memory") ? ["time"] : [];
}

const MachineLabelSchema = z.string().max(200).transform(stripControlCharacters);

/** Incremented when a runner of the previous release would misread a job or report a wrong result. */
export const RUNNER_PROTOCOL_VERSION = 2;

export const LeaseRequest = z.object({
  /** Runners of the first release omit this field. */
  protocolVersion: z.int().default(1),
  /** A busy runner gets only jobs that can run concurrently with a test suite. */
  isBusy: z.boolean(),
  waitSeconds: z.number().min(0).max(30),
  /** `instance` changes on each start of the runner, after which missing tools may have been installed. */
  machine: z.object({
    instance: z.uuid(),
    host: MachineLabelSchema,
    cpu: MachineLabelSchema,
    cores: z.int().min(1).max(100_000),
  }),
});
export type LeaseRequest = z.output<typeof LeaseRequest>;

export const Lease = z.object({ id: z.uuid(), runId: z.int(), project: z.string().regex(/^[\w-]+$/), job: Job });
export type Lease = z.output<typeof Lease>;
