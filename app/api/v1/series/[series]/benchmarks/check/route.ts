import { route } from "@/app/api/v1/route-handler";
import { requireReviewer } from "@/lib/accounts/roles";
import { validateBenchmark } from "@/lib/results/benchmarks/validation";
import { loadSeriesByReference } from "@/lib/series/queries/resolve-series";

export const POST = route("POST /series/{series}/benchmarks/check", async ({ caller, param, body }) => {
  const series = await loadSeriesByReference(param("series"), requireReviewer(caller));
  return validateBenchmark(series, (await body()).source);
});
