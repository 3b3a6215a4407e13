import { route } from "@/app/api/v1/route-handler";
import { requireReviewer } from "@/lib/accounts/roles";
import { parsePathInteger } from "@/lib/api/schemas/queries";
import { loadSeriesOverview } from "@/lib/overview/series-overview";
import { deleteCorrection } from "@/lib/review/corrections";
import { loadSeriesByReference } from "@/lib/series/queries/resolve-series";

export const DELETE = route("DELETE /series/{series}/corrections/{correction}", async ({ caller, param }) => {
  const series = await loadSeriesByReference(param("series"), requireReviewer(caller));
  return loadSeriesOverview(await deleteCorrection(series, parsePathInteger(param("correction"))));
});
