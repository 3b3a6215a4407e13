import { route } from "@/app/api/v1/route-handler";
import { loadSeriesOverview } from "@/lib/overview/series-overview";
import { resolveSeriesId } from "@/lib/series/queries/resolve-series";

export const GET = route("GET /series/{series}", async ({ caller, param }) =>
  loadSeriesOverview(await resolveSeriesId(param("series"), caller)),
);
