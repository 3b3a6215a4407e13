import { route } from "@/app/api/v1/route-handler";
import { requireAdmin } from "@/lib/accounts/roles";
import { updateUserRole } from "@/lib/accounts/users";

export const PATCH = route("PATCH /people/{email}", async ({ caller, param, body }) => {
  requireAdmin(caller);
  await updateUserRole(param("email"), (await body()).role);
});
