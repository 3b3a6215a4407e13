import { redirect } from "next/navigation";
import type { ComponentProps, ReactNode } from "react";
import { MailCard } from "@/components/thread/mail-card";
import { ReadTracker } from "@/components/thread/read-tracker";
import { flattenReplyTree, ReplyTree } from "@/components/thread/reply-tree";
import { ApiForm } from "@/components/ui/api-form";
import { EmptyState } from "@/components/ui/empty-state";
import { LinkSelector } from "@/components/ui/link-selector";
import { Pagination } from "@/components/ui/pagination";
import type { SelectOption } from "@/components/ui/select";
import { isAuthenticatedUser } from "@/lib/accounts/roles";
import { getMailFragment, getMailHref, getSeriesHref } from "@/lib/api/page-urls";
import { buildApiPath } from "@/lib/api/paths";
import { buildQueryString } from "@/lib/api/query-string";
import type { MailView } from "@/lib/api/schemas/series";
import { loadLastReadMailId } from "@/lib/dashboard/read-state";
import { isConcernUnresolved } from "@/lib/presentation/review";
import { containsSqlQuery } from "@/lib/results/claims/posted-results";
import { findReviewMatchingMail, loadSentReviews } from "@/lib/review/replies/sent-reviews";
import type { StoredMail } from "@/lib/series/queries/load-series";
import { getLastMailId, getSeriesParentMap } from "@/lib/series/queries/series-accessors";
import { loadMailViews } from "@/lib/series/queries/thread";
import { getSearchParam, loadCurrentCaller, loadReviewContext, type PageProps } from "../../../page-data";

const MAILS_PER_PAGE = 40;

export default async function ThreadPage(props: PageProps<"series">): Promise<ReactNode> {
  const { reviewContext, stored } = await loadReviewContext((await props.params).series);
  const [{ series, reviewerId }, caller] = [reviewContext, await loadCurrentCaller()];
  if (stored.mails.length === 0) return <EmptyState title="Every mail of this thread was removed" />;
  const [order, requestedMessageId, unread] = await Promise.all(
    ["order", "mail", "unread"].map((name) => getSearchParam(props, name)),
  );
  const lastReadMailId = isAuthenticatedUser(caller) ? await loadLastReadMailId(series.id, caller) : null;
  const unreadMails = stored.mails
    .filter(({ id }) => id > (lastReadMailId ?? 0))
    .sort((left, right) => left.id - right.id);
  if (unread !== undefined && lastReadMailId && unreadMails[0])
    redirect(getMailHref(series.id, unreadMails[0].messageId));

  const parents = getSeriesParentMap(stored);
  const treeNodes = stored.mails.map((mail) => ({ id: mail.id, parent: parents.get(mail)?.id ?? null, stored: mail }));
  const tree = flattenReplyTree(treeNodes);
  const isByReply = order === "replies";
  const orderedMails = isByReply ? tree.map(({ mail }) => mail.stored) : stored.mails;
  const pages = [...Map.groupBy(orderedMails, (_, index) => Math.floor(index / MAILS_PER_PAGE)).values()];
  const pageIndex = Math.floor(
    Math.max(
      0,
      orderedMails.findIndex(({ messageId }) => messageId === requestedMessageId),
    ) / MAILS_PER_PAGE,
  );
  const pageMails = pages[pageIndex] ?? [];
  const [mails, reviews] = await Promise.all([loadMailViews(stored, pageMails), loadSentReviews(series.id)]);
  const mailViewsById = new Map(mails.map((mail) => [mail.id, mail]));
  // The read state is a single mail ID, so it must not advance past an unread mail on another page.
  const firstRemainingUnreadId = unreadMails.find(({ id }) => !mailViewsById.has(id))?.id ?? getLastMailId(stored) + 1;

  const concernOptions = series.concerns
    .filter(isConcernUnresolved)
    .map(({ id, title }): SelectOption => [String(id), title]);
  const threadHref = getSeriesHref(series.id, "thread");
  const getThreadPageHref = (mail: StoredMail | undefined): string | undefined =>
    mail && getSeriesHref(series.id, `thread?${buildQueryString({ order, mail: mail.messageId })}`);
  const getParentLink = (mail: StoredMail | undefined): ComponentProps<typeof MailCard>["parent"] => {
    const parent = mail && parents.get(mail);
    return (
      parent && {
        ...parent,
        href: (mailViewsById.has(parent.id) ? "" : getThreadPageHref(parent)) + getMailFragment(parent.messageId),
      }
    );
  };
  const orderChoices = [
    { label: "By date", href: threadHref, isCurrent: !isByReply },
    { label: "By reply", href: getSeriesHref(series.id, "thread?order=replies"), isCurrent: isByReply },
  ];
  const pageChoices = pages.map(([firstMail], index) => ({
    label: String(index + 1),
    href: getThreadPageHref(firstMail) ?? threadHref,
    isCurrent: index === pageIndex,
  }));
  return (
    <div className="grid items-start gap-5 lg:grid-cols-[22rem_minmax(0,1fr)]">
      <ReplyTree
        series={series}
        indentedMails={tree.flatMap(({ mail: { id }, indent }) =>
          mailViewsById.has(id) ? { mail: mailViewsById.get(id) as MailView, indent } : [],
        )}
      />
      <div className="min-w-0 space-y-4">
        {stored.mails.length > 2 && <LinkSelector name="Order" choices={orderChoices} />}
        {pages.length > 1 && <LinkSelector name="Page" choices={pageChoices} />}
        {lastReadMailId !== null && firstRemainingUnreadId <= getLastMailId(stored) && (
          <ApiForm
            path={buildApiPath("POST /series/{series}/visits", { series: series.id })}
            extraBody={{ upTo: getLastMailId(stored) }}
            submitLabel="Mark every page as read"
            hasTextButton
          />
        )}
        <ReadTracker series={series.id} lastReadMailId={lastReadMailId} nextLastReadMailId={firstRemainingUnreadId - 1}>
          {mails.map((mail, index) => (
            <MailCard
              key={mail.id}
              reviewContext={reviewContext}
              mail={mail}
              parent={getParentLink(pageMails[index])}
              containsSqlQuery={reviewerId !== null && containsSqlQuery(mail)}
              containsReview={findReviewMatchingMail(mail, reviews) !== undefined}
              concerns={concernOptions}
              mayRemove={caller.role === "admin"}
            />
          ))}
        </ReadTracker>
        <Pagination
          previous={getThreadPageHref(pages[pageIndex - 1]?.[0])}
          next={getThreadPageHref(pages[pageIndex + 1]?.[0])}
        />
      </div>
    </div>
  );
}
