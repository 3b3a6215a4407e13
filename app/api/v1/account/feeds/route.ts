import { route } from "@/app/api/v1/route-handler";
import { revokeFeedKeys } from "@/lib/accounts/feed-keys";
import { requireUser } from "@/lib/accounts/roles";

export const DELETE = route("DELETE /account/feeds", async ({ caller }) => revokeFeedKeys(requireUser(caller).id));
