import { Readable } from "node:stream";
import { createDownloadResponse, route } from "@/app/api/v1/route-handler";
import { requireAdmin } from "@/lib/accounts/roles";
import { streamBackup } from "@/lib/maintenance/backup";

export const GET = route("GET /backup", async ({ caller }) => {
  requireAdmin(caller);
  return createDownloadResponse(
    Readable.toWeb(Readable.from(await streamBackup())) as ReadableStream,
    "patchbench.dump",
  );
});
