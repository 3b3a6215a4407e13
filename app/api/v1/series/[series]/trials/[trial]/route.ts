import { route } from "@/app/api/v1/route-handler";
import { requireReviewer } from "@/lib/accounts/roles";
import { parsePathInteger } from "@/lib/api/schemas/queries";
import { deleteTrial } from "@/lib/results/trials";
import { resolveSeriesId } from "@/lib/series/queries/resolve-series";

export const DELETE = route("DELETE /series/{series}/trials/{trial}", async ({ caller, param }) =>
  deleteTrial(await resolveSeriesId(param("series"), requireReviewer(caller)), parsePathInteger(param("trial"))),
);
