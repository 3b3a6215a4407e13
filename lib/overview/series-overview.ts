import type { TriageView } from "../api/schemas/review";
import type { CheckResults, ProgressView, SeriesView, TrialView } from "../api/schemas/series";
import type { UpstreamStatus } from "../api/schemas/upstream";
import type { Transaction } from "../db/client";
import { withSnapshot } from "../db/client";
import { pollUntil, type WaitOptions } from "../db/events";
import { computeSeriesProgress } from "../planner/progress";
import {
  computeTrialBenchmarkViews,
  computeVersionBenchmarkViews,
  listBenchmarkMeasures,
} from "../results/benchmarks/benchmark-views";
import { computeApplyView, computeBuildView } from "../results/builds/build-view";
import { computePatchSteps } from "../results/patch-steps";
import { loadRunState, loadSeriesWithRunState, type SeriesRunState, type TargetRunState } from "../results/run-state";
import { computeStudyView } from "../results/studies/study-view";
import { computeTestsView } from "../results/tests/tests-view";
import { findBlockers } from "../review/blockers";
import { loadConcernRows, resolveConcernViews } from "../review/concerns/concern-queries";
import { computeProbeOutcome, toProbeView } from "../review/probes/probe-outcomes";
import { collectSeriesTrailers } from "../review/trailers";
import { getBlockerAcceptances } from "../review/triage/blocker-acceptances";
import { computeTriage, loadSeriesAnnotations, type StoredSeriesAnnotation } from "../review/triage/series-annotations";
import { computeTurn } from "../review/triage/turn";
import {
  loadSeriesBatchInTransaction,
  loadSeriesInTransaction,
  type StoredSeries,
  type StoredVersion,
} from "../series/queries/load-series";
import { loadOverlappingSeries } from "../series/queries/overlapping-series";
import { getComparedRef } from "../series/queries/series-accessors";
import { toSeriesOutline } from "../series/queries/series-outline";
import { loadRelatedSeries, loadUpstreamStatuses } from "../upstream/upstream-status";

function computeTargetResultViews(runState: SeriesRunState, targetState: TargetRunState): CheckResults {
  return {
    apply: computeApplyView(runState, targetState),
    build: computeBuildView(runState, targetState),
    tests: computeTestsView(runState, targetState),
  };
}

/** `SeriesView` without the fields that depend on other series. */
type StandaloneSeriesView = Omit<SeriesView, "related" | "overlaps">;

export interface SeriesSnapshot {
  series: StoredSeries;
  runState: SeriesRunState;
  annotations: StoredSeriesAnnotation[];
  view: StandaloneSeriesView;
}

function computeSeriesResults(
  series: StoredSeries,
  runState: SeriesRunState,
  upstreamStatus: UpstreamStatus,
  annotations: readonly StoredSeriesAnnotation[],
): Omit<StandaloneSeriesView, "concerns" | "turn" | keyof TriageView> {
  const outline = toSeriesOutline(series);
  const benchmarksByVersion = computeVersionBenchmarkViews(runState);
  const isCommitted = upstreamStatus.committed?.state === "committed";
  const measures = runState.benchmarks.flatMap(listBenchmarkMeasures);
  const trials = runState.trials.map(
    (targetState): TrialView => ({
      id: targetState.trial.id,
      version: targetState.versionNumber,
      title: targetState.trial.title,
      against: targetState.trial.prerequisitePatchCount > 0 ? "the series underneath" : "the base",
      ...computeTargetResultViews(runState, targetState),
      benchmarks: computeTrialBenchmarkViews(runState, targetState),
    }),
  );
  const canBuild = series.project.repo !== null && runState.recipe !== null;
  return {
    ...outline,
    ...upstreamStatus,
    pollProblem: series.pollError,
    versions: outline.versions.map((version, index) => {
      const targetState = runState.versions[index] as TargetRunState;
      const checkResults = computeTargetResultViews(runState, targetState);
      // A committed series conflicts with its own upstream commit, which needs no rebase.
      if (isCommitted) checkResults.apply.needsRebase = null;
      const results = {
        ...version,
        ...checkResults,
        steps: computePatchSteps(runState, targetState).views,
        benchmarks: benchmarksByVersion[index] ?? [],
        probes: runState.probes.map((probe) => computeProbeOutcome(runState, targetState, probe)),
      };
      const acceptances = getBlockerAcceptances(series.versions[index] as StoredVersion, annotations);
      return { ...results, blockers: findBlockers(results, { canBuild, measures, trials, acceptances }) };
    }),
    trials,
    studies: runState.studies.map((study) => computeStudyView(runState, study)),
    modes: Object.keys(runState.recipe?.mode ?? {}),
    measures,
    probes: runState.probes.map(toProbeView),
    trailers: collectSeriesTrailers(series),
    progress: computeSeriesProgress(runState),
  };
}

/**
 * Reads from `tx`, and returns one resolver per series. Call the resolvers after the transaction ends:
 * mapping a concern to a new version runs git and stores the result.
 */
async function prepareSeriesSnapshots(
  tx: Transaction,
  seriesList: readonly StoredSeries[],
): Promise<(() => Promise<SeriesSnapshot>)[]> {
  const seriesIds = seriesList.map(({ id }) => id);
  const upstreamStatuses = await loadUpstreamStatuses(tx, seriesList);
  const concernRowsBySeries = Map.groupBy(await loadConcernRows(tx, seriesIds), ({ mail }) => mail.seriesId);
  const annotationsBySeries = Map.groupBy(await loadSeriesAnnotations(tx, seriesIds), ({ seriesId }) => seriesId);
  const resolvers: (() => Promise<SeriesSnapshot>)[] = [];
  for (const [index, series] of seriesList.entries()) {
    const runState = await loadRunState(tx, series);
    const annotations = annotationsBySeries.get(series.id) ?? [];
    resolvers.push(async () => {
      const view = {
        ...computeSeriesResults(series, runState, upstreamStatuses[index] as UpstreamStatus, annotations),
        ...computeTriage(series, annotations),
        concerns: await resolveConcernViews(series, concernRowsBySeries.get(series.id) ?? []),
      };
      const turn = computeTurn({
        ...view,
        lastMail: series.mails.at(-1),
        isComparison: series.versions.some(getComparedRef),
      });
      return { series, runState, annotations, view: { ...view, turn } };
    });
  }
  return resolvers;
}

export async function loadSeriesSnapshots(seriesIds: readonly number[]): Promise<SeriesSnapshot[]> {
  const snapshots: SeriesSnapshot[] = [];
  const resolvers = await withSnapshot(async (tx) =>
    prepareSeriesSnapshots(tx, await loadSeriesBatchInTransaction(tx, seriesIds)),
  );
  for (const resolveSnapshot of resolvers) snapshots.push(await resolveSnapshot());
  return snapshots;
}

/** Loads the view for `patchbench show` and the series page, together with the data that it is computed from. */
export async function loadSeriesWithOverview(
  id: number,
): Promise<{ stored: StoredSeries; runState: SeriesRunState; overview: SeriesView }> {
  const { series, resolveSnapshot, related } = await withSnapshot(async (tx) => {
    const series = await loadSeriesInTransaction(tx, id);
    const [resolveSnapshot] = (await prepareSeriesSnapshots(tx, [series])) as [() => Promise<SeriesSnapshot>];
    return { series, resolveSnapshot, related: await loadRelatedSeries(tx, series) };
  });
  const [{ view, runState }, overlaps] = await Promise.all([resolveSnapshot(), loadOverlappingSeries(series)]);
  return { stored: series, runState, overview: { ...view, related, overlaps } };
}

export async function loadSeriesOverview(id: number): Promise<SeriesView> {
  return (await loadSeriesWithOverview(id)).overview;
}

/** Resolves when the series is finished, its summary differs from `lastSummary`, or the wait times out. */
export function waitForSeriesProgress(
  id: number,
  lastSummary: string,
  waitOptions: WaitOptions,
): Promise<ProgressView> {
  const loadProgress = async (): Promise<ProgressView> => {
    const { series, runState } = await loadSeriesWithRunState(id);
    return series.mergedIntoId
      ? { finished: false, summary: `Merged into series ${series.mergedIntoId}` }
      : computeSeriesProgress(runState);
  };
  return pollUntil(
    `series:${id}`,
    waitOptions,
    loadProgress,
    ({ finished, summary }) => finished || summary !== lastSummary,
  );
}
