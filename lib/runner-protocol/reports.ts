import { z } from "zod";
import { LIMITS } from "../config/limits";
import { Metric } from "../definitions/benchmark";
import { ToolNameSchema } from "../definitions/recipe";
import { BenchmarkParams } from "../definitions/scenarios";
import { INTERIM_ANALYSIS_COUNT, MAX_ROUNDS } from "../statistics/schedule";
import { stripControlCharacters } from "../util/sanitize";
import { GitObjectIdSchema } from "./jobs";

// Reports contain the output of untrusted patches.
const SanitizedTextSchema = z.string().transform(stripControlCharacters);

export const CompilerWarning = z.object({ path: SanitizedTextSchema, line: z.int(), message: SanitizedTextSchema });
export type CompilerWarning = z.output<typeof CompilerWarning>;

const BuildResult = z.object({
  kind: z.literal("build"),
  passed: z.boolean(),
  failure: SanitizedTextSchema.nullable(),
  /** The warnings that the same compiler does not emit on the base. */
  warnings: z.array(CompilerWarning).max(LIMITS.newWarnings),
  /** The changed source files that the compiler did not read. */
  uncompiledFiles: z.array(SanitizedTextSchema).optional(),
});
export type BuildResult = z.output<typeof BuildResult>;

const TestCase = z.object({
  name: SanitizedTextSchema,
  /** `died` means that a server crash in another test aborted this one. */
  status: z.enum(["passed", "failed", "died", "skipped"]),
  /** The output of a failed test, or the reason why a test was skipped. */
  detail: SanitizedTextSchema.optional(),
});
export type TestCase = z.output<typeof TestCase>;

const TestResult = z.object({
  kind: z.literal("test"),
  tests: z.array(TestCase),
  /** Why the suite ended early. Null if it ran to completion. */
  unfinished: SanitizedTextSchema.nullable(),
  /** The first assertion, signal or memory error, with its backtrace. */
  crash: SanitizedTextSchema.nullable(),
  /** The reason that the suite gave for skipping all of its tests. */
  skipReason: SanitizedTextSchema.optional(),
  /** Test names differ between parser versions. Results of the first version lack this field. */
  parserVersion: z.int().optional(),
});
export type TestResult = z.output<typeof TestResult>;

const ProbeResult = z.object({
  kind: z.literal("probe"),
  output: SanitizedTextSchema,
  /** The hash of the complete output, since `output` may be truncated. */
  digest: SanitizedTextSchema,
  /** Why the script did not start or did not finish. Null if it ran to completion. */
  unfinished: SanitizedTextSchema.nullable(),
  /** Whether the interpreter was missing or rejected the script. */
  wasRefused: z.boolean(),
  /** The first assertion, signal or memory error, with its backtrace. */
  crash: SanitizedTextSchema.nullish(),
});
export type ProbeResult = z.output<typeof ProbeResult>;

const Arm = z.object({ tree: GitObjectIdSchema, variant: SanitizedTextSchema.nullable() });
export type Arm = z.output<typeof Arm>;

export const BenchmarkCell = z.object({
  arm: Arm,
  against: Arm,
  isMinor: z.boolean(),
  params: BenchmarkParams,
  metric: Metric,
  /** One sample of each arm per round. */
  samples: z.array(z.object({ value: z.number(), against: z.number() })).max(MAX_ROUNDS),
  done: z.boolean(),
  error: SanitizedTextSchema.nullable(),
});
export type BenchmarkCell = z.output<typeof BenchmarkCell>;

const RowSetDigestSchema = z.object({ count: z.int(), digest: SanitizedTextSchema, first: SanitizedTextSchema });

/** The rows and the query plan of one arm with one parameter combination. */
export const ArmObservation = Arm.extend({
  params: BenchmarkParams,
  /** Up to two distinct row sets that `run` returned. */
  rows: z.array(RowSetDigestSchema).max(2),
  plan: SanitizedTextSchema.nullable(),
});
export type ArmObservation = z.output<typeof ArmObservation>;

export const MachineInfo = z.object({
  host: SanitizedTextSchema,
  cpu: SanitizedTextSchema,
  cores: z.int(),
  memoryBytes: z.number(),
  kernel: SanitizedTextSchema,
  fileSystem: SanitizedTextSchema,
  compiler: SanitizedTextSchema,
});
export type MachineInfo = z.output<typeof MachineInfo>;

const BenchmarkResult = z.object({
  kind: z.literal("benchmark"),
  machine: MachineInfo,
  relinked: z.boolean(),
  schedule: z.object({
    alpha: z.number().gt(0).lt(1),
    looks: z.array(z.int().min(1).max(MAX_ROUNDS)).max(INTERIM_ANALYSIS_COUNT),
  }),
  cells: z.array(BenchmarkCell),
  observations: z.array(ArmObservation),
  /** The number of samples, their total duration, and the part of that spent in measured runs and warm-ups. */
  spent: z.object({ samples: z.int(), seconds: z.number(), usefulSeconds: z.number() }),
});
export type BenchmarkResult = z.output<typeof BenchmarkResult>;

/** A node of the call tree. `base` and `version` are CPU milliseconds, including callees. */
const FlameFrame = z.object({
  name: SanitizedTextSchema,
  depth: z.int().min(0),
  base: z.number().min(0),
  version: z.number().min(0),
});
export type FlameFrame = z.output<typeof FlameFrame>;

const FlameResult = z.object({
  kind: z.literal("flame"),
  machine: MachineInfo,
  /** Null if the base ran without a variant. */
  baseVariant: SanitizedTextSchema.nullable(),
  /** In preorder: each frame precedes its callees. */
  frames: z.array(FlameFrame).max(LIMITS.flameFrames),
});
export type FlameResult = z.output<typeof FlameResult>;

export const RunResult = z.discriminatedUnion("kind", [
  BuildResult,
  TestResult,
  ProbeResult,
  BenchmarkResult,
  FlameResult,
]);
export type RunResult = z.output<typeof RunResult>;

export const Heartbeat = z.object({
  /** `sequence` makes resending a log chunk idempotent. */
  log: z.object({ sequence: z.int().min(0).max(1_000_000), text: SanitizedTextSchema }).optional(),
  activity: SanitizedTextSchema.pipe(z.string().max(200)).optional(),
  partial: BenchmarkResult.optional(),
});
export type Heartbeat = z.output<typeof Heartbeat>;

export const JobOutcome = z.discriminatedUnion("state", [
  z.object({ state: z.literal("done"), result: RunResult }),
  z.object({ state: z.literal("error"), error: SanitizedTextSchema }),
  z.object({ state: z.literal("unfit"), missing: z.array(ToolNameSchema).min(1).max(100) }),
  z.object({ state: z.literal("released") }),
]);
export type JobOutcome = z.output<typeof JobOutcome>;
