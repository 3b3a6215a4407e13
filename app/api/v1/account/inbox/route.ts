import { route } from "@/app/api/v1/route-handler";
import { createSignedFeedUrl } from "@/lib/accounts/feed-keys";
import { requireUser } from "@/lib/accounts/roles";
import { countUnreadNotifications, loadNotificationPage } from "@/lib/dashboard/notifications/notifications";
import { waitForSummaryRefresh } from "@/lib/dashboard/summaries/refresh-summaries";

export const GET = route("GET /account/inbox", async ({ caller, query }) => {
  const user = requireUser(caller);
  await waitForSummaryRefresh();
  return {
    ...(await loadNotificationPage(user, query())),
    unread: await countUnreadNotifications(user),
    feed: await createSignedFeedUrl(user, "inbox"),
  };
});
