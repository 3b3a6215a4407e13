// Results across the series of a project.
import { z } from "zod";
import { createPage, decodeCursor } from "../api/pagination";
import type { BaseHistory, MeasureVerdictCounts, Page, SeriesEffectView } from "../api/schemas/dashboard";
import type { PaginationQuery } from "../api/schemas/queries";
import { getDb } from "../db/client";
import { Prisma } from "../db/generated/client";
import { buildActivityCutoffSql } from "../series/queries/activity-cutoff";
import type { StoredBenchmarkEffect } from "./summaries/metric-data-points";
import { computeLogGain } from "./summaries/series-summary";

const MAX_COMMITS_PER_HISTORY = 365;
/** Less than the logarithm of any gain, so that errors sort first. */
const ERROR_SORT_RANK = -1000;

const buildOpenSeriesEffectCondition = (projectId: number): Prisma.Sql =>
  Prisma.sql`effect is not null and "activeAt" > ${buildActivityCutoffSql(projectId)} and 'is:open' = any(facets)`;

/** Counts verdicts per measure. Measures that an open series makes worse come first, then those with an error. */
export function loadMeasureCounts(projectId: number): Promise<MeasureVerdictCounts[]> {
  return getDb().$queryRaw`
    select measure, count(distinct "baseCommit") filter (where base is not null)::int as bases,
      count(*) filter (where verdict = 'better')::int as better,
      count(*) filter (where verdict = 'worse')::int as worse,
      count(*) filter (where verdict = 'error')::int as errors,
      count(*) filter (where verdict not in ('better', 'worse', 'error'))::int as others
    from (select measure, "baseCommit", base, case when ${buildOpenSeriesEffectCondition(projectId)} then effect->>'verdict' end as verdict
          from "MetricDataPoint" point join "SeriesSummary" using ("seriesId") where point."projectId" = ${projectId}) as points
    group by measure order by count(*) filter (where verdict = 'worse') = 0,
      count(*) filter (where verdict = 'error') = 0, measure`;
}

/** Errors first, then by ascending gain. Sorts in memory, since there is at most one row per open series. */
export async function loadBenchmarkEffectPage(
  projectId: number,
  measure: string,
  { after, limit }: PaginationQuery,
): Promise<Page<SeriesEffectView>> {
  const rows = await getDb().$queryRaw<
    (Omit<SeriesEffectView, keyof StoredBenchmarkEffect> & { effect: StoredBenchmarkEffect })[]
  >`
    select "seriesId" as series, "row"->>'title' as title, unit, host, "runId" as run, effect
    from "MetricDataPoint" point join "SeriesSummary" using ("seriesId")
    where point."projectId" = ${projectId} and measure = ${measure} and ${buildOpenSeriesEffectCondition(projectId)}`;
  const getSortKey = (effect: SeriesEffectView): [number, number] => [
    effect.verdict === "error" ? ERROR_SORT_RANK : computeLogGain(effect),
    effect.series,
  ];
  const compareSortKeys = (left: [number, number], right: [number, number]): number =>
    left[0] - right[0] || left[1] - right[1];
  const cursor = decodeCursor(after, z.tuple([z.number(), z.number()]));
  const effects = rows
    .map(({ effect, ...columns }) => ({ ...columns, ...effect }))
    .filter((effect) => !cursor || compareSortKeys(getSortKey(effect), cursor) > 0)
    .sort((left, right) => compareSortKeys(getSortKey(left), getSortKey(right)));
  return createPage(effects, limit, getSortKey);
}

/** Returns one history per machine and benchmark definition, most recent first. */
export async function loadBaseHistories(projectId: number, measure: string): Promise<BaseHistory[]> {
  const rows = await getDb().$queryRaw<
    (Omit<BaseHistory["points"][number], "date"> & { date: Date; setting: string; host: string; unit: string })[]
  >`
    select setting, host, unit, "baseCommit" as commit, min("baseDate") as date, count(*)::int as runs,
      percentile_cont(0.5) within group (order by base) as value, min(base) as low, max(base) as high
    from (select distinct on ("runId") * from "MetricDataPoint" where "projectId" = ${projectId} and measure = ${measure} and base is not null) as run
    group by setting, host, unit, "baseCommit" order by date desc, min("runId") desc`;
  return Array.from(Map.groupBy(rows, ({ setting }) => setting).values(), (settingRows) => ({
    host: settingRows[0]?.host ?? "",
    unit: settingRows[0]?.unit ?? "",
    points: settingRows
      .slice(0, MAX_COMMITS_PER_HISTORY)
      .reverse()
      .map(({ setting, host, unit, date, ...point }) => ({ ...point, date: date.toISOString() })),
  }));
}
