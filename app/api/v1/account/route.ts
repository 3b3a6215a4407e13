import { route } from "@/app/api/v1/route-handler";
import { requireUser } from "@/lib/accounts/roles";
import { loadAccountView, updateUserAddresses } from "@/lib/accounts/users";

export const GET = route("GET /account", async ({ caller }) => loadAccountView(requireUser(caller).id));

export const PATCH = route("PATCH /account", async ({ caller, body }) => {
  const { id } = requireUser(caller);
  await updateUserAddresses(id, (await body()).addresses);
  return loadAccountView(id);
});
