import { route } from "@/app/api/v1/route-handler";
import { requireReviewer } from "@/lib/accounts/roles";
import { createRefComparison } from "@/lib/apply/ref-comparison";
import { loadSeriesOverview } from "@/lib/overview/series-overview";
import { loadProject } from "@/lib/projects/projects";
import { subscribeToSeries } from "@/lib/review/triage/subscriptions";

export const POST = route("POST /projects/{project}/comparisons", async ({ caller, param, body }) => {
  const user = requireReviewer(caller);
  const id = await createRefComparison(await loadProject(param("project"), user), await body(), user);
  await subscribeToSeries([id], user);
  return loadSeriesOverview(id);
});
