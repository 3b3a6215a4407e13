import { route } from "@/app/api/v1/route-handler";
import { requireAdmin, requireReviewer } from "@/lib/accounts/roles";
import { loadProject } from "@/lib/projects/projects";
import { followSource, loadSourceViews } from "@/lib/sources/sources";

export const GET = route("GET /projects/{project}/sources", async ({ caller, param }) =>
  loadSourceViews(await loadProject(param("project"), requireReviewer(caller))),
);

export const POST = route("POST /projects/{project}/sources", async ({ caller, param, body }) => {
  const project = await loadProject(param("project"), requireAdmin(caller));
  await followSource(project, await body());
  return loadSourceViews(project);
});
