// Computes the summary by which the dashboard displays, sorts and filters a series. Performs no I/O.

import type { SeriesListItem } from "../../api/schemas/dashboard";
import type { BenchmarkResultView } from "../../api/schemas/performance";
import type { VersionView } from "../../api/schemas/series";
import type { SeriesState } from "../../api/series-filters";
import { DAY_MS } from "../../config/limits";
import type { SeriesSummary } from "../../db/generated/client";
import type { SeriesSnapshot } from "../../overview/series-overview";
import { formatMeasureName, summarizeComparison } from "../../presentation/benchmarks";
import { summarizeCheckResults } from "../../presentation/checks";
import { isConcernUnresolved } from "../../presentation/review";
import { EMPTY_SUMMARY, sumChangedLines } from "../../presentation/summaries";
import { isBenchmarkRegression } from "../../review/blockers";
import { getSeriesResolution, isFinalCommitfestStatus } from "../../review/triage/turn";
import { getLatestChangedFunctions } from "../../series/queries/overlapping-series";

/** The fields that are the same for every user. */
export type SeriesSummaryData = Omit<SeriesListItem, "unread" | "duties" | "match">;

export type SeriesSummaryColumns = Omit<
  SeriesSummary,
  "row" | "actionItems" | "sentNotificationKeys" | "searchIndexKey" | "dataPointsKey"
> & { row: SeriesSummaryData };

const FAR_FUTURE_DATE = new Date("9999-01-01");
/** Keeps the title within the size limit of an index entry. */
const MAX_SORT_TITLE_CHARS = 200;

/** If either value is zero, `gain` is null and the change ranks as the largest possible. */
export function computeLogGain({ gain, verdict }: Pick<BenchmarkResultView, "gain" | "verdict">): number {
  if (verdict !== "better" && verdict !== "worse") return 0;
  return gain ? Math.log(gain) : verdict === "better" ? 100 : -100;
}

function findBestAndWorstResults({
  benchmarks,
}: VersionView): Pick<SeriesSummaryData, "best" | "worst"> & { gain: number } {
  const sorted = benchmarks.toSorted((left, right) => computeLogGain(left) - computeLogGain(right));
  const findByVerdict = (...verdicts: string[]): BenchmarkResultView | undefined =>
    verdicts
      .map((expected) => sorted[expected === "better" ? "findLast" : "find"](({ verdict }) => verdict === expected))
      .find(Boolean);
  const worst = findByVerdict("worse", "error") ?? sorted.find(isBenchmarkRegression);
  const best = findByVerdict("better") ?? (worst ? undefined : findByVerdict("inconclusive", "same"));
  const summarizeResult = (result: BenchmarkResultView | undefined): SeriesSummaryData["best"] =>
    result
      ? { ...summarizeComparison(result, result.metric), measure: formatMeasureName(result), gain: result.gain }
      : null;
  const significantResult = findByVerdict("worse", "better");
  return {
    best: summarizeResult(best),
    worst: summarizeResult(worst === best ? undefined : worst),
    gain: significantResult ? computeLogGain(significantResult) : 0,
  };
}

function computeSeriesStates({ view }: SeriesSnapshot): SeriesState[] {
  const resolution = getSeriesResolution(view);
  const { who, obstacles } = view.turn;
  const flagByState: Partial<Record<SeriesState, unknown>> = resolution
    ? { [resolution.state]: true }
    : {
        open: true,
        ready: who === "committer",
        "needs-review": who === "reviewers",
        "needs-author": who === "author",
        regressed: obstacles.some(({ kind }) => kind === "regression"),
        "needs-rebase": obstacles.some(({ kind }) => kind === "rebase"),
      };
  return Object.entries({ ...flagByState, watched: view.watched }).flatMap(([state, isSet]) =>
    isSet ? (state as SeriesState) : [],
  );
}

/** Whether users or the Commitfest track the series, however long its thread has been inactive. */
export function isActivelyTracked({ series, view, annotations }: SeriesSnapshot): boolean {
  return (
    series.lastRequestedMailId > 0 ||
    annotations.some(({ kind }) => kind !== "closed") ||
    view.concerns.some(isConcernUnresolved) ||
    view.commitfest.some(({ isDormant }) => !isDormant)
  );
}

/** Returns null for a thread without a version. `awaitedUserIds` are the users who have action items. */
export function computeSeriesSummary(
  snapshot: SeriesSnapshot,
  awaitedUserIds: readonly string[],
): SeriesSummaryColumns | null {
  const { series, view } = snapshot;
  const newestVersion = view.versions.at(-1);
  if (!newestVersion) return null;
  // Ignore future dates: a sender's clock that is years ahead would keep the series at the top of the list.
  const date = series.mails.findLast(({ date }) => date && Number(date) < Date.now() + DAY_MS)?.date ?? null;
  const [states, lineCounts] = [computeSeriesStates(snapshot), sumChangedLines(newestVersion.patches)];
  const isOpen = states.includes("open");
  const { gain, ...bestAndWorst } = findBestAndWorstResults(newestVersion);
  const row: SeriesSummaryData = {
    id: view.id,
    project: view.project,
    title: view.title,
    updatedAt: date?.toISOString() ?? null,
    mails: series.mails.length,
    version: {
      number: newestVersion.number,
      label: newestVersion.label,
      senderName: newestVersion.senderName,
      patches: newestVersion.patches.length,
      ...lineCounts,
    },
    tests:
      newestVersion.complete && newestVersion.apply.state === "skipped"
        ? EMPTY_SUMMARY
        : summarizeCheckResults(newestVersion),
    ...bestAndWorst,
    openConcerns: view.concerns.filter(isConcernUnresolved).length,
    turn: { who: view.turn.who, reason: view.turn.reason },
    states,
    labels: view.labels,
    reviewers: view.reviewers.map(({ name }) => name),
    commitfest: view.commitfest.map(({ status, isDormant }) =>
      isDormant && !isFinalCommitfestStatus(status) ? "Commitfest closed" : status,
    ),
  };
  return {
    seriesId: series.id,
    projectId: series.projectId,
    updatedAt: date ?? new Date(0),
    activeAt: !date || (isOpen && isActivelyTracked(snapshot)) ? FAR_FUTURE_DATE : date,
    title: view.title.toLowerCase().slice(0, MAX_SORT_TITLE_CHARS).toWellFormed(),
    size: lineCounts.added + lineCounts.removed,
    gain,
    concerns: row.openConcerns,
    facets: [
      ...new Set([
        ...states.map((state) => `is:${state}`),
        ...view.labels.map((label) => `label:${label}`),
        ...view.reviewers.map(({ id }) => `reviewer:${id}`),
        ...view.commitfest.map(({ commitfest }) => `commitfest:${commitfest.toUpperCase()}`),
        ...awaitedUserIds.map((id) => `awaits:${id}`),
      ]),
    ],
    functions: isOpen ? getLatestChangedFunctions(series) : [],
    row,
  };
}
