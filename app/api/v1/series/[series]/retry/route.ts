import { route } from "@/app/api/v1/route-handler";
import { requireReviewer } from "@/lib/accounts/roles";
import { retrySeries } from "@/lib/planner/retry";
import { loadSeriesByReference } from "@/lib/series/queries/resolve-series";

export const POST = route("POST /series/{series}/retry", async ({ caller, param }) => {
  const { id, projectId } = await loadSeriesByReference(param("series"), requireReviewer(caller));
  return { runs: await retrySeries(id, projectId) };
});
