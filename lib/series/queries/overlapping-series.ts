import type { SeriesOverlap } from "../../api/schemas/review";
import { Prisma } from "../../db/generated/client";
import { runSearchQuery } from "../../db/search-pool";
import { buildActivityCutoffSql } from "./activity-cutoff";
import type { StoredSeries } from "./load-series";

const MAX_LISTED_OVERLAPS = 10;

/** Returns the functions that the latest version changes, each in the format "name path". */
export function getLatestChangedFunctions({ versions }: StoredSeries): string[] {
  return [...new Set(versions.at(-1)?.patches.flatMap((patch) => patch.functions))];
}

/** Loads the other open series that change the same functions, by descending number of shared functions. */
export async function loadOverlappingSeries(series: StoredSeries): Promise<SeriesOverlap[]> {
  const changedFunctions = getLatestChangedFunctions(series);
  if (changedFunctions.length === 0) return [];
  return runSearchQuery<SeriesOverlap>(Prisma.sql`
    select "seriesId" as id, "row"->>'title' as title, shared.functions from (
      select "seriesId", count(*), array_agg(distinct split_part(name, ' ', 1)) as functions
      from (
        select "seriesId", unnest(functions) as name from "SeriesSummary"
        where "projectId" = ${series.projectId} and "activeAt" > ${buildActivityCutoffSql(series.projectId)} and "seriesId" <> ${series.id}
      ) as active
      where name in (select unnest(${changedFunctions}::text[]))
      group by "seriesId" order by count desc, "seriesId" desc limit ${MAX_LISTED_OVERLAPS}::int
    ) as shared join "SeriesSummary" using ("seriesId") order by count desc, "seriesId" desc`);
}
