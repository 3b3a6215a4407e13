import { createAtomResponse, MAX_FEED_ENTRIES } from "@/app/api/v1/feeds/atom-response";
import { route } from "@/app/api/v1/route-handler";
import { authenticateFeedRequest } from "@/lib/accounts/feed-keys";
import { renderSeriesFeed } from "@/lib/dashboard/atom-feeds";
import { loadDashboardScope } from "@/lib/dashboard/search/filter-conditions";
import { loadSeriesListPage } from "@/lib/dashboard/series-list";
import { waitForSummaryRefresh } from "@/lib/dashboard/summaries/refresh-summaries";

export const GET = route("GET /feeds/series", async ({ caller, query }) => {
  const { key, ...filter } = query();
  const scope = await loadDashboardScope(await authenticateFeedRequest(caller, "series", query()));
  await waitForSummaryRefresh();
  const { items } = await loadSeriesListPage(scope, { ...filter, limit: MAX_FEED_ENTRIES }, { includeMatches: false });
  return createAtomResponse(renderSeriesFeed(filter, items));
});
