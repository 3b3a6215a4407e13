import { route } from "@/app/api/v1/route-handler";
import { requireReviewer } from "@/lib/accounts/roles";
import { loadSeriesOverview } from "@/lib/overview/series-overview";
import { composeReview, loadOwnReplies } from "@/lib/review/replies/reviews";
import { loadSeriesByReference } from "@/lib/series/queries/resolve-series";

export const GET = route("GET /series/{series}/reviews", async ({ caller, param }) => {
  const user = requireReviewer(caller);
  return loadOwnReplies(await loadSeriesByReference(param("series"), user), user);
});

export const POST = route("POST /series/{series}/reviews", async ({ caller, param, body }) => {
  const user = requireReviewer(caller);
  const series = await loadSeriesByReference(param("series"), user);
  return composeReview(series, await loadSeriesOverview(series.id), await body(), user, { shouldPublish: true });
});
