import { route } from "@/app/api/v1/route-handler";
import { waitForSeriesProgress } from "@/lib/overview/series-overview";
import { resolveSeriesId } from "@/lib/series/queries/resolve-series";

export const GET = route("GET /series/{series}/progress", async ({ caller, param, query, request }) => {
  const { seen, wait } = query();
  return waitForSeriesProgress(await resolveSeriesId(param("series"), caller), seen, {
    seconds: wait,
    signal: request.signal,
  });
});
