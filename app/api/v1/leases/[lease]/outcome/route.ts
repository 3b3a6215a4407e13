import { route } from "@/app/api/v1/route-handler";
import { requireRunner } from "@/lib/accounts/roles";
import { LIMITS } from "@/lib/config/limits";
import { recordOutcome } from "@/lib/runs/leases";

export const POST = route("POST /leases/{lease}/outcome", async ({ caller, param, body }) => {
  const { name } = requireRunner(caller);
  await recordOutcome(param("lease"), name, await body(LIMITS.reportBytes));
});
