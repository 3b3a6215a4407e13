import { route } from "@/app/api/v1/route-handler";
import { parsePathInteger } from "@/lib/api/schemas/queries";
import { loadMailedCommentsForVersion } from "@/lib/review/replies/mailed-comments";
import { loadSeriesByReference } from "@/lib/series/queries/resolve-series";
import { getSeriesVersion } from "@/lib/series/queries/series-accessors";

export const GET = route("GET /series/{series}/versions/{version}/comments", async ({ caller, param }) => {
  const series = await loadSeriesByReference(param("series"), caller);
  return loadMailedCommentsForVersion(series, getSeriesVersion(series.versions, parsePathInteger(param("version"))));
});
