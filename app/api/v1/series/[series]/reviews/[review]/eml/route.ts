import { createDownloadResponse, route } from "@/app/api/v1/route-handler";
import { requireReviewer } from "@/lib/accounts/roles";
import { parsePathInteger } from "@/lib/api/schemas/queries";
import { exportReplyAsEml } from "@/lib/review/replies/reviews";
import { loadSeriesByReference } from "@/lib/series/queries/resolve-series";

export const GET = route("GET /series/{series}/reviews/{review}/eml", async ({ caller, param }) => {
  const user = requireReviewer(caller);
  const id = parsePathInteger(param("review"));
  return createDownloadResponse(
    await exportReplyAsEml(await loadSeriesByReference(param("series"), user), id, user),
    `review-${id}.eml`,
    "message/rfc822",
  );
});
