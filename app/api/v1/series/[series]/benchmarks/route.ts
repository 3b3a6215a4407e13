import { route } from "@/app/api/v1/route-handler";
import { requireReviewer } from "@/lib/accounts/roles";
import {
  deleteSeriesBenchmark,
  listSeriesBenchmarks,
  upsertSeriesBenchmark,
} from "@/lib/results/benchmarks/series-benchmarks";
import { loadSeriesByReference, resolveSeriesId } from "@/lib/series/queries/resolve-series";

export const GET = route("GET /series/{series}/benchmarks", async ({ caller, param }) =>
  listSeriesBenchmarks(await loadSeriesByReference(param("series"), caller)),
);

export const POST = route("POST /series/{series}/benchmarks", async ({ caller, param, body }) => {
  const series = await loadSeriesByReference(param("series"), requireReviewer(caller));
  return upsertSeriesBenchmark(series, await body());
});

export const DELETE = route("DELETE /series/{series}/benchmarks", async ({ caller, param, query }) => {
  const id = await resolveSeriesId(param("series"), requireReviewer(caller));
  await deleteSeriesBenchmark(id, query().name);
});
