import { route } from "@/app/api/v1/route-handler";
import { requireUser } from "@/lib/accounts/roles";
import { setSeriesAnnotation } from "@/lib/review/triage/series-annotations";
import { loadSeriesByReference } from "@/lib/series/queries/resolve-series";

export const POST = route("POST /series/{series}/subscribers", async ({ caller, param }) => {
  const user = requireUser(caller);
  await setSeriesAnnotation(await loadSeriesByReference(param("series"), user), "subscriber", true, user);
});

export const DELETE = route("DELETE /series/{series}/subscribers", async ({ caller, param }) => {
  const user = requireUser(caller);
  await setSeriesAnnotation(await loadSeriesByReference(param("series"), user), "subscriber", false, user);
});
