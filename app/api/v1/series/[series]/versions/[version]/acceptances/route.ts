import { route } from "@/app/api/v1/route-handler";
import { requireReviewer } from "@/lib/accounts/roles";
import { parsePathInteger } from "@/lib/api/schemas/queries";
import { loadSeriesWithOverview } from "@/lib/overview/series-overview";
import { setBlockerAcceptance } from "@/lib/review/triage/blocker-acceptances";
import { loadSeriesByReference } from "@/lib/series/queries/resolve-series";
import { getSeriesVersion } from "@/lib/series/queries/series-accessors";

export const POST = route("POST /series/{series}/versions/{version}/acceptances", async ({ caller, param, body }) => {
  const user = requireReviewer(caller);
  const { stored, overview } = await loadSeriesWithOverview((await loadSeriesByReference(param("series"), user)).id);
  const version = getSeriesVersion(overview.versions, parsePathInteger(param("version")));
  return setBlockerAcceptance(stored, version, (await body()).blocker, true, user);
});
