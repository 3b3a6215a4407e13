import { route } from "@/app/api/v1/route-handler";
import { requireReviewer } from "@/lib/accounts/roles";
import { loadSeriesOverview } from "@/lib/overview/series-overview";
import { createCorrection, loadCorrections } from "@/lib/review/corrections";
import { loadSeriesByReference, resolveSeriesId } from "@/lib/series/queries/resolve-series";

export const GET = route("GET /series/{series}/corrections", async ({ caller, param }) =>
  loadCorrections(await resolveSeriesId(param("series"), caller)),
);

export const POST = route("POST /series/{series}/corrections", async ({ caller, param, body }) => {
  const user = requireReviewer(caller);
  return loadSeriesOverview(
    await createCorrection(await loadSeriesByReference(param("series"), user), await body(), user),
  );
});
