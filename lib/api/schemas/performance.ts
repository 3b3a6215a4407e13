import { z } from "zod";
import { Metric } from "../../definitions/benchmark";
import { BenchmarkParams } from "../../definitions/scenarios";
import { ArmObservation, BenchmarkCell, MachineInfo } from "../../runner-protocol/reports";
import { ValidationIssue } from "../../util/validation";

export const BenchmarkComparison = z.object({
  base: z.number().nullable(),
  value: z.number().nullable(),
  gain: z.number().nullable(),
  low: z.number().nullable(),
  high: z.number().nullable(),
  verdict: z.enum(["better", "worse", "same", "inconclusive", "error"]),
  rounds: z.number(),
  resolution: z.number().nullable(),
  message: z.string().nullable(),
  rowsDiffer: z.boolean().describe("Whether the query returned different rows than on the baseline arm."),
  againstVariant: z
    .string()
    .nullable()
    .describe("The variant of the baseline arm. Null if it ran without one, as when it does not accept the variant."),
  cell: z.number().nullable().describe("The cell's position in its run, starting at 1."),
});
export type BenchmarkComparison = z.output<typeof BenchmarkComparison>;

/** One row of the version table. */
export const Measure = z.object({
  name: z.string(),
  params: BenchmarkParams,
  variant: z.string().nullable(),
  metric: Metric,
  unit: z.string(),
});
export type Measure = z.output<typeof Measure>;

export const BenchmarkResultView = Measure.extend(BenchmarkComparison.shape).extend({
  sincePrevious: BenchmarkComparison.nullable().describe(
    "The comparison with the previous version or prefix, from the same rounds.",
  ),
  losesGainOf: z
    .number()
    .nullable()
    .describe("The number of an earlier version whose gain this one has lost, in whole or in part."),
  machine: MachineInfo.nullable(),
  baseCommit: z.string().nullable().describe("The commit of the base."),
  relinked: z.boolean(),
  run: z.number().nullable(),
});
export type BenchmarkResultView = z.output<typeof BenchmarkResultView>;

/** A column of the results table: a version, a trial or a prefix. */
export const ResultColumn = z.object({
  name: z.string(),
  against: z.string().describe("The baseline of the results."),
  isAwaited: z.boolean().describe("Whether a missing result is still expected."),
  benchmarks: z.array(BenchmarkResultView),
});
export type ResultColumn = z.output<typeof ResultColumn>;

export const StudyView = z.object({
  id: z.number(),
  kind: z.enum(["prefixes", "versions", "flames"]),
  version: z.number().nullable(),
  title: z.string(),
  state: z.enum(["pending", "done", "error"]),
  message: z.string().nullable(),
  columns: z.array(ResultColumn),
  run: z.number().nullable().describe("For flame graphs: the ID of the run that produced them."),
});
export type StudyView = z.output<typeof StudyView>;

/** The samples and conditions of one result. */
export const CellDetails = z.object({
  samples: BenchmarkCell.shape.samples,
  settings: z.record(z.string(), z.string()),
  env: z.record(z.string(), z.string()),
  cache: z.enum(["warm", "cold"]),
  repeat: z.number(),
  confidence: z.number().describe("The confidence level of the interval."),
  own: ArmObservation.pick({ rows: true, plan: true }).nullable(),
  against: ArmObservation.pick({ rows: true, plan: true }).nullable(),
});
export type CellDetails = z.output<typeof CellDetails>;

export const DetailedBenchmarkResult = BenchmarkResultView.extend({
  of: z.string().describe("The version, trial or prefix that was measured."),
  against: z.string(),
  evidence: CellDetails.nullable(),
});
export type DetailedBenchmarkResult = z.output<typeof DetailedBenchmarkResult>;

export const BenchmarkDefinitionView = z.object({
  name: z.string(),
  source: z.string(),
  isStanding: z.boolean(),
});
export type BenchmarkDefinitionView = z.output<typeof BenchmarkDefinitionView>;

export const DurationEstimate = z.object({
  combinations: z.number(),
  samplesPerRound: z.number(),
  leastSeconds: z.number(),
  mostSeconds: z.number(),
  secondsPerSample: z.number(),
  isAssumed: z.boolean().describe("False if `secondsPerSample` comes from an earlier run or from pgbench's duration."),
});
export type DurationEstimate = z.output<typeof DurationEstimate>;

export const BenchmarkValidationResult = z.object({
  name: z.string().nullable(),
  mistakes: z.array(ValidationIssue),
  estimate: DurationEstimate.nullable(),
});
export type BenchmarkValidationResult = z.output<typeof BenchmarkValidationResult>;

export const PostedValue = z.object({
  label: z.string(),
  value: z.number(),
  unit: z.string(),
});
export type PostedValue = z.output<typeof PostedValue>;

export const PostedTable = z.object({
  name: z.string(),
  problem: z.string().nullable().describe("The parse error, in which case `columns` is empty."),
  columns: z
    .array(
      z.object({
        name: z.string(),
        values: z.array(z.string()),
        numbers: z.array(z.number().nullable()).nullable(),
        isAmbiguous: z.boolean(),
      }),
    )
    .describe("`numbers` is null unless every value is an unambiguous number or is missing."),
});
export type PostedTable = z.output<typeof PostedTable>;

/** A passage or an attachment of a mail. */
export const PostedResults = z.object({
  mailId: z.number(),
  messageId: z.string(),
  senderName: z.string(),
  date: z.string().nullable(),
  passage: z.string().nullable(),
  attachment: z.object({ number: z.number(), filename: z.string().nullable() }).nullable(),
  figures: z.array(PostedValue),
  tables: z.array(PostedTable),
});
export type PostedResults = z.output<typeof PostedResults>;

export const ClaimView = PostedResults.extend({
  id: z.number(),
  version: z.number().nullable(),
  measure: z.string().nullable(),
  by: z.string(),
});
export type ClaimView = z.output<typeof ClaimView>;

export const ClaimsView = z.object({
  claims: z.array(ClaimView),
  offers: z.array(PostedResults).describe("Posted results in a recognized format that are not pinned yet."),
});
export type ClaimsView = z.output<typeof ClaimsView>;
