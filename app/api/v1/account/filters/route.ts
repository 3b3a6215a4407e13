import { route } from "@/app/api/v1/route-handler";
import { requireUser } from "@/lib/accounts/roles";
import { deleteSavedFilter, loadSavedFilters, upsertSavedFilter } from "@/lib/dashboard/search/saved-filters";

export const GET = route("GET /account/filters", async ({ caller }) => loadSavedFilters(requireUser(caller)));

export const POST = route("POST /account/filters", async ({ caller, body }) => {
  const user = requireUser(caller);
  await upsertSavedFilter(user, await body());
  return loadSavedFilters(user);
});

export const DELETE = route("DELETE /account/filters", async ({ caller, query }) =>
  deleteSavedFilter(requireUser(caller), query().name),
);
