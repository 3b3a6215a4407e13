import { Readable } from "node:stream";
import { route } from "@/app/api/v1/route-handler";
import { requireReviewer } from "@/lib/accounts/roles";
import { loadProject } from "@/lib/projects/projects";
import { importUpload } from "@/lib/series/ingest/import-mails";
import { finishImport } from "@/lib/sources/finish-import";

export const POST = route("POST /projects/{project}/mail", async ({ caller, param, query, request }) => {
  const user = requireReviewer(caller);
  const project = await loadProject(param("project"), user);
  const { watch } = query();
  return finishImport(project, await importUpload(project.id, request.body ?? Readable.from([])), watch && user);
});
