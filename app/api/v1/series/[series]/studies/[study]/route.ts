import { route } from "@/app/api/v1/route-handler";
import { requireReviewer } from "@/lib/accounts/roles";
import { parsePathInteger } from "@/lib/api/schemas/queries";
import { deleteStudy } from "@/lib/results/studies/studies";
import { resolveSeriesId } from "@/lib/series/queries/resolve-series";

export const DELETE = route("DELETE /series/{series}/studies/{study}", async ({ caller, param }) => {
  await deleteStudy(await resolveSeriesId(param("series"), requireReviewer(caller)), parsePathInteger(param("study")));
});
