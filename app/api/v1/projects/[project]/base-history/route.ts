import { route } from "@/app/api/v1/route-handler";
import { loadBaseHistories } from "@/lib/dashboard/project-results";
import { waitForSummaryRefresh } from "@/lib/dashboard/summaries/refresh-summaries";
import { loadProject } from "@/lib/projects/projects";

export const GET = route("GET /projects/{project}/base-history", async ({ caller, param, query }) => {
  const { id } = await loadProject(param("project"), caller);
  await waitForSummaryRefresh();
  return loadBaseHistories(id, query().measure);
});
