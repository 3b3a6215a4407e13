// Builds SQL conditions over the aliases `summary` and `read_state`, which is the caller's read state.
import {
  type Caller,
  canReadPrivateProjects,
  getReadableProjectFilter,
  isAuthenticatedUser,
  requireUser,
} from "../../accounts/roles";
import type { SeriesState } from "../../api/series-filters";
import { getDb } from "../../db/client";
import { Prisma } from "../../db/generated/client";
import { runSearchQuery } from "../../db/search-pool";
import { buildActivityCutoffSql } from "../../series/queries/activity-cutoff";
import { resolveIndexConditions } from "./index-conditions";
import { isAddressOrMessageId, type ResolvedSearchTerm } from "./resolve-terms";

const { sql, join } = Prisma;

export interface DashboardScope {
  caller: Caller;
  /** The projects that the caller may read. */
  projects: { id: number; name: string; liveSince: Date }[];
}

export async function loadDashboardScope(caller: Caller): Promise<DashboardScope> {
  const projects = await runSearchQuery<DashboardScope["projects"][number]>(sql`
    select id, name, ${buildActivityCutoffSql(sql`project.id`)} as "liveSince" from "Project" project
    where "isPublic" or ${!getReadableProjectFilter(caller).isPublic} order by name`);
  return { caller, projects };
}

export const getScopeUserId = ({ caller }: DashboardScope): string => (isAuthenticatedUser(caller) ? caller.id : "");

export const joinWithAnd = (conditions: readonly Prisma.Sql[]): Prisma.Sql => join([sql`true`, ...conditions], " and ");
const joinWithOr = (conditions: readonly Prisma.Sql[]): Prisma.Sql =>
  join([sql`false`, ...conditions], " or ", "(", ")");

export function buildLiveCondition({ projects }: DashboardScope): Prisma.Sql {
  return joinWithOr(projects.map(({ id, liveSince }) => sql`("projectId" = ${id} and "activeAt" > ${liveSince})`));
}

const buildFacetCondition = (facet: string): Prisma.Sql => sql`facets @> array[${facet}::text]`;

/** Returns FROM and WHERE text for the caller's action items that are neither read nor dismissed. */
export function buildPendingActionItemsSql(scope: DashboardScope): Prisma.Sql {
  return sql`jsonb_array_elements("actionItems") as action_item where action_item->>'userId' = ${getScopeUserId(scope)}
    and action_item->>'key' <> all(coalesce(read_state."dismissedKeys", '{}'))
    and (action_item->'isReply' is null or (action_item->>'mailId')::int > coalesce(read_state."lastReadMailId", 0))`;
}

export const UNREAD_MAIL_COUNT_SQL: Prisma.Sql = sql`(
  select count(*)::int from "Series" series, unnest("mailOrder") as mail_id
  where series.id = summary."seriesId" and mail_id > coalesce(read_state."lastReadMailId", 0))`;

/** Whether only live series can be in `state`. */
export function requiresLiveSeries(state: string): boolean {
  return !["committed", "closed", "dormant", "watched"].includes(state);
}

export function buildStateCondition(state: SeriesState, scope: DashboardScope): Prisma.Sql {
  if (state === "dormant") return sql`(${buildFacetCondition("is:open")} and not ${buildLiveCondition(scope)})`;
  if (!requiresLiveSeries(state)) return buildFacetCondition(`is:${state}`);
  if (state !== "unread" && state !== "your-turn")
    return sql`(${buildLiveCondition(scope)} and ${buildFacetCondition(`is:${state}`)})`;
  const { id } = requireUser(scope.caller);
  return state === "unread"
    ? sql`(${buildLiveCondition(scope)} and ${UNREAD_MAIL_COUNT_SQL} > 0)`
    : sql`(${buildLiveCondition(scope)} and ${buildFacetCondition(`awaits:${id}`)} and exists (select from ${buildPendingActionItemsSql(scope)}))`;
}

async function resolveReviewerCondition(name: string, { caller }: DashboardScope): Promise<Prisma.Sql> {
  if (name === "me") return buildFacetCondition(`reviewer:${requireUser(caller).id}`);
  // Names are public but email addresses are not, so matching by address needs private access.
  const emailFilters = canReadPrivateProjects(caller) ? [{ email: name }] : [];
  const users = await getDb().user.findMany({
    where: { OR: [{ name: { contains: name, mode: "insensitive" } }, ...emailFilters] },
  });
  return joinWithOr(users.map(({ id }) => buildFacetCondition(`reviewer:${id}`)));
}

/** Returns null for a term that the search index handles. */
async function resolveTermCondition(
  { kind, value, stems }: ResolvedSearchTerm,
  scope: DashboardScope,
): Promise<Prisma.Sql | null> {
  const lowerCaseValue = value.toLowerCase();
  if (kind === "is") return buildStateCondition(lowerCaseValue as SeriesState, scope);
  if (kind === "label") return buildFacetCondition(`label:${lowerCaseValue}`);
  if (kind === "commitfest") return buildFacetCondition(`commitfest:${value.toUpperCase()}`);
  if (kind === "reviewer") return resolveReviewerCondition(lowerCaseValue, scope);
  // Stop words are not indexed, so they are matched against titles.
  const isUnindexed = kind === "word" && stems.length === 0 && !isAddressOrMessageId(value);
  return isUnindexed ? sql`strpos(' ' || summary.title || ' ', ${` ${lowerCaseValue} `}) > 0` : null;
}

export async function resolveFilterConditions(
  terms: readonly ResolvedSearchTerm[],
  scope: DashboardScope,
): Promise<Prisma.Sql[]> {
  const [conditions, indexedTerms]: [Prisma.Sql[], ResolvedSearchTerm[]] = [[], []];
  for (const term of terms) {
    const condition = await resolveTermCondition(term, scope);
    if (condition) conditions.push(term.isNegated ? sql`not (${condition})` : condition);
    else indexedTerms.push(term);
  }
  return [...conditions, ...(await resolveIndexConditions(indexedTerms))];
}
