import { route } from "@/app/api/v1/route-handler";
import { requireReviewer } from "@/lib/accounts/roles";
import { collectMetrics } from "@/lib/maintenance/metrics";

export const GET = route("GET /metrics", async ({ caller }) => {
  requireReviewer(caller);
  const registry = await collectMetrics();
  return new Response(await registry.metrics(), { headers: { "content-type": registry.contentType } });
});
