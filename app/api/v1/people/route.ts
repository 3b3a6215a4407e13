import { route } from "@/app/api/v1/route-handler";
import { requireAdmin } from "@/lib/accounts/roles";
import { createSignInLink } from "@/lib/accounts/sign-in-links";
import { createUser, loadUserViews } from "@/lib/accounts/users";

export const GET = route("GET /people", async ({ caller }) => {
  requireAdmin(caller);
  return loadUserViews();
});

export const POST = route("POST /people", async ({ caller, body }) => {
  requireAdmin(caller);
  const newUser = await body();
  return { email: newUser.email, link: await createSignInLink(await createUser(newUser)) };
});
