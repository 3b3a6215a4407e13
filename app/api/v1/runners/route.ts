import { route } from "@/app/api/v1/route-handler";
import { requireAdmin, requireReviewer } from "@/lib/accounts/roles";
import { createToken } from "@/lib/accounts/tokens";
import { loadRunnersView } from "@/lib/runs/runners-view";

export const GET = route("GET /runners", async ({ caller }) => {
  requireReviewer(caller);
  return loadRunnersView();
});

export const POST = route("POST /runners", async ({ caller, body }) => {
  requireAdmin(caller);
  const { name } = await body();
  return { name, token: await createToken(name, null) };
});
