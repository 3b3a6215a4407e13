import { route } from "@/app/api/v1/route-handler";
import { requireAdmin, requireUser } from "@/lib/accounts/roles";
import { createProject, loadReadableProjects, toProjectView } from "@/lib/projects/projects";

export const GET = route("GET /projects", async ({ caller }) => {
  requireUser(caller);
  return (await loadReadableProjects(caller)).map(toProjectView);
});

export const POST = route("POST /projects", async ({ caller, body }) => {
  requireAdmin(caller);
  return toProjectView(await createProject(await body()));
});
