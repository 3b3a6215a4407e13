import { route } from "@/app/api/v1/route-handler";
import { createSignedFeedUrl } from "@/lib/accounts/feed-keys";
import { loadDashboardScope } from "@/lib/dashboard/search/filter-conditions";
import { loadSeriesListPage } from "@/lib/dashboard/series-list";
import { waitForSummaryRefresh } from "@/lib/dashboard/summaries/refresh-summaries";

export const GET = route("GET /series", async ({ caller, query }) => {
  const listQuery = query();
  const { after, before, limit, ...filter } = listQuery;
  await waitForSummaryRefresh();
  return {
    ...(await loadSeriesListPage(await loadDashboardScope(caller), listQuery)),
    feed: await createSignedFeedUrl(caller, "series", filter),
  };
});
