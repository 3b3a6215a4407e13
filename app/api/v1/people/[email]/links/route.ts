import { route } from "@/app/api/v1/route-handler";
import { requireAdmin } from "@/lib/accounts/roles";
import { createSignInLink } from "@/lib/accounts/sign-in-links";
import { loadUserByEmail } from "@/lib/accounts/users";

export const POST = route("POST /people/{email}/links", async ({ caller, param }) => {
  requireAdmin(caller);
  const { id, email } = await loadUserByEmail(param("email"));
  return { email, link: await createSignInLink(id) };
});
