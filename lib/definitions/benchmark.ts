import { z } from "zod";
import { LIMITS } from "../config/limits";
import { parseToml } from "../util/validation";
import { createTimeoutSecondsSchema, TableNameSchema } from "./recipe";
import {
  BenchmarkParams,
  findPlaceholders,
  IdentifierSchema,
  listParamCombinations,
  ScalarSchema,
  substituteParams,
  substituteParamsInTable,
} from "./scenarios";
import { canUseBuffers, splitSqlStatements } from "./sql-statements";

const ServerSettingsSchema = z
  .record(z.string().regex(/^[A-Za-z_][\w.]*$/, "is not the name of a setting"), ScalarSchema)
  .default({});

export const Metric = z.enum(["time", "buffers", "tps", "latency", "peak-memory", "value"]);
export type Metric = z.output<typeof Metric>;

const BenchmarkKindSchema = z.enum(["sql", "pgbench", "command"]);
const METRICS_BY_KIND: Record<z.output<typeof BenchmarkKindSchema>, Metric[]> = {
  sql: ["time", "buffers", "peak-memory", "value"],
  pgbench: ["tps", "latency"],
  command: ["time", "peak-memory", "value"],
};

const ParamValuesSchema = z
  .array(ScalarSchema, "must be a list, such as [1, 10]")
  .min(1, "is empty")
  .refine((values) => new Set(values.map(String)).size === values.length, "contains a duplicate value");

const createPositiveIntegerSchema = (max: number): z.ZodType<number> =>
  z.coerce.number("must be a number").int("must be a whole number").min(1).max(max);

/** The [pgbench] table after parameter substitution. */
const PgbenchOptions = z.strictObject({
  init: z.string().optional(),
  builtin: z.enum(["tpcb-like", "simple-update", "select-only"]).optional(),
  clients: createPositiveIntegerSchema(1000).default(1),
  protocol: z.enum(["simple", "extended", "prepared"]).default("simple"),
  seconds: createPositiveIntegerSchema(3600).default(5),
});
export type PgbenchOptions = z.output<typeof PgbenchOptions>;

const BenchmarkFieldsSchema = z.strictObject({
  name: z
    .string()
    .trim()
    .min(1, "is empty")
    .max(200)
    .regex(/^\P{Cc}*$/u, "must be one line"),
  kind: BenchmarkKindSchema,
  profile: TableNameSchema.default("default"),
  setup: z.string().default(""),
  before: z.string().trim().default(""),
  run: z.string().trim().default(""),
  repeat: z.int().min(1).max(1000).default(1),
  metrics: z.array(Metric).min(1, "is empty").optional(),
  better: z.enum(["lower", "higher"]).default("lower"),
  cache: z.enum(["warm", "cold"]).default("warm"),
  database: z.enum(["empty", "regression"]).default("empty"),
  runner: TableNameSchema.optional(),
  timeout: createTimeoutSecondsSchema(600),
  minutes: z.number().min(0).max(600).optional(),
  paths: z
    .array(
      z
        .string()
        .max(500)
        .regex(/^(?![!/]|\.\/)./, "must be a path from the top of the tree, without ! or / in front"),
    )
    .min(1, "is empty")
    .max(100)
    .optional(),
  params: z.record(IdentifierSchema, ParamValuesSchema).default({}),
  settings: ServerSettingsSchema,
  variants: z
    .record(
      TableNameSchema,
      z.strictObject({
        settings: ServerSettingsSchema,
        env: BenchmarkParams.default({}),
        patch: z.string().default(""),
      }),
    )
    .default({}),
  pgbench: z.record(z.string(), ScalarSchema).default({}),
});
export type Benchmark = Omit<z.output<typeof BenchmarkFieldsSchema>, "metrics"> & { metrics: Metric[] };

type BenchmarkIssue = [path: PropertyKey[], message: string];

function* findUnknownPlaceholders(value: unknown, path: string[], params: object): Generator<BenchmarkIssue> {
  if (typeof value === "object" && value !== null) {
    for (const [key, child] of Object.entries(value)) yield* findUnknownPlaceholders(child, [...path, key], params);
    return;
  }
  for (const name of findPlaceholders(String(value)))
    if (!Object.hasOwn(params, name)) yield [path, `{{${name}}} is not under [params]`];
}

function* findKindMismatches(benchmark: Benchmark): Generator<BenchmarkIssue> {
  const { kind, run, metrics, pgbench, variants } = benchmark;
  const hasKeys = (table: object): boolean => Object.keys(table).length > 0;
  for (const metric of metrics.filter((metric) => !METRICS_BY_KIND[kind].includes(metric)))
    yield [["metrics"], `kind "${kind}" supports ${METRICS_BY_KIND[kind].join(", ")}, but not ${metric}`];
  if (kind !== "pgbench" && hasKeys(pgbench)) yield [["pgbench"], 'needs kind = "pgbench"'];
  if (!run && !pgbench.builtin) yield [["run"], "is missing"];
  if (run && pgbench.builtin) yield [["run"], "give a script here or pgbench.builtin, not both"];
  if (kind !== "command") return;
  const requiresServerMessage = 'needs kind = "sql" or "pgbench"';
  if (hasKeys(benchmark.settings)) yield [["settings"], requiresServerMessage];
  if (benchmark.database !== "empty") yield [["database"], requiresServerMessage];
  for (const [name, { settings }] of Object.entries(variants))
    if (hasKeys(settings)) yield [["variants", name, "settings"], requiresServerMessage];
}

/** Excludes EXPLAIN, since the count would include the buffers that its planning uses. */
function canCountBuffers(statement: string): boolean {
  return canUseBuffers(statement) && !/^explain\b/i.test(statement);
}

function* findBenchmarkIssues(benchmark: Benchmark): Generator<BenchmarkIssue> {
  const { setup, before, run, settings, variants, pgbench, params, cache, repeat, metrics } = benchmark;
  const placeholderIssues = [
    ...findUnknownPlaceholders({ setup, before, run, settings, variants, pgbench }, [], params),
  ];
  yield* placeholderIssues;
  yield* findKindMismatches(benchmark);
  if (cache === "cold" && repeat > 1) yield [["repeat"], "only the first run of a sample would be cold"];

  const combinationCount = Object.values(params).reduce(
    (product, values) => product * values.length,
    1 + Object.keys(variants).length,
  );
  if (combinationCount > LIMITS.benchmarkCombinations) {
    const excess = `${combinationCount.toLocaleString("en")} combinations, over the limit of ${LIMITS.benchmarkCombinations}`;
    yield [["params"], `the parameters and variants give ${excess}. Split the benchmark.`];
    return;
  }
  for (const combination of placeholderIssues.length > 0 ? [] : listParamCombinations(benchmark)) {
    const issues = PgbenchOptions.safeParse(substituteParamsInTable(pgbench, combination)).error?.issues ?? [];
    yield* issues.map(({ path, message }): BenchmarkIssue => [["pgbench", ...path], message]);
    if (issues.length > 0) return;
    if (
      metrics.includes("buffers") &&
      run &&
      !splitSqlStatements(substituteParams(run, combination)).some(canCountBuffers)
    ) {
      yield [["run"], "the buffers metric needs a statement that reads or writes data, other than EXPLAIN"];
      return;
    }
  }
}

export const Benchmark = BenchmarkFieldsSchema.transform((fields, context): Benchmark => {
  const defaultMetrics: Metric[] = fields.kind === "pgbench" ? ["tps", "latency"] : ["time"];
  const benchmark = { ...fields, metrics: [...new Set(fields.metrics ?? defaultMetrics)] };
  for (const [path, message] of findBenchmarkIssues(benchmark)) context.addIssue({ code: "custom", path, message });
  return benchmark;
});

export function parseBenchmark(source: string): Benchmark {
  return parseToml(Benchmark, source, "benchmark");
}

export function resolvePgbenchOptions(benchmark: Benchmark, params: BenchmarkParams): PgbenchOptions {
  return PgbenchOptions.parse(substituteParamsInTable(benchmark.pgbench, params));
}

/** Returns how long undecided cells are sampled after the first interim analysis. */
export function getExtraSamplingSeconds({ minutes }: Benchmark): number {
  return 60 * (minutes ?? LIMITS.benchmarkMinutesAfterFirstLook);
}

/** The inputs of a verdict. Shared, so that the runner stops on the same verdict that the server shows. */
export function getMetricProperties(
  benchmark: Benchmark,
  metric: Metric,
): { better: "lower" | "higher"; isCount: boolean } {
  const better = metric === "value" ? benchmark.better : metric === "tps" ? "higher" : "lower";
  // A count can be deterministic, whereas two timings are equal only by chance.
  return { better, isCount: metric === "buffers" || metric === "peak-memory" || metric === "value" };
}
