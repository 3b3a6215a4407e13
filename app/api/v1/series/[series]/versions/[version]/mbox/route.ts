import { createDownloadResponse, route } from "@/app/api/v1/route-handler";
import { parsePathInteger } from "@/lib/api/schemas/queries";
import { exportVersionMbox } from "@/lib/changes/mbox-export";
import { loadSeriesByReference } from "@/lib/series/queries/resolve-series";
import { getSeriesVersion } from "@/lib/series/queries/series-accessors";

export const GET = route("GET /series/{series}/versions/{version}/mbox", async ({ caller, param }) => {
  const series = await loadSeriesByReference(param("series"), caller);
  const version = getSeriesVersion(series.versions, parsePathInteger(param("version")));
  return createDownloadResponse(
    await exportVersionMbox(series, version),
    `series-${series.id}-v${version.number}.mbox`,
    "application/mbox",
  );
});
