import { route } from "@/app/api/v1/route-handler";
import { requireReviewer } from "@/lib/accounts/roles";
import { setSeriesAnnotation } from "@/lib/review/triage/series-annotations";
import { loadSeriesByReference } from "@/lib/series/queries/resolve-series";

export const POST = route("POST /series/{series}/closed", async ({ caller, param, body }) => {
  const user = requireReviewer(caller);
  return setSeriesAnnotation(
    await loadSeriesByReference(param("series"), user),
    "closed",
    true,
    user,
    (await body()).reason,
  );
});

export const DELETE = route("DELETE /series/{series}/closed", async ({ caller, param }) => {
  const user = requireReviewer(caller);
  return setSeriesAnnotation(await loadSeriesByReference(param("series"), user), "closed", false, user);
});
