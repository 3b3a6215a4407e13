import { route } from "@/app/api/v1/route-handler";
import { requireAdmin } from "@/lib/accounts/roles";
import { deleteMail } from "@/lib/maintenance/mail-deletion/delete-mail";
import { loadProject } from "@/lib/projects/projects";

export const DELETE = route("DELETE /projects/{project}/mail/{mail}", async ({ caller, param }) => {
  const admin = requireAdmin(caller);
  await deleteMail((await loadProject(param("project"), admin)).id, param("mail"), admin);
});
