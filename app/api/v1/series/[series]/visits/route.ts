import { route } from "@/app/api/v1/route-handler";
import { requireUser } from "@/lib/accounts/roles";
import { updateSeriesReadState } from "@/lib/dashboard/read-state";
import { loadSeriesByReference } from "@/lib/series/queries/resolve-series";

export const POST = route("POST /series/{series}/visits", async ({ caller, param, body }) => {
  const user = requireUser(caller);
  await updateSeriesReadState(await loadSeriesByReference(param("series"), user), await body(), user);
});
