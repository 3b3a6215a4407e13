import { route } from "@/app/api/v1/route-handler";
import { requireReviewer } from "@/lib/accounts/roles";
import { parsePathInteger } from "@/lib/api/schemas/queries";
import { unpinClaim } from "@/lib/results/claims/claims";
import { resolveSeriesId } from "@/lib/series/queries/resolve-series";

export const DELETE = route("DELETE /series/{series}/claims/{claim}", async ({ caller, param }) => {
  await unpinClaim(await resolveSeriesId(param("series"), requireReviewer(caller)), parsePathInteger(param("claim")));
});
