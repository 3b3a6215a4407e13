import { route } from "@/app/api/v1/route-handler";
import { requireReviewer } from "@/lib/accounts/roles";
import { setSeriesAnnotation } from "@/lib/review/triage/series-annotations";
import { loadSeriesByReference } from "@/lib/series/queries/resolve-series";

export const POST = route("POST /series/{series}/reviewers", async ({ caller, param }) => {
  const user = requireReviewer(caller);
  return setSeriesAnnotation(await loadSeriesByReference(param("series"), user), "reviewer", true, user);
});

export const DELETE = route("DELETE /series/{series}/reviewers", async ({ caller, param }) => {
  const user = requireReviewer(caller);
  return setSeriesAnnotation(await loadSeriesByReference(param("series"), user), "reviewer", false, user);
});
