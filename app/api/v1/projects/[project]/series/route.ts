import { route } from "@/app/api/v1/route-handler";
import { loadDashboardScope } from "@/lib/dashboard/search/filter-conditions";
import { loadSeriesListPage } from "@/lib/dashboard/series-list";
import { waitForSummaryRefresh } from "@/lib/dashboard/summaries/refresh-summaries";
import { loadSeriesOutlines } from "@/lib/series/queries/series-outline";

export const GET = route("GET /projects/{project}/series", async ({ caller, param, query }) => {
  await waitForSummaryRefresh();
  const { items, next } = await loadSeriesListPage(
    await loadDashboardScope(caller),
    { ...query(), project: param("project") },
    { includeMatches: false },
  );
  return { items: await loadSeriesOutlines(items.map(({ id }) => id)), next };
});
