import { route } from "@/app/api/v1/route-handler";
import { requireReviewer } from "@/lib/accounts/roles";
import { loadSeriesOverview } from "@/lib/overview/series-overview";
import { createTrial } from "@/lib/results/trials";
import { loadSeriesByReference } from "@/lib/series/queries/resolve-series";
import { AppError } from "@/lib/util/app-error";

export const POST = route("POST /series/{series}/trials", async ({ caller, param, body }) => {
  const user = requireReviewer(caller);
  const series = await loadSeriesByReference(param("series"), user);
  const id = await createTrial(series, await body(), user);
  const trial = (await loadSeriesOverview(series.id)).trials.find((trial) => trial.id === id);
  if (!trial)
    throw new AppError(
      "conflict",
      `Trial ${id} is no longer in series ${series.id}, which changed during the request. Try again.`,
    );
  return trial;
});
