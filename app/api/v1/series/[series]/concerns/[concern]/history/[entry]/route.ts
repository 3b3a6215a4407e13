import { route } from "@/app/api/v1/route-handler";
import { requireReviewer } from "@/lib/accounts/roles";
import { parsePathInteger } from "@/lib/api/schemas/queries";
import { deleteConcernDraft, updateConcernEventNote } from "@/lib/review/concerns/concern-events";
import { loadSeriesByReference } from "@/lib/series/queries/resolve-series";

export const PATCH = route(
  "PATCH /series/{series}/concerns/{concern}/history/{entry}",
  async ({ caller, param, body }) => {
    const user = requireReviewer(caller);
    const series = await loadSeriesByReference(param("series"), user);
    return updateConcernEventNote(
      series,
      parsePathInteger(param("concern")),
      parsePathInteger(param("entry")),
      await body(),
      user,
    );
  },
);

export const DELETE = route("DELETE /series/{series}/concerns/{concern}/history/{entry}", async ({ caller, param }) => {
  const user = requireReviewer(caller);
  const series = await loadSeriesByReference(param("series"), user);
  await deleteConcernDraft(series, parsePathInteger(param("concern")), parsePathInteger(param("entry")), user);
});
