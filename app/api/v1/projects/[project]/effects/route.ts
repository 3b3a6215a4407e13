import { route } from "@/app/api/v1/route-handler";
import { loadBenchmarkEffectPage } from "@/lib/dashboard/project-results";
import { waitForSummaryRefresh } from "@/lib/dashboard/summaries/refresh-summaries";
import { loadProject } from "@/lib/projects/projects";

export const GET = route("GET /projects/{project}/effects", async ({ caller, param, query }) => {
  const { id } = await loadProject(param("project"), caller);
  await waitForSummaryRefresh();
  return loadBenchmarkEffectPage(id, query().measure, query());
});
