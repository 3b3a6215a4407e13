import { route } from "@/app/api/v1/route-handler";
import { requireReviewer } from "@/lib/accounts/roles";
import { loadSeriesOverview } from "@/lib/overview/series-overview";
import { createStudy } from "@/lib/results/studies/studies";
import { loadSeriesByReference } from "@/lib/series/queries/resolve-series";
import { AppError } from "@/lib/util/app-error";

export const POST = route("POST /series/{series}/studies", async ({ caller, param, body }) => {
  const series = await loadSeriesByReference(param("series"), requireReviewer(caller));
  const id = await createStudy(series, await body());
  const study = (await loadSeriesOverview(series.id)).studies.find((study) => study.id === id);
  if (!study)
    throw new AppError(
      "conflict",
      `Study ${id} is no longer in series ${series.id}, which changed during the request. Try again.`,
    );
  return study;
});
