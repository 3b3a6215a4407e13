import { route } from "@/app/api/v1/route-handler";
import { requireReviewer } from "@/lib/accounts/roles";
import { loadSeriesWithRunState } from "@/lib/results/run-state";
import { computeProbeDetails } from "@/lib/review/probes/probe-outcomes";
import { upsertProbe } from "@/lib/review/probes/probes";
import { loadSeriesByReference, resolveSeriesId } from "@/lib/series/queries/resolve-series";

export const GET = route("GET /series/{series}/probes", async ({ caller, param }) => {
  const { runState } = await loadSeriesWithRunState(await resolveSeriesId(param("series"), caller));
  return runState.probes.map((probe) => computeProbeDetails(runState, probe));
});

export const POST = route("POST /series/{series}/probes", async ({ caller, param, body }) => {
  const user = requireReviewer(caller);
  return upsertProbe(await loadSeriesByReference(param("series"), user), await body(), user);
});
