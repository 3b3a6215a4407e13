import { route } from "@/app/api/v1/route-handler";
import { parsePathInteger } from "@/lib/api/schemas/queries";
import { toRunView } from "@/lib/runs/run-view";
import { loadRunWithLog } from "@/lib/runs/runs";

export const GET = route("GET /runs/{run}", async ({ caller, param }) =>
  toRunView(await loadRunWithLog(parsePathInteger(param("run")), caller)),
);
