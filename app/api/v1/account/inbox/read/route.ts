import { route } from "@/app/api/v1/route-handler";
import { requireUser } from "@/lib/accounts/roles";
import { markNotificationsRead } from "@/lib/dashboard/notifications/notifications";

export const POST = route("POST /account/inbox/read", async ({ caller, body }) =>
  markNotificationsRead(requireUser(caller), await body()),
);
