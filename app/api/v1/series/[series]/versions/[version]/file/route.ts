import { route } from "@/app/api/v1/route-handler";
import { parsePathInteger } from "@/lib/api/schemas/queries";
import { loadVersionFileLines } from "@/lib/changes/changes-view";
import { loadSeriesByReference } from "@/lib/series/queries/resolve-series";
import { getSeriesVersion } from "@/lib/series/queries/series-accessors";

export const GET = route("GET /series/{series}/versions/{version}/file", async ({ caller, param, query }) => {
  const series = await loadSeriesByReference(param("series"), caller);
  return loadVersionFileLines(series, getSeriesVersion(series.versions, parsePathInteger(param("version"))), query());
});
