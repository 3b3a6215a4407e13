import { route } from "@/app/api/v1/route-handler";
import { requireReviewer } from "@/lib/accounts/roles";
import { parsePathInteger } from "@/lib/api/schemas/queries";
import { loadSeriesWithOverview } from "@/lib/overview/series-overview";
import { setBlockerAcceptance } from "@/lib/review/triage/blocker-acceptances";
import { loadSeriesByReference } from "@/lib/series/queries/resolve-series";
import { getSeriesVersion } from "@/lib/series/queries/series-accessors";

export const DELETE = route(
  "DELETE /series/{series}/versions/{version}/acceptances/{blocker}",
  async ({ caller, param }) => {
    const user = requireReviewer(caller);
    const { stored, overview } = await loadSeriesWithOverview((await loadSeriesByReference(param("series"), user)).id);
    const version = getSeriesVersion(overview.versions, parsePathInteger(param("version")));
    return setBlockerAcceptance(stored, version, param("blocker"), false, user);
  },
);
