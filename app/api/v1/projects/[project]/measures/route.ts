import { route } from "@/app/api/v1/route-handler";
import { loadMeasureCounts } from "@/lib/dashboard/project-results";
import { waitForSummaryRefresh } from "@/lib/dashboard/summaries/refresh-summaries";
import { loadProject } from "@/lib/projects/projects";

export const GET = route("GET /projects/{project}/measures", async ({ caller, param }) => {
  const { id } = await loadProject(param("project"), caller);
  await waitForSummaryRefresh();
  return loadMeasureCounts(id);
});
