import { route } from "@/app/api/v1/route-handler";
import { setPassword } from "@/lib/accounts/auth";
import { requireUser } from "@/lib/accounts/roles";

export const POST = route("POST /account/password", async ({ caller, body, request }) => {
  const { id } = requireUser(caller);
  await setPassword(id, (await body()).password, request.headers);
});
