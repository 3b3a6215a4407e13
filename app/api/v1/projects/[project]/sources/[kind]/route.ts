import { route } from "@/app/api/v1/route-handler";
import { requireAdmin } from "@/lib/accounts/roles";
import { loadProject } from "@/lib/projects/projects";
import { unfollowSource } from "@/lib/sources/sources";

export const DELETE = route("DELETE /projects/{project}/sources/{kind}", async ({ caller, param }) => {
  await unfollowSource(await loadProject(param("project"), requireAdmin(caller)), param("kind"));
});
