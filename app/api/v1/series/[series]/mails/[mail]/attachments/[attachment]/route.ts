import { createDownloadResponse, route } from "@/app/api/v1/route-handler";
import { parsePathInteger } from "@/lib/api/schemas/queries";
import { loadSeriesByReference } from "@/lib/series/queries/resolve-series";
import { getMailById } from "@/lib/series/queries/series-accessors";
import { loadMailAttachment } from "@/lib/series/queries/thread";

export const GET = route("GET /series/{series}/mails/{mail}/attachments/{attachment}", async ({ caller, param }) => {
  const mail = getMailById(await loadSeriesByReference(param("series"), caller), parsePathInteger(param("mail")));
  const { bytes, filename } = await loadMailAttachment(mail, parsePathInteger(param("attachment")));
  return createDownloadResponse(bytes, filename ?? "attachment");
});
