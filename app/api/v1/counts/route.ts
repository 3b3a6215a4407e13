import { route } from "@/app/api/v1/route-handler";
import { loadDashboardScope } from "@/lib/dashboard/search/filter-conditions";
import { filterScopeByProject, loadSeriesCounts } from "@/lib/dashboard/series-list";
import { waitForSummaryRefresh } from "@/lib/dashboard/summaries/refresh-summaries";

export const GET = route("GET /counts", async ({ caller, query }) => {
  await waitForSummaryRefresh();
  return loadSeriesCounts(filterScopeByProject(await loadDashboardScope(caller), query().project));
});
