import { route } from "@/app/api/v1/route-handler";
import { requireReviewer } from "@/lib/accounts/roles";
import { setSeriesAnnotation } from "@/lib/review/triage/series-annotations";
import { loadSeriesByReference } from "@/lib/series/queries/resolve-series";

export const POST = route("POST /series/{series}/labels", async ({ caller, param, body }) => {
  const user = requireReviewer(caller);
  return setSeriesAnnotation(
    await loadSeriesByReference(param("series"), user),
    "label",
    true,
    user,
    (await body()).name,
  );
});
