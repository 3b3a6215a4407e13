import { z } from "zod";
import { createNotFoundOrDeniedError, isAuthenticatedUser } from "../accounts/roles";
import { decodeCursor, encodeCursor } from "../api/pagination";
import type { FacetCountsView, SeriesListItem, SeriesListPage } from "../api/schemas/dashboard";
import type { SeriesListQuery } from "../api/schemas/queries";
import type { SeriesSortKey, SeriesState } from "../api/series-filters";
import { Prisma } from "../db/generated/client";
import { runSearchQuery } from "../db/search-pool";
import { resolveSortOptions } from "../presentation/series-list";
import {
  buildLiveCondition,
  buildPendingActionItemsSql,
  buildStateCondition,
  type DashboardScope,
  getScopeUserId,
  joinWithAnd,
  requiresLiveSeries,
  resolveFilterConditions,
  UNREAD_MAIL_COUNT_SQL,
} from "./search/filter-conditions";
import { buildPhraseRecheckConditions } from "./search/index-conditions";
import { loadSearchMatches } from "./search/matches";
import { type ResolvedSearchTerm, resolveSearchTerms } from "./search/resolve-terms";
import type { SeriesSummaryData } from "./summaries/series-summary";

const { sql, raw } = Prisma;

const CursorTextSchema = z.string().refine((text) => !text.includes("\0"));
const SORT_COLUMNS: Record<SeriesSortKey, { column: string; type: string; schema: z.ZodType }> = {
  updated: {
    column: '"updatedAt"',
    type: "timestamptz",
    schema: z.iso.datetime({ offset: true }).regex(/^(?!0000).{1,30}\+00:00$/),
  },
  title: { column: "title", type: "text", schema: CursorTextSchema },
  size: { column: "size", type: "int", schema: z.int32() },
  gain: { column: "gain", type: "float8", schema: z.number() },
  concerns: { column: "concerns", type: "int", schema: z.int32() },
};

interface SeriesListRow extends Pick<SeriesListItem, "unread"> {
  actionItems: SeriesListItem["duties"];
  row: SeriesSummaryData;
  sortKey: unknown;
  isLive: boolean;
}

export function filterScopeByProject(scope: DashboardScope, project: string | undefined): DashboardScope {
  const projects = scope.projects.filter(({ name }) => !project || name === project);
  if (project && projects.length === 0)
    throw createNotFoundOrDeniedError(
      scope.caller,
      `Project "${project}" not found. Check the name, or add it with \`patchbench project add\`.`,
    );
  return { ...scope, projects };
}

/**
 * Any archive has only a few hundred live series. `offset 0` makes the planner select them first, instead of scanning
 * all series in sort order.
 */
function buildSummaryFromClause(scope: DashboardScope, onlyLive: boolean): Prisma.Sql {
  const source = onlyLive
    ? sql`(select * from "SeriesSummary" where ${buildLiveCondition(scope)} offset 0)`
    : sql`"SeriesSummary"`;
  return sql`${source} as summary left join "SeriesReadState" read_state on read_state."seriesId" = summary."seriesId" and "userId" = ${getScopeUserId(scope)}`;
}

async function loadSeriesListRows(
  scope: DashboardScope,
  query: SeriesListQuery,
  terms: readonly ResolvedSearchTerm[],
): Promise<SeriesListRow[]> {
  const [{ sort, order }, { after, before, limit }] = [resolveSortOptions(query), query];
  const { column, type, schema } = SORT_COLUMNS[sort];
  const cursor = decodeCursor(before ?? after, z.tuple([schema, z.int32()]));
  const isAscending = (order === "asc") !== Boolean(before);
  const [sortColumn, direction] = [raw(`summary.${column}`), raw(isAscending ? "asc" : "desc")];
  const onlyLive = terms.some(
    ({ kind, value, isNegated }) => kind === "is" && !isNegated && requiresLiveSeries(value.toLowerCase()),
  );
  const conditions = [
    sql`"projectId" = any(${scope.projects.map(({ id }) => id)}::int[])`,
    ...(await resolveFilterConditions(terms, scope)),
    ...(cursor
      ? [
          sql`(${sortColumn}, summary."seriesId") ${raw(isAscending ? ">" : "<")} (${cursor[0]}::${raw(type)}, ${cursor[1]}::int)`,
        ]
      : []),
  ];
  const sortedQuery = sql`
    select summary."seriesId", summary."row", jsonb_build_array(${sortColumn}, summary."seriesId") as "sortKey", ${buildLiveCondition(scope)} as "isLive",
      ${isAuthenticatedUser(scope.caller) ? sql`case when ${buildLiveCondition(scope)} then ${UNREAD_MAIL_COUNT_SQL} end` : sql`0`} as unread,
      (select coalesce(jsonb_agg(jsonb_build_object('text', action_item->'text', 'page', action_item->'page')), '[]') from ${buildPendingActionItemsSql(scope)}) as "actionItems"
    from ${buildSummaryFromClause(scope, onlyLive)}
    where ${joinWithAnd(conditions)}
    order by ${sortColumn} ${direction}, summary."seriesId" ${direction}`;
  const recheckConditions = buildPhraseRecheckConditions(terms);
  const recheckedQuery =
    recheckConditions.length > 0
      ? sql`select * from (${sortedQuery} offset 0) as summary where ${joinWithAnd(recheckConditions)}`
      : sortedQuery;
  return runSearchQuery<SeriesListRow>(sql`${recheckedQuery} limit ${limit + 1}::int`);
}

function toSeriesListItem({ row, isLive, unread, actionItems }: SeriesListRow): Omit<SeriesListItem, "match"> {
  if (isLive) return { ...row, unread, duties: actionItems };
  const states = row.states.flatMap((state): SeriesState[] =>
    state === "open" ? ["dormant"] : requiresLiveSeries(state) ? [] : [state],
  );
  return { ...row, states, unread: 0, duties: [] };
}

export async function loadSeriesListPage(
  callerScope: DashboardScope,
  query: SeriesListQuery,
  { includeMatches = true } = {},
): Promise<Omit<SeriesListPage, "feed">> {
  const { view = "all", search = "", limit, after, before } = query;
  const scope = filterScopeByProject(callerScope, query.project);
  const terms = await resolveSearchTerms(search);
  if (view !== "all") terms.push({ kind: "is", value: view, isNegated: false, stems: [], fieldValues: {} });
  const rows = await loadSeriesListRows(scope, query, terms);
  const pageRows = before ? rows.slice(0, limit).reverse() : rows.slice(0, limit);
  const matches = await loadSearchMatches(includeMatches ? pageRows.map(({ row }) => row.id) : [], terms);
  const getCursor = (index: number, hasMore: unknown): string | null =>
    hasMore && pageRows.length > 0 ? encodeCursor(pageRows.at(index)?.sortKey) : null;
  return {
    items: pageRows.map((pageRow) => ({ ...toSeriesListItem(pageRow), match: matches.get(pageRow.row.id) ?? null })),
    next: getCursor(-1, before || rows.length > limit),
    previous: getCursor(0, before ? rows.length > limit : after),
  };
}

export async function loadSeriesCounts(scope: DashboardScope): Promise<FacetCountsView> {
  const yourTurnCountSql = isAuthenticatedUser(scope.caller)
    ? sql`union all select 'is:your-turn', count(*)::int from ${buildSummaryFromClause(scope, true)} where ${buildStateCondition("your-turn", scope)}`
    : Prisma.empty;
  const rows = await runSearchQuery<{ facet: string; count: number }>(sql`
    select facet, count(*)::int from (select facets from "SeriesSummary" where ${buildLiveCondition(scope)} offset 0) as live, unnest(facets) as facet
    where 'is:open' = any(facets) group by facet ${yourTurnCountSql} order by facet`);
  const getCountsByPrefix = (prefix: string): FacetCountsView["states"] =>
    rows.flatMap(({ facet, count }) => (facet.startsWith(prefix) ? { name: facet.slice(prefix.length), count } : []));
  return {
    states: getCountsByPrefix("is:"),
    labels: getCountsByPrefix("label:"),
    commitfests: getCountsByPrefix("commitfest:"),
  };
}
