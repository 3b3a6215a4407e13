import { route } from "@/app/api/v1/route-handler";
import { requireReviewer } from "@/lib/accounts/roles";
import { loadSeriesOverview } from "@/lib/overview/series-overview";
import { subscribeToSeries } from "@/lib/review/triage/subscriptions";
import { loadSeriesByReference } from "@/lib/series/queries/resolve-series";
import { watchSeries } from "@/lib/series/watch-series";

export const POST = route("POST /series/{series}/watch", async ({ caller, param }) => {
  const user = requireReviewer(caller);
  const series = await loadSeriesByReference(param("series"), user);
  await watchSeries([series.id]);
  await subscribeToSeries([series.id], user);
  return loadSeriesOverview(series.id);
});
