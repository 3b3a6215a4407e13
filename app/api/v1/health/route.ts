import { route } from "@/app/api/v1/route-handler";
import { getDb } from "@/lib/db/client";

export const GET = route("GET /health", async () => {
  await getDb().$queryRaw`select 1`;
  return { status: "ok" };
});
