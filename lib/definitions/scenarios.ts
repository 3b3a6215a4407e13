import { z } from "zod";

export const ScalarSchema = z.union([z.string(), z.number(), z.boolean()], "must be a string, a number or a boolean");
export const IdentifierSchema = z.string().regex(/^[A-Za-z_]\w*$/, "may contain only letters, digits and _");
const PLACEHOLDER_PATTERN = /\{\{\s*([A-Za-z_]\w*)\s*\}\}/g;

export const BenchmarkParams = z.record(IdentifierSchema, ScalarSchema);
export type BenchmarkParams = z.output<typeof BenchmarkParams>;

/** One parameter combination and an optional variant, measured on each build. */
export interface Scenario {
  params: BenchmarkParams;
  variant: string | null;
}

interface ParameterSweep {
  params: Record<string, BenchmarkParams[string][]>;
  variants: object;
}

/** Every combination of the parameters. Names are sorted, since jsonb does not keep their order. */
export function listParamCombinations({ params }: ParameterSweep): BenchmarkParams[] {
  return Object.entries(params)
    .sort(([left], [right]) => (left < right ? -1 : 1))
    .reduce<BenchmarkParams[]>(
      (combinations, [name, values]) =>
        combinations.flatMap((combination) => values.map((value) => ({ ...combination, [name]: value }))),
      [{}],
    );
}

export function listScenarios(sweep: ParameterSweep): Scenario[] {
  const variants = [null, ...Object.keys(sweep.variants).sort()];
  return listParamCombinations(sweep).flatMap((params) => variants.map((variant) => ({ params, variant })));
}

export function findPlaceholders(template: string): Set<string> {
  return new Set(template.matchAll(PLACEHOLDER_PATTERN).map(([, name = ""]) => name));
}

export function substituteParams(template: string, params: BenchmarkParams): string {
  return template.replace(PLACEHOLDER_PATTERN, (_, name: string) => String(params[name]));
}

export function substituteParamsInTable(table: BenchmarkParams, params: BenchmarkParams): Record<string, string> {
  return Object.fromEntries(
    Object.entries(table).map(([name, value]) => [name, substituteParams(String(value), params)]),
  );
}

interface VariantDefinition {
  settings: BenchmarkParams;
  env: BenchmarkParams;
  patch: string;
}

/** Returns a scenario's settings, environment and patch. The variant's settings override the benchmark's. */
export function resolveVariant(
  benchmark: { settings: BenchmarkParams; variants: Record<string, VariantDefinition> },
  { params, variant }: Scenario,
): { settings: Record<string, string>; env: Record<string, string>; patch: string } {
  const { settings = {}, env = {}, patch = "" } = (variant && benchmark.variants[variant]) || {};
  return {
    settings: substituteParamsInTable({ ...benchmark.settings, ...settings }, params),
    env: substituteParamsInTable(env, params),
    patch: substituteParams(patch, params),
  };
}
