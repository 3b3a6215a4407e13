import { route } from "@/app/api/v1/route-handler";
import { requireReviewer } from "@/lib/accounts/roles";
import { parsePathInteger } from "@/lib/api/schemas/queries";
import { deleteProbe } from "@/lib/review/probes/probes";
import { resolveSeriesId } from "@/lib/series/queries/resolve-series";

export const DELETE = route("DELETE /series/{series}/probes/{probe}", async ({ caller, param }) =>
  deleteProbe(await resolveSeriesId(param("series"), requireReviewer(caller)), parsePathInteger(param("probe"))),
);
