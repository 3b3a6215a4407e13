import { loadRunnerNames } from "../../accounts/tokens";
import type { BenchmarkValidationResult, DurationEstimate } from "../../api/schemas/performance";
import type { Project } from "../../db/generated/client";
import { Benchmark } from "../../definitions/benchmark";
import { resolveRecipe } from "../../projects/recipes";
import { AppError } from "../../util/app-error";
import { hashJson } from "../../util/hash";
import { findTomlKeyLine } from "../../util/toml-key-line";
import { createTomlValidationError, tryParseToml } from "../../util/validation";
import { computeBuildView } from "../builds/build-view";
import { loadSeriesWithRunState } from "../run-state";
import { estimateBenchmarkDuration, getDurationLimitError } from "./duration-estimate";
import { findBenchmarkProfile } from "./jobs";

/** The series that a benchmark is added to or, for a standing benchmark, only the project. */
interface BenchmarkOwner {
  project: Project;
  /** The series ID. It is named `id` so that a `StoredSeries` can be passed as the owner. */
  id?: number;
}

/** Checks the project's recipe, because no tree is known yet. Both built-in recipes define the same profiles. */
async function findProjectCompatibilityError(
  { repo, recipe, name }: Project,
  benchmark: Benchmark,
): Promise<[key: string, message: string] | null> {
  if (!repo || recipe === null)
    return [
      "",
      `the project needs a repository and a recipe, which an admin can set with \`patchbench project set ${name}\``,
    ];
  const profile = findBenchmarkProfile({ recipe: resolveRecipe(recipe) }, benchmark);
  const tableHeader = `[build.${benchmark.profile}]`;
  if (!profile) return ["profile", `the recipe has no ${tableHeader} table`];
  if (benchmark.kind !== "command" && !profile.bindir)
    return ["kind", `the recipe needs \`bindir\` under ${tableHeader}, the directory that contains postgres and psql`];
  if (benchmark.database === "regression" && !profile.regression)
    return [
      "database",
      `the recipe needs \`regression\` under ${tableHeader}, the command that creates the regression database`,
    ];
  const { runner } = benchmark;
  if (runner && !(await loadRunnerNames()).includes(runner)) return ["runner", `no runner is named ${runner}`];
  return null;
}

/** An earlier run predicts the sample duration only if these fields are unchanged. */
const hashBenchmarkWorkload = ({ name, setup, before, run, repeat }: Benchmark): string =>
  hashJson(name, setup, before, run, repeat);

async function loadDurationEstimate({ id }: BenchmarkOwner, benchmark: Benchmark): Promise<DurationEstimate> {
  if (!id) return estimateBenchmarkDuration(benchmark, 1, null);
  const { runState } = await loadSeriesWithRunState(id);
  const unbuildableVersions = runState.versions.filter(
    (targetState) =>
      targetState.target && ["failed", "skipped"].includes(computeBuildView(runState, targetState).state),
  );
  const previousTiming = [...runState.runs.values()]
    .flatMap(({ job, result }) =>
      result?.kind === "benchmark" &&
      "benchmark" in job &&
      hashBenchmarkWorkload(job.benchmark) === hashBenchmarkWorkload(benchmark)
        ? [result.spent]
        : [],
    )
    .findLast(({ samples }) => samples > 0);
  return estimateBenchmarkDuration(
    benchmark,
    Math.max(1, runState.versions.length - unbuildableVersions.length),
    previousTiming ? previousTiming.seconds / previousTiming.samples : null,
  );
}

export async function validateBenchmark(owner: BenchmarkOwner, source: string): Promise<BenchmarkValidationResult> {
  const { data: benchmark, mistakes: issues } = tryParseToml(Benchmark, source);
  if (!benchmark) return { name: null, mistakes: issues, estimate: null };
  const estimate = await loadDurationEstimate(owner, benchmark);
  const durationError = getDurationLimitError(estimate);
  const keyError =
    (await findProjectCompatibilityError(owner.project, benchmark)) ??
    (durationError ? (["params", durationError] as const) : null);
  if (keyError) issues.push({ line: findTomlKeyLine(source, [keyError[0]]), message: keyError[1] });
  return { name: benchmark.name, mistakes: issues, estimate };
}

export async function requireValidBenchmark(
  owner: BenchmarkOwner,
  source: string,
): Promise<{ name: string; estimate: DurationEstimate }> {
  const { name, mistakes: issues, estimate } = await validateBenchmark(owner, source);
  if (!name || !estimate || issues.length > 0) throw createTomlValidationError("benchmark", issues);
  return { name, estimate };
}

export function createDuplicateNameError(name: string): AppError {
  return new AppError("conflict", `Another benchmark is named "${name}". Choose another name.`);
}

export function assertNoConcurrentEdit(originalSource: string | undefined, stored: { source: string } | null): void {
  if (originalSource !== undefined && stored && stored.source !== originalSource)
    throw new AppError(
      "conflict",
      "Another user changed this benchmark while you were editing it. Compare both versions, and save again.",
    );
}
