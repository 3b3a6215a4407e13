import { createDownloadResponse, route } from "@/app/api/v1/route-handler";
import { loadSeriesOverview } from "@/lib/overview/series-overview";
import { exportBenchmarkResults } from "@/lib/results/benchmarks/export";
import { resolveSeriesId } from "@/lib/series/queries/resolve-series";

const FILE_EXTENSION_BY_FORMAT = { text: "txt", csv: "csv", json: "json" };

export const GET = route("GET /series/{series}/results", async ({ caller, param, query }) => {
  const [id, options] = [await resolveSeriesId(param("series"), caller), query()];
  const text = await exportBenchmarkResults(await loadSeriesOverview(id), options);
  const contentType = options.format === "json" ? "application/json" : undefined;
  return createDownloadResponse(
    Buffer.from(text),
    `series-${id}-results.${FILE_EXTENSION_BY_FORMAT[options.format]}`,
    contentType,
  );
});
