import { route } from "@/app/api/v1/route-handler";
import { requireRunner } from "@/lib/accounts/roles";
import { acquireLease } from "@/lib/runs/leases";

export const POST = route("POST /leases", async ({ caller, body, request }) => {
  const { name } = requireRunner(caller);
  return { lease: await acquireLease(await body(), name, request.signal) };
});
