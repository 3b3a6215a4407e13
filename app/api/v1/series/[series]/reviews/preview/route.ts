import { route } from "@/app/api/v1/route-handler";
import { requireReviewer } from "@/lib/accounts/roles";
import { loadSeriesOverview } from "@/lib/overview/series-overview";
import { composeReview } from "@/lib/review/replies/reviews";
import { loadSeriesByReference } from "@/lib/series/queries/resolve-series";

export const POST = route("POST /series/{series}/reviews/preview", async ({ caller, param, body }) => {
  const user = requireReviewer(caller);
  const series = await loadSeriesByReference(param("series"), user);
  return composeReview(series, await loadSeriesOverview(series.id), await body(), user, { shouldPublish: false });
});
