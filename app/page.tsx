import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { EmptySeriesList } from "@/components/dashboard/empty-series-list";
import { FilterBar } from "@/components/dashboard/filter-bar";
import { GettingStarted } from "@/components/dashboard/getting-started";
import { SeriesTable } from "@/components/dashboard/series-table";
import { ViewTabs } from "@/components/dashboard/view-tabs";
import { LiveRefresh } from "@/components/layout/live-refresh";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { Pagination } from "@/components/ui/pagination";
import { createSignedFeedUrl } from "@/lib/accounts/feed-keys";
import { type Caller, isAuthenticatedUser } from "@/lib/accounts/roles";
import { getMailHref, getPageHref, getSeriesListUrl } from "@/lib/api/page-urls";
import { type SeriesFilter, SeriesListQuery } from "@/lib/api/schemas/queries";
import { loadDashboardScope } from "@/lib/dashboard/search/filter-conditions";
import { loadSavedFilters } from "@/lib/dashboard/search/saved-filters";
import { filterScopeByProject, loadSeriesCounts, loadSeriesListPage } from "@/lib/dashboard/series-list";
import { waitForSummaryRefresh } from "@/lib/dashboard/summaries/refresh-summaries";
import { loadMailByReference } from "@/lib/series/queries/resolve-series";
import { isAppError } from "@/lib/util/app-error";
import { parseInput } from "@/lib/util/validation";
import { loadCurrentCaller, type PageProps } from "./page-data";

/** Smaller than the default page size, since each search result includes a snippet. */
const SEARCH_PAGE_SIZE = 20;

async function renderDashboard(caller: Caller, query: SeriesListQuery): Promise<ReactNode> {
  await waitForSummaryRefresh();
  const scope = await loadDashboardScope(caller);
  const { after, before, limit, ...requestedFilter } = query;
  const counts = await loadSeriesCounts(filterScopeByProject(scope, query.project));
  const isCallersTurn = counts.states.some(({ name, count }) => name === "your-turn" && count > 0);
  const view = query.view ?? (query.search ? "all" : isCallersTurn ? "your-turn" : "open");
  const filter: SeriesFilter = { ...requestedFilter, view };
  const [{ items, next, previous }, savedFilters, feedUrl] = await Promise.all([
    loadSeriesListPage(scope, { ...query, view, limit: query.search ? SEARCH_PAGE_SIZE : limit }),
    isAuthenticatedUser(caller) ? loadSavedFilters(caller) : null,
    createSignedFeedUrl(caller, "series", filter),
  ]);
  if (items.length === 0 && (after || before)) redirect(getSeriesListUrl(filter));
  // A thread without a patch appears in no list, so look the search text up as a mail reference.
  const mail = items.length === 0 && query.search && (await loadMailByReference(query.search, caller));
  if (mail) redirect(getMailHref(mail.seriesId, mail.messageId));
  const projects = scope.projects.map(({ name }) => name);
  if (items.length === 0 && !query.search && (await loadSeriesListPage(scope, { limit: 1 })).items.length === 0)
    return <GettingStarted project={query.project ?? projects[0]} isSignedIn={isAuthenticatedUser(caller)} />;

  return (
    <>
      <h1 className="sr-only">Series</h1>
      <ViewTabs filter={filter} counts={counts} hasAccount={isAuthenticatedUser(caller)} />
      <FilterBar {...{ filter, projects, counts, savedFilters, feedUrl }} />
      {items.length > 0 ? (
        <SeriesTable items={items} filter={filter} showsProject={projects.length > 1 && !query.project} />
      ) : (
        <EmptySeriesList filter={filter} view={view} />
      )}
      <Pagination
        first={previous && getSeriesListUrl(filter)}
        previous={previous && getSeriesListUrl({ ...filter, before: previous })}
        next={next && getSeriesListUrl({ ...filter, after: next })}
      />
    </>
  );
}

export default async function DashboardPage({ searchParams }: PageProps): Promise<ReactNode> {
  const caller = await loadCurrentCaller();
  const content = await searchParams
    .then((query) => renderDashboard(caller, parseInput(SeriesListQuery, query, "URL")))
    .catch((error) => {
      if (!isAppError(error)) throw error;
      const needsAccount = error.code === "unauthenticated";
      return (
        <>
          <h1 className="sr-only">Series</h1>
          <EmptyState title={needsAccount ? "This list requires an account" : "This list could not be loaded"}>
            {needsAccount ? (
              <Link href={getPageHref("/sign-in")}>Sign in</Link>
            ) : (
              <>
                {error.message} <Link href={getPageHref("/")}>Back to the dashboard.</Link>
              </>
            )}
          </EmptyState>
        </>
      );
    });
  return (
    <>
      <LiveRefresh lists />
      {content}
    </>
  );
}
