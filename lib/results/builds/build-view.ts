import picomatch from "picomatch";
import type { ApplyView, BuildView, CheckState } from "../../api/schemas/series";
import type { BreakingCommit } from "../../apply/breaking-commit";
import { getTargetFiles } from "../../apply/targets";
import { findNewWarnings } from "../../runner-protocol/compiler-warnings";
import type { BuildJob } from "../../runner-protocol/jobs";
import type { CompilerWarning } from "../../runner-protocol/reports";
import { toBaseJob } from "../../runs/jobs";
import { getRunDurationSeconds } from "../../runs/runs";
import { findRunForJob, type SeriesRunState, type TargetRunState, toReferenceJob } from "../run-state";

export function computeApplyView({ applyError, versions }: SeriesRunState, targetState: TargetRunState): ApplyView {
  const { target, source, skipReason } = targetState;
  const message = target?.note ?? skipReason ?? applyError;
  const isNewest = targetState === versions.findLast((version) => !version.skipReason);
  return {
    state: target?.state ?? (skipReason ? "skipped" : applyError ? "error" : "pending"),
    base: target?.base ?? null,
    baseReason: target?.baseReason ?? null,
    commit: source?.head.commit ?? null,
    way: (target?.applyStrategy ?? null) as ApplyView["way"],
    message,
    needsRebase: isNewest ? ((target?.brokenBy ?? null) as BreakingCommit | null) : null,
  };
}

function createEmptyBuildView(state: CheckState, message: string | null = null): BuildView {
  return { state, message, seconds: null, run: null, warnings: [], uncompiledFiles: [] };
}

/**
 * Returns the builds of the base, the prerequisites and the target. Each is required once the previous one has passed.
 */
export function getBuildJobChain(targetState: TargetRunState, job: BuildJob): BuildJob[] {
  return [toBaseJob(job), toReferenceJob(targetState, job), job];
}

/** A recursive make reports a file name without its directory. */
function resolveWarningPath({ target }: TargetRunState, warning: CompilerWarning): CompilerWarning {
  const [file, secondMatch] = getTargetFiles(target).filter(({ path }) => `/${path}`.endsWith(`/${warning.path}`));
  return file && !secondMatch ? { ...warning, path: file.path } : warning;
}

/** Excludes the files of a prerequisite series, and expected-output files that only look like source code. */
function filterUncompiledFiles({ target, recipe }: TargetRunState, paths: readonly string[]): string[] {
  if (paths.length === 0) return [];
  const isExpectedOutput = picomatch(recipe?.expected ?? [], { dot: true });
  const changedPaths = new Set(getTargetFiles(target).map(({ path }) => path));
  return paths.filter((path) => changedPaths.has(path) && !isExpectedOutput(path));
}

/** A build failure of the base or the prerequisites is reported as an error, never as a failure of the patch. */
export function computeProfileBuildView(
  runState: SeriesRunState,
  targetState: TargetRunState,
  job: BuildJob,
): BuildView {
  const [baseRun, referenceRun, targetRun] = getBuildJobChain(targetState, job).map((chainJob) =>
    findRunForJob(runState, chainJob),
  );
  for (const [run, name] of [[baseRun, "base"] as const, [referenceRun, "prerequisite series"] as const]) {
    const message = run?.error ?? (run?.result?.failure && `The ${name} does not build:\n${run.result.failure}`);
    if (run && message) return { ...createEmptyBuildView("error", message), run: run.id };
  }
  if (!targetRun) return { ...createEmptyBuildView("pending"), run: baseRun?.id ?? null };
  return {
    state: targetRun.error ? "error" : !targetRun.result ? "pending" : targetRun.result.passed ? "passed" : "failed",
    message: targetRun.error ?? targetRun.result?.failure ?? null,
    seconds: getRunDurationSeconds(targetRun),
    run: targetRun.id,
    warnings: findNewWarnings(referenceRun?.result?.warnings ?? [], targetRun.result?.warnings ?? []).map((warning) =>
      resolveWarningPath(targetState, warning),
    ),
    uncompiledFiles: filterUncompiledFiles(targetState, targetRun.result?.uncompiledFiles ?? []),
  };
}

const STATES_BY_SEVERITY: CheckState[] = ["failed", "error", "pending", "passed"];

export function aggregateBuildViews(
  runState: SeriesRunState,
  targetState: TargetRunState,
  jobs: readonly BuildJob[],
): BuildView {
  const builds = jobs.map((job) => computeProfileBuildView(runState, targetState, job));
  const [worstBuild = createEmptyBuildView("pending")] = builds.toSorted(
    (a, b) => STATES_BY_SEVERITY.indexOf(a.state) - STATES_BY_SEVERITY.indexOf(b.state),
  );
  const warnings: CompilerWarning[] = [];
  for (const build of builds) warnings.push(...findNewWarnings(warnings, build.warnings));
  const uncompiledFiles = worstBuild.uncompiledFiles.filter((path) =>
    builds.every((build) => build.uncompiledFiles.includes(path)),
  );
  return { ...worstBuild, warnings, uncompiledFiles };
}

export function computeBuildView(runState: SeriesRunState, targetState: TargetRunState): BuildView {
  const { applyError, recipe } = runState;
  if (targetState.skipReason || (targetState.target && !targetState.source)) return createEmptyBuildView("skipped");
  if (!recipe)
    return createEmptyBuildView(
      "skipped",
      "The project has no recipe. An admin can set one with `patchbench project set`.",
    );
  if (targetState.isDocumentationOnly)
    return createEmptyBuildView("skipped", "This version changes only documentation, so it is not built.");
  if (targetState.configurationError) return createEmptyBuildView("error", targetState.configurationError);
  const worstBuild = aggregateBuildViews(runState, targetState, targetState.builds);
  return worstBuild.state === "pending" && applyError ? createEmptyBuildView("error", applyError) : worstBuild;
}
