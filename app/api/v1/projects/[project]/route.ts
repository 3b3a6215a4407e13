import { route } from "@/app/api/v1/route-handler";
import { requireAdmin } from "@/lib/accounts/roles";
import { loadProject, toProjectView, updateProject } from "@/lib/projects/projects";

export const PATCH = route("PATCH /projects/{project}", async ({ caller, param, body }) => {
  const project = await loadProject(param("project"), requireAdmin(caller));
  return toProjectView(await updateProject(project, await body()));
});
