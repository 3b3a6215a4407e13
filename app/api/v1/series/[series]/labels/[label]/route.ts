import { route } from "@/app/api/v1/route-handler";
import { requireReviewer } from "@/lib/accounts/roles";
import { setSeriesAnnotation } from "@/lib/review/triage/series-annotations";
import { loadSeriesByReference } from "@/lib/series/queries/resolve-series";

export const DELETE = route("DELETE /series/{series}/labels/{label}", async ({ caller, param }) => {
  const user = requireReviewer(caller);
  return setSeriesAnnotation(
    await loadSeriesByReference(param("series"), user),
    "label",
    false,
    user,
    param("label").toLowerCase(),
  );
});
