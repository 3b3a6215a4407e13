// Queries the search index. Each query must be resolvable from the index alone, since the table's rows are large.
import { Prisma } from "../../db/generated/client";
import { runSearchQuery } from "../../db/search-pool";
import { buildSeriesPhraseCondition, computeNgramHashes } from "./phrases";
import type { ResolvedSearchTerm } from "./resolve-terms";

const { sql, join } = Prisma;

/** Up to this many series are fetched and sorted. If more match, scanning in sort order fills a page sooner. */
const MAX_PREFETCHED_SERIES_IDS = 1000;

/** A phrase requires all of its n-grams. Any other term requires all of its stems, or one of its field values. */
function buildTermIndexConditions({ kind, value, stems, fieldValues }: ResolvedSearchTerm): Prisma.Sql[] {
  if (kind === "phrase") return [sql`terms @> ${computeNgramHashes(value)}::bigint[]`];
  const fieldTerms = Object.entries(fieldValues).map(([operator, value]) => `${operator}:${value}`);
  return (stems.length > 0 ? stems.map((stem) => [stem, ...fieldTerms]) : [fieldTerms]).map(
    (alternatives) => sql`terms && array[${join(alternatives.map((term) => sql`hashtextextended(${term}::text, 0)`))}]`,
  );
}

const buildMatchingSeriesQuery = (terms: readonly ResolvedSearchTerm[]): Prisma.Sql =>
  sql`select "seriesId" from "SeriesSearchIndex" where ${join(terms.flatMap(buildTermIndexConditions), " and ")}`;

const loadSeriesIds = async (query: Prisma.Sql): Promise<number[]> =>
  (await runSearchQuery<{ ids: number[] }>(sql`select array(${query}) as ids`))[0]?.ids ?? [];

const buildSeriesIdCondition = (seriesIds: number[]): Prisma.Sql => sql`summary."seriesId" = any(${seriesIds}::int[])`;

/** The `is true` or `is false` test keeps the planner from turning the subquery into a join. */
const buildSubqueryFilter = (query: Prisma.Sql, shouldMatch: boolean): Prisma.Sql =>
  sql`(summary."seriesId" in (${query})) is ${Prisma.raw(String(shouldMatch))}`;

export async function resolveIndexConditions(terms: readonly ResolvedSearchTerm[]): Promise<Prisma.Sql[]> {
  const requiredTerms = terms.filter(({ isNegated }) => !isNegated);
  const excludedTerms = terms.filter(({ isNegated, kind }) => isNegated && kind !== "phrase");
  const conditions = excludedTerms.map((term) => buildSubqueryFilter(buildMatchingSeriesQuery([term]), false));
  if (requiredTerms.length === 0) return conditions;
  const seriesIds = await loadSeriesIds(
    sql`${buildMatchingSeriesQuery(requiredTerms)} limit ${MAX_PREFETCHED_SERIES_IDS}::int`,
  );
  return [
    ...conditions,
    seriesIds.length < MAX_PREFETCHED_SERIES_IDS
      ? buildSeriesIdCondition(seriesIds)
      : buildSubqueryFilter(buildMatchingSeriesQuery(requiredTerms), true),
  ];
}

/** Rechecks phrases, which the index matches only approximately. This reads mail text, so apply it to one page only. */
export function buildPhraseRecheckConditions(terms: readonly ResolvedSearchTerm[]): Prisma.Sql[] {
  return terms
    .filter(({ kind }) => kind === "phrase")
    .map((term) =>
      term.isNegated
        ? sql`(${buildSubqueryFilter(buildMatchingSeriesQuery([term]), false)} or not ${buildSeriesPhraseCondition(term.value)})`
        : buildSeriesPhraseCondition(term.value),
    );
}
