import { createAtomResponse, MAX_FEED_ENTRIES } from "@/app/api/v1/feeds/atom-response";
import { route } from "@/app/api/v1/route-handler";
import { authenticateFeedRequest } from "@/lib/accounts/feed-keys";
import { requireUser } from "@/lib/accounts/roles";
import { renderInboxFeed } from "@/lib/dashboard/atom-feeds";
import { loadNotificationPage } from "@/lib/dashboard/notifications/notifications";
import { waitForSummaryRefresh } from "@/lib/dashboard/summaries/refresh-summaries";

export const GET = route("GET /feeds/inbox", async ({ caller, query }) => {
  const user = requireUser(await authenticateFeedRequest(caller, "inbox", query()));
  await waitForSummaryRefresh();
  return createAtomResponse(
    renderInboxFeed((await loadNotificationPage(user, { limit: MAX_FEED_ENTRIES, unread: false })).items),
  );
});
