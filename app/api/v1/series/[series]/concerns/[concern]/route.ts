import { route } from "@/app/api/v1/route-handler";
import { requireReviewer } from "@/lib/accounts/roles";
import { parsePathInteger } from "@/lib/api/schemas/queries";
import { updateConcern } from "@/lib/review/concerns/concerns";
import { loadSeriesByReference } from "@/lib/series/queries/resolve-series";

export const PATCH = route("PATCH /series/{series}/concerns/{concern}", async ({ caller, param, body }) => {
  const user = requireReviewer(caller);
  const series = await loadSeriesByReference(param("series"), user);
  return updateConcern(series, parsePathInteger(param("concern")), await body(), user);
});
