import { route } from "@/app/api/v1/route-helper";
import { numberIn } from "@/lib/protocol/queries";
import { viewChanges } from "@/lib/repo/changes";
import { findSeries } from "@/lib/series/find";
import { pickVersion } from "@/lib/series/pick";

export const GET = route("GET /series/{series}/versions/{version}/changes", async ({ caller, param, query }) => {
  const series = await findSeries(param("series"), caller);
  return viewChanges(series, pickVersion(series.versions, numberIn(param("version"))), query());
});
