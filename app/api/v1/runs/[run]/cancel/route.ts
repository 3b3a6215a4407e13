import { route } from "@/app/api/v1/route-handler";
import { requireReviewer } from "@/lib/accounts/roles";
import { parsePathInteger } from "@/lib/api/schemas/queries";
import { loadRunWithLog } from "@/lib/runs/runs";
import { cancelRun } from "@/lib/runs/transitions";

export const POST = route("POST /runs/{run}/cancel", async ({ caller, param }) => {
  const user = requireReviewer(caller);
  const { id } = await loadRunWithLog(parsePathInteger(param("run")), user);
  await cancelRun(id, user.name);
});
