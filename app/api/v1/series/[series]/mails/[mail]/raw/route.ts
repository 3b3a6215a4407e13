import { createDownloadResponse, route } from "@/app/api/v1/route-handler";
import { parsePathInteger } from "@/lib/api/schemas/queries";
import { loadBlob } from "@/lib/db/blobs";
import { loadSeriesByReference } from "@/lib/series/queries/resolve-series";
import { getMailById } from "@/lib/series/queries/series-accessors";

export const GET = route("GET /series/{series}/mails/{mail}/raw", async ({ caller, param }) => {
  const mail = getMailById(await loadSeriesByReference(param("series"), caller), parsePathInteger(param("mail")));
  return createDownloadResponse(await loadBlob(mail.rawHash), `mail-${mail.id}.eml`);
});
