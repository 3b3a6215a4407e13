import { route } from "@/app/api/v1/route-handler";
import { parsePathInteger } from "@/lib/api/schemas/queries";
import { loadSeriesWithRunState } from "@/lib/results/run-state";
import { loadTestDetailsView } from "@/lib/results/tests/test-details";
import { resolveSeriesId } from "@/lib/series/queries/resolve-series";
import { getSeriesVersion } from "@/lib/series/queries/series-accessors";

export const GET = route("GET /series/{series}/versions/{version}/tests", async ({ caller, param }) => {
  const { runState } = await loadSeriesWithRunState(await resolveSeriesId(param("series"), caller));
  return loadTestDetailsView(runState, getSeriesVersion(runState.versions, parsePathInteger(param("version"))));
});
