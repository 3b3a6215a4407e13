import { route } from "@/app/api/v1/route-handler";
import { requireAdmin } from "@/lib/accounts/roles";
import { loadProject } from "@/lib/projects/projects";
import { rebuildProjectSeries } from "@/lib/series/ingest/rebuild-project-series";

export const POST = route("POST /projects/{project}/derive", async ({ caller, param }) => ({
  mails: await rebuildProjectSeries((await loadProject(param("project"), requireAdmin(caller))).id),
}));
