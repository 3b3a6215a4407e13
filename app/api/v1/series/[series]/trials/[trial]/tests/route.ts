import { route } from "@/app/api/v1/route-handler";
import { parsePathInteger } from "@/lib/api/schemas/queries";
import { loadSeriesWithRunState } from "@/lib/results/run-state";
import { loadTestDetailsView } from "@/lib/results/tests/test-details";
import { requireTrial } from "@/lib/results/trials";
import { resolveSeriesId } from "@/lib/series/queries/resolve-series";

export const GET = route("GET /series/{series}/trials/{trial}/tests", async ({ caller, param }) => {
  const { runState } = await loadSeriesWithRunState(await resolveSeriesId(param("series"), caller));
  return loadTestDetailsView(runState, requireTrial(runState, parsePathInteger(param("trial"))));
});
