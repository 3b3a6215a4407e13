import { route } from "@/app/api/v1/route-handler";
import { setSignUpOpen } from "@/lib/accounts/auth";
import { requireAdmin } from "@/lib/accounts/roles";

export const POST = route("POST /sign-up", async ({ caller }) => {
  requireAdmin(caller);
  await setSignUpOpen(true);
});

export const DELETE = route("DELETE /sign-up", async ({ caller }) => {
  requireAdmin(caller);
  await setSignUpOpen(false);
});
