import { route } from "@/app/api/v1/route-handler";
import { requireAdmin } from "@/lib/accounts/roles";
import { revokeRunner } from "@/lib/runs/runners";

export const DELETE = route("DELETE /runners/{runner}", async ({ caller, param }) => {
  requireAdmin(caller);
  await revokeRunner(param("runner"));
});
