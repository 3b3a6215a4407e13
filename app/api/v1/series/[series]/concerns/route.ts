import { route } from "@/app/api/v1/route-handler";
import { requireReviewer } from "@/lib/accounts/roles";
import { loadConcerns } from "@/lib/review/concerns/concern-queries";
import { createConcern } from "@/lib/review/concerns/concerns";
import { loadSeriesByReference } from "@/lib/series/queries/resolve-series";

export const GET = route("GET /series/{series}/concerns", async ({ caller, param }) =>
  loadConcerns(await loadSeriesByReference(param("series"), caller), caller),
);

export const POST = route("POST /series/{series}/concerns", async ({ caller, param, body }) => {
  const user = requireReviewer(caller);
  return createConcern(await loadSeriesByReference(param("series"), user), await body(), user);
});
