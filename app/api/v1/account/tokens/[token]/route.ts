import { route } from "@/app/api/v1/route-handler";
import { requireUser } from "@/lib/accounts/roles";
import { revokeToken } from "@/lib/accounts/tokens";

export const DELETE = route("DELETE /account/tokens/{token}", async ({ caller, param }) =>
  revokeToken(param("token"), requireUser(caller).id),
);
