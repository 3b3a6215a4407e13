import { route } from "@/app/api/v1/route-handler";
import { requireReviewer } from "@/lib/accounts/roles";
import { parsePathInteger } from "@/lib/api/schemas/queries";
import { createConcernEvent } from "@/lib/review/concerns/concern-events";
import { loadSeriesByReference } from "@/lib/series/queries/resolve-series";

export const POST = route("POST /series/{series}/concerns/{concern}/history", async ({ caller, param, body }) => {
  const user = requireReviewer(caller);
  const series = await loadSeriesByReference(param("series"), user);
  return createConcernEvent(series, parsePathInteger(param("concern")), await body(), user);
});
