import { route } from "@/app/api/v1/route-handler";
import { generateBenchmarkDraftFromMail } from "@/lib/results/claims/posted-results";
import { loadSeriesByReference } from "@/lib/series/queries/resolve-series";
import { getMailByMessageId } from "@/lib/series/queries/series-accessors";

export const GET = route("GET /series/{series}/benchmarks/draft", async ({ caller, param, query }) => {
  const series = await loadSeriesByReference(param("series"), caller);
  return { source: await generateBenchmarkDraftFromMail(series, getMailByMessageId(series, query().mail)) };
});
