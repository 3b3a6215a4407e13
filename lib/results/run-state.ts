import picomatch from "picomatch";
import { isAutoTriggered, QUOTA_REACHED_MESSAGE } from "../apply/build-quota";
import { loadRebasedVersions, loadStudies, type RebasedVersion, type StoredStudy } from "../apply/studies";
import { getTargetInventory, type TargetInventory } from "../apply/target-inventory";
import {
  getApplySkipReason,
  getSourceAfterPatches,
  getTargetFiles,
  getTargetSource,
  loadTargets,
  loadTrials,
} from "../apply/targets";
import type { Transaction } from "../db/client";
import { withSnapshot } from "../db/client";
import type { Probe, Target, Trial } from "../db/generated/client";
import type { Benchmark } from "../definitions/benchmark";
import type { Recipe } from "../definitions/recipe";
import { resolveRecipe, selectRecipeForTree } from "../projects/recipes";
import type { BuildJob, Job, JobSource, TestJob } from "../runner-protocol/jobs";
import { getJobKey } from "../runs/job-key";
import { createBuildJobs } from "../runs/jobs";
import { getEffectiveRun } from "../runs/rerun";
import { loadSeriesRuns } from "../runs/run-cache";
import type { Run } from "../runs/runs";
import { type PlannedSuite, planSuites, type SuiteScope } from "../runs/suite-plan";
import { loadSeriesInTransaction, type StoredSeries } from "../series/queries/load-series";
import { findVersionByMailId } from "../series/queries/series-accessors";
import { loadBenchmarkDefinitions } from "./benchmarks/definitions";

/** A version, or a trial of one. */
export interface TargetRunState {
  target: Target | null;
  /** Null until the patches have been applied. */
  source: JobSource | null;
  /** The reason why the target will not be applied, if it is skipped. */
  skipReason: string | null;
  /** Set if a trial requests a mode or suite that the recipe does not define. */
  configurationError?: string | null;
  /** The project's recipe, or the built-in recipe that replaces it for this tree. */
  recipe: Recipe | null;
  /** Null until the target has applied, and its tree has been listed. */
  inventory: TargetInventory | null;
  isDocumentationOnly?: true;
  builds: BuildJob[];
  suites: PlannedSuite[];
  /** The number of the recipe's suites that do not run on this target. */
  omittedSuiteCount: number;
}

export interface TrialRunState extends TargetRunState {
  trial: Trial;
  /** Null if the trial's mail no longer contains a version. */
  versionNumber: number | null;
}

/** The state of the builds, tests and benchmarks of a series. */
export interface SeriesRunState {
  applyError: string | null;
  recipe: Recipe | null;
  benchmarks: Benchmark[];
  probes: Probe[];
  studies: StoredStudy[];
  rebases: RebasedVersion[];
  versions: TargetRunState[];
  trials: TrialRunState[];
  /** By job key, oldest first. The runs are cached and shared between requests, so they must not be mutated. */
  runs: ReadonlyMap<string, Run>;
}

export function findRunForJob<Kind extends Job>({ runs }: SeriesRunState, job: Kind): Run<Kind> | undefined {
  return runs.get(getJobKey(job)) as Run<Kind> | undefined;
}

/** Returns `job` for the tree that the target is compared with: the base plus any prerequisite patches. */
export function toReferenceJob<Kind extends BuildJob | TestJob>({ target }: TargetRunState, job: Kind): Kind {
  return target ? { ...job, source: getSourceAfterPatches(target, target.prerequisitePatchCount) } : job;
}

const NO_PLANNED_JOBS = { builds: [], suites: [], omittedSuiteCount: 0 } satisfies Partial<TargetRunState>;

interface SuiteSelection extends Pick<SuiteScope, "only"> {
  modeName?: string | null;
  /** Whether to run a suite that is unrelated to the changed files. */
  shouldRunUnrelatedSuite(job: TestJob): boolean;
  /** A trial is an explicit request, so it also runs on a documentation-only change. */
  isTrial?: boolean;
}

function computeTargetRunState(
  storedRecipe: string | null,
  target: Target | undefined,
  selection: SuiteSelection,
): TargetRunState {
  const source = getTargetSource(target);
  const inventory = storedRecipe !== null && target && source ? getTargetInventory(storedRecipe, target) : null;
  const recipe = storedRecipe === null ? null : selectRecipeForTree(storedRecipe, inventory ?? { hasMeson: true });
  const targetState = { ...NO_PLANNED_JOBS, target: target ?? null, source, skipReason: null, recipe, inventory };
  if (!recipe || !source) return targetState;
  const changedPaths = getTargetFiles(targetState.target).map(({ path }) => path);
  const isDocumentation = picomatch(recipe.documentation, { dot: true });
  if (!selection.isTrial && changedPaths.length > 0 && changedPaths.every((path) => isDocumentation(path)))
    return { ...targetState, isDocumentationOnly: true };

  const { modeName, only, shouldRunUnrelatedSuite } = selection;
  const mode = modeName && Object.hasOwn(recipe.mode, modeName) ? recipe.mode[modeName] : undefined;
  const allSuites = planSuites(recipe, source, { changedPaths, directories: inventory?.directories ?? [], mode, only });
  const suites = allSuites.filter(({ job, relation }) => relation !== "other" || shouldRunUnrelatedSuite(job));
  const jobs = suites.map(({ job }) => job);
  return {
    ...targetState,
    suites,
    omittedSuiteCount: allSuites.length - suites.length,
    builds: createBuildJobs(recipe, source, jobs),
  };
}

function computeTrialRunState(series: StoredSeries, trial: Trial, target: Target | undefined): TrialRunState {
  const { mode: modeName, only, allSuites } = trial;
  const version = findVersionByMailId(series, trial.mailId);
  const skipReason = version ? getApplySkipReason(series, version) : "The trial's mail no longer contains a version.";
  const selection = { modeName, only, shouldRunUnrelatedSuite: () => allSuites || only.length > 0, isTrial: true };
  const targetState = computeTargetRunState(series.project.recipe, skipReason ? undefined : target, selection);
  const unknownSuite = only.find((name) => !targetState.suites.some(({ job }) => name.split("/")[0] === job.suiteName));
  const missingDefinition =
    modeName && !Object.hasOwn(targetState.recipe?.mode ?? {}, modeName)
      ? `mode ${modeName}`
      : unknownSuite && targetState.inventory && `suite ${unknownSuite.split("/")[0]}`;
  const configurationError = missingDefinition ? `The recipe has no ${missingDefinition}.` : null;
  return {
    ...targetState,
    ...(configurationError && NO_PLANNED_JOBS),
    skipReason,
    trial,
    versionNumber: version?.number ?? null,
    configurationError,
  };
}

/**
 * At test level `full`, the newest version runs every suite. Otherwise, unrelated suites only keep existing results.
 */
function computeVersionRunStates(
  series: StoredSeries,
  targets: ReadonlyMap<string, Target>,
  runs: SeriesRunState["runs"],
): TargetRunState[] {
  const { recipe, testLevel } = series.project;
  const skipReasons = series.versions.map((version) => {
    const isThrottled = series.throttledUntil && isAutoTriggered(series, version) && !targets.has(version.targetKey);
    return getApplySkipReason(series, version) ?? (isThrottled ? QUOTA_REACHED_MESSAGE : null);
  });
  const newestIndex = skipReasons.lastIndexOf(null);
  // A cheap prefilter that avoids hashing the job of every suite of every version.
  const finishedSuiteKeys = new Set(
    Array.from(
      runs.values(),
      ({ job, result }) => result && job.kind === "test" && job.source.head.tree + job.suiteName,
    ),
  );
  const hasResult = (job: TestJob): boolean =>
    finishedSuiteKeys.has(job.source.head.tree + job.suiteName) && !!runs.get(getJobKey(job))?.result;
  return series.versions.map((version, index) => {
    const skipReason = skipReasons[index] ?? null;
    const shouldRunUnrelatedSuite = index === newestIndex && testLevel === "full" ? () => true : hasResult;
    return {
      ...computeTargetRunState(recipe, skipReason ? undefined : targets.get(version.targetKey), {
        shouldRunUnrelatedSuite,
      }),
      skipReason,
    };
  });
}

/** `tx` must come from `withSnapshot`, as `loadSeriesRuns` requires. */
export async function loadRunState(tx: Transaction, series: StoredSeries): Promise<SeriesRunState> {
  const where = { seriesId: series.id };
  // Only watched series have these rows, and an archive contains thousands of unwatched ones.
  const loadIfWatched = async <Item>(load: () => Promise<Item[]>): Promise<Item[]> => (series.watched ? load() : []);
  const trials = await loadIfWatched(() => loadTrials(tx, series.id));
  const targets = series.watched ? await loadTargets(tx, series, trials) : new Map<string, Target>();
  const studies = await loadIfWatched(() => loadStudies(tx, series));
  const storedRuns = await loadIfWatched(() => loadSeriesRuns(tx, series.id));
  const runs = new Map(storedRuns.map((run) => [run.key, getEffectiveRun(run)]));
  const versions = computeVersionRunStates(series, targets, runs);
  return {
    applyError: series.applyError,
    recipe: series.project.recipe === null ? null : resolveRecipe(series.project.recipe),
    benchmarks: (await loadIfWatched(() => loadBenchmarkDefinitions(tx, series))).map(({ benchmark }) => benchmark),
    probes: await loadIfWatched(() => tx.probe.findMany({ where: { mail: where }, orderBy: { id: "asc" } })),
    studies,
    rebases: await loadIfWatched(() => loadRebasedVersions(tx, series, targets, studies)),
    versions,
    trials: trials.map((trial) => computeTrialRunState(series, trial, targets.get(trial.targetKey))),
    runs,
  };
}

export function loadSeriesWithRunState(seriesId: number): Promise<{ series: StoredSeries; runState: SeriesRunState }> {
  return withSnapshot(async (tx) => {
    const series = await loadSeriesInTransaction(tx, seriesId);
    return { series, runState: await loadRunState(tx, series) };
  });
}
