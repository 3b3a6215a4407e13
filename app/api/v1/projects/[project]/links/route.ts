import { route } from "@/app/api/v1/route-handler";
import { requireReviewer } from "@/lib/accounts/roles";
import { loadProject } from "@/lib/projects/projects";
import { finishImport } from "@/lib/sources/finish-import";
import { importLink } from "@/lib/sources/import-link";

export const POST = route("POST /projects/{project}/links", async ({ caller, param, body }) => {
  const user = requireReviewer(caller);
  const project = await loadProject(param("project"), user);
  const { link, watch } = await body();
  return finishImport(project, await importLink(project, link), watch && user);
});
