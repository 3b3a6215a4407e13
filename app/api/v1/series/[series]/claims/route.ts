import { route } from "@/app/api/v1/route-handler";
import { requireReviewer } from "@/lib/accounts/roles";
import { loadClaimsView, pinClaim } from "@/lib/results/claims/claims";
import { loadSeriesByReference } from "@/lib/series/queries/resolve-series";

export const GET = route("GET /series/{series}/claims", async ({ caller, param }) =>
  loadClaimsView(await loadSeriesByReference(param("series"), caller)),
);

export const POST = route("POST /series/{series}/claims", async ({ caller, param, body }) => {
  const user = requireReviewer(caller);
  return pinClaim(await loadSeriesByReference(param("series"), user), await body(), user);
});
