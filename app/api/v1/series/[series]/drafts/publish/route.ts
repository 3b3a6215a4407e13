import { route } from "@/app/api/v1/route-handler";
import { requireReviewer } from "@/lib/accounts/roles";
import { publishConcernDrafts } from "@/lib/review/concerns/concern-events";
import { resolveSeriesId } from "@/lib/series/queries/resolve-series";

export const POST = route("POST /series/{series}/drafts/publish", async ({ caller, param }) => {
  const user = requireReviewer(caller);
  return { published: await publishConcernDrafts(await resolveSeriesId(param("series"), user), user) };
});
