import { route } from "@/app/api/v1/route-handler";
import { requireReviewer } from "@/lib/accounts/roles";
import { numberIn } from "@/lib/api/schemas/queries";
import { findRun } from "@/lib/runs/runs";
import { runAgain } from "@/lib/runs/transitions";

export const POST = route("POST /runs/{run}/again", async ({ caller, param }) => {
  const person = requireReviewer(caller);
  const { id } = await findRun(numberIn(param("run")), person);
  await runAgain(id);
});
