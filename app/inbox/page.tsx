import type { Metadata } from "next";
import type { ReactNode } from "react";
import { NotificationLink } from "@/components/dashboard/notification-link";
import { LiveRefresh } from "@/components/layout/live-refresh";
import { ApiForm } from "@/components/ui/api-form";
import { EmptyState } from "@/components/ui/empty-state";
import { FormattedDate } from "@/components/ui/formatted-date";
import { Link } from "@/components/ui/link";
import { Pagination } from "@/components/ui/pagination";
import { createSignedFeedUrl } from "@/lib/accounts/feed-keys";
import { requireUser } from "@/lib/accounts/roles";
import { getPageHref } from "@/lib/api/page-urls";
import { buildApiPath } from "@/lib/api/paths";
import { InboxQuery } from "@/lib/api/schemas/queries";
import { loadNotificationPage } from "@/lib/dashboard/notifications/notifications";
import { waitForSummaryRefresh } from "@/lib/dashboard/summaries/refresh-summaries";
import { parseInput } from "@/lib/util/validation";
import { loadCurrentCaller, type PageProps, withPageErrorHandling } from "../page-data";

export const metadata: Metadata = { title: "Inbox" };

export default async function InboxPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { user, query, items, next } = await withPageErrorHandling(async () => {
    const [user, query] = [requireUser(await loadCurrentCaller()), parseInput(InboxQuery, await searchParams, "URL")];
    await waitForSummaryRefresh();
    return { user, query, ...(await loadNotificationPage(user, query)) };
  });
  const { unread, after } = query;
  return (
    <div className="mx-auto max-w-4xl space-y-4">
      <LiveRefresh lists />
      <div className="flex flex-wrap items-baseline gap-x-4 gap-y-1">
        <h1 className="mr-auto">Inbox</h1>
        <Link href={getPageHref("/inbox", unread ? undefined : { unread: true })}>
          {unread ? "Show all" : "Show only unread"}
        </Link>
        {!after && items.some(({ isRead }) => !isRead) && (
          <ApiForm
            path={buildApiPath("POST /account/inbox/read")}
            extraBody={{ upTo: items[0]?.id }}
            submitLabel="Mark all as read"
            hasTextButton
          />
        )}
        <a href={await createSignedFeedUrl(user, "inbox")} title="Anyone who has this feed URL can read your inbox">
          Atom
        </a>
      </div>
      {items.length === 0 ? (
        <EmptyState title={unread ? "No unread notifications" : "No notifications yet"}>
          You are notified of replies to you, and of new versions, failures and commits of series that you wrote,
          reviewed, are assigned to or watch.
        </EmptyState>
      ) : (
        <ol aria-label="Notifications" className="box divide-y divide-line">
          {items.map((notification) => (
            <li key={notification.id} className="flex flex-wrap items-baseline gap-x-4 px-3 py-2 focus-within:bg-panel">
              <div className="min-w-0 grow basis-64 wrap-anywhere">
                <NotificationLink notification={notification} />{" "}
                {!notification.isRead && <span className="count">new</span>}
                <div className="text-muted text-xs">{notification.title}</div>
              </div>
              <span className="text-muted text-xs">
                <FormattedDate date={notification.date} withTime />
              </span>
            </li>
          ))}
        </ol>
      )}
      <Pagination
        first={after && getPageHref("/inbox", { unread })}
        next={next && getPageHref("/inbox", { unread, after: next })}
      />
    </div>
  );
}
