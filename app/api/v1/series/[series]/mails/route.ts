import { route } from "@/app/api/v1/route-handler";
import { loadSeriesByReference } from "@/lib/series/queries/resolve-series";
import { loadThreadPage } from "@/lib/series/queries/thread";

export const GET = route("GET /series/{series}/mails", async ({ caller, param, query }) =>
  loadThreadPage(await loadSeriesByReference(param("series"), caller), query()),
);
