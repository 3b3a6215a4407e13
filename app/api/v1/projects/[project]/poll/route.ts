import { route } from "@/app/api/v1/route-handler";
import { requireAdmin } from "@/lib/accounts/roles";
import { loadProject } from "@/lib/projects/projects";
import { scheduleProjectPoll } from "@/lib/sources/sources";

export const POST = route("POST /projects/{project}/poll", async ({ caller, param }) =>
  scheduleProjectPoll(await loadProject(param("project"), requireAdmin(caller))),
);
