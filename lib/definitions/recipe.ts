import { z } from "zod";
import { parseToml } from "../util/validation";

export const ShellCommandSchema = z.string().trim().min(1, "is empty");
export const TableNameSchema = z.string().regex(/^\w[\w.-]{0,63}$/, "may contain only letters, digits, _, . and -");

export function createTimeoutSecondsSchema(defaultSeconds: number): z.ZodDefault<z.ZodNumber> {
  return z.number().positive().max(21_600).default(defaultSeconds);
}

const GlobListSchema = z.array(z.string().min(1));
export const ToolNameSchema = z
  .string()
  .regex(/^\w[\w.:+-]{0,99}$/, "must be the name of a program, a library or a Perl module");
const EnvironmentVariablesSchema = z.record(
  z.string().regex(/^[A-Za-z_]\w*$/, "is not the name of a variable"),
  z.string(),
);

export const BuildProfile = z.strictObject({
  needs: z.array(ToolNameSchema).default([]),
  env: EnvironmentVariablesSchema.optional(),
  configure: ShellCommandSchema.optional(),
  run: ShellCommandSchema,
  relink: ShellCommandSchema.optional(),
  regression: ShellCommandSchema.optional(),
  scratch: GlobListSchema.optional(),
  bindir: z.string().min(1).optional(),
  timeout: createTimeoutSecondsSchema(3600),
});
export type BuildProfile = z.output<typeof BuildProfile>;

export const TestSuite = z
  .strictObject({
    profile: TableNameSchema.default("default"),
    env: EnvironmentVariablesSchema.optional(),
    hosts: z.array(z.string().regex(/^[\da-f.:]+( [\w.-]+)+$/, "must be an address and host names")).optional(),
    setup: ShellCommandSchema.optional(),
    run: ShellCommandSchema,
    format: z.enum(["tap", "junit", "meson"]).default("tap"),
    report: z.string().min(1).optional(),
    diffs: z.string().min(1).optional(),
    each: GlobListSchema.optional(),
    touched: GlobListSchema.optional(),
    picks_tests: z.boolean().default(false),
    logs: z.string().min(1).optional(),
    program: z.string().min(1).optional(),
    timeout: createTimeoutSecondsSchema(1800),
  })
  .refine((suite) => suite.format !== "junit" || suite.report, {
    path: ["report"],
    error: "is missing: the junit format needs the path of its report",
  });
export type TestSuite = z.output<typeof TestSuite>;

export const ProbeConfig = z.strictObject({
  profile: TableNameSchema.default("default"),
  prepare: ShellCommandSchema.optional(),
  timeout: createTimeoutSecondsSchema(600),
});
export type ProbeConfig = z.output<typeof ProbeConfig>;

/** An alternative configuration for every suite and probe, such as a sanitizer build. */
const TestMode = z.strictObject({
  profile: TableNameSchema.optional(),
  prepare: ShellCommandSchema.optional(),
  timeout: createTimeoutSecondsSchema(21_600),
});
export type TestMode = z.output<typeof TestMode>;

const InheritingTablesSchema = z.record(z.string(), z.looseObject({ like: z.string().optional() }));

/** A table with a `like` key inherits the keys of the earlier table that it names. */
function resolveTableInheritance(input: unknown, context: z.RefinementCtx): unknown {
  const { data: tables } = InheritingTablesSchema.safeParse(input);
  if (!tables) return input;
  const resolvedTables = new Map<string, object>();
  for (const [name, { like, ...overrides }] of Object.entries(tables)) {
    if (like !== undefined && !resolvedTables.has(like)) {
      context.addIssue({ code: "custom", path: [name, "like"], message: "must name a table above it" });
    }
    resolvedTables.set(name, { ...resolvedTables.get(like ?? ""), ...overrides });
  }
  return Object.fromEntries(resolvedTables);
}

export const Recipe = z
  .strictObject({
    expected: GlobListSchema.default([
      "**/{expected,__snapshots__}/**",
      "**/*.{out,expected,golden,snap,stdout,stderr}",
    ]),
    documentation: GlobListSchema.default([]),
    needs: z.array(ToolNameSchema).default([]),
    related: z.record(z.string().min(1), GlobListSchema).default({}),
    build: z
      .preprocess(resolveTableInheritance, z.record(TableNameSchema, BuildProfile))
      .refine((profiles) => Object.keys(profiles).length > 0, "needs a [build.default] table"),
    test: z.preprocess(resolveTableInheritance, z.record(TableNameSchema, TestSuite)).default({}),
    probe: ProbeConfig.optional(),
    mode: z.record(TableNameSchema, TestMode).default({}),
  })
  .superRefine((recipe, context) => {
    const checkProfileExists = (path: string[], profile: string | undefined): void => {
      if (profile === undefined || Object.hasOwn(recipe.build, profile)) return;
      context.addIssue({ code: "custom", path, message: `needs a [build.${profile}] table` });
    };
    checkProfileExists(["probe"], recipe.probe?.profile);
    for (const table of ["test", "mode"] as const)
      for (const [name, { profile }] of Object.entries(recipe[table])) checkProfileExists([table, name], profile);
  });
export type Recipe = z.output<typeof Recipe>;

export function parseRecipe(source: string): Recipe {
  const recipe = parseToml(Recipe, source, "recipe");
  for (const profile of Object.values(recipe.build)) profile.needs.unshift(...recipe.needs);
  return recipe;
}
