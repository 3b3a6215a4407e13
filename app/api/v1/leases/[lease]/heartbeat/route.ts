import { route } from "@/app/api/v1/route-handler";
import { requireRunner } from "@/lib/accounts/roles";
import { LIMITS } from "@/lib/config/limits";
import { recordHeartbeat } from "@/lib/runs/leases";

export const POST = route("POST /leases/{lease}/heartbeat", async ({ caller, param, body }) => {
  const { name } = requireRunner(caller);
  await recordHeartbeat(param("lease"), name, await body(LIMITS.reportBytes));
});
