import { route } from "@/app/api/v1/route-handler";
import { requireUser } from "@/lib/accounts/roles";
import { createToken, loadTokenViews } from "@/lib/accounts/tokens";

export const GET = route("GET /account/tokens", async ({ caller }) => loadTokenViews(requireUser(caller).id));

export const POST = route("POST /account/tokens", async ({ caller, body }) => {
  const { id } = requireUser(caller);
  const { name } = await body();
  return { name, token: await createToken(name, id) };
});
