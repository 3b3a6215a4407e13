import { randomUUID } from "node:crypto";
import type { AuthenticatedUser } from "../../accounts/roles";
import type { ConcernView, ReplyView } from "../../api/schemas/review";
import type { NewReview } from "../../api/schemas/review-requests";
import type { SeriesView } from "../../api/schemas/series";
import { getTreeAfterPatch, loadVersionTree, type PatchedTree } from "../../changes/patched-tree";
import { getDb } from "../../db/client";
import type { Review } from "../../db/generated/client";
import type { StoredSeries } from "../../series/queries/load-series";
import {
  findVersionByMailId,
  getLastMailId,
  getMailById,
  getSeriesVersion,
} from "../../series/queries/series-accessors";
import { loadMailContent } from "../../series/queries/thread";
import { AppError } from "../../util/app-error";
import { readCodeExcerpt } from "../concerns/anchors";
import { publishConcernDrafts } from "../concerns/concern-events";
import { loadConcerns } from "../concerns/concern-queries";
import { buildReplyEml, loadReplyHeaders } from "./reply-mail";
import { formatReplyText, type ReviewItem } from "./reply-text";
import { findReviewMatchingMail, loadSentReviews, type SentReview } from "./sent-reviews";

/** Returns the concern's code in the reviewed version, or null if it was raised on that version or its code is gone. */
async function readReviewedVersionCode(
  { places, anchor }: ConcernView,
  versionNumber: number,
  tree: PatchedTree,
): Promise<ReviewItem["reviewedVersionCode"]> {
  const location = places.find((location) => location.version === versionNumber && location.change !== "gone");
  if (!location?.path || !location.line || anchor.version === versionNumber) return null;
  const { path, line, endLine, symbol, patches } = location;
  return {
    path,
    code: await readCodeExcerpt(getTreeAfterPatch(tree, patches[0]), path, line, symbol ? line : (endLine ?? line)),
  };
}

/** Loads the concern events that `user` has written since their last review, grouped by concern. */
async function loadUnsentReviewItems(
  series: StoredSeries,
  versionNumber: number,
  user: AuthenticatedUser,
): Promise<ReviewItem[]> {
  const where = { userId: user.id, reviewId: null, edit: null, concern: { mail: { seriesId: series.id } } };
  const unsentEventIds = new Set(
    (await getDb().concernEvent.findMany({ where, select: { id: true } })).map(({ id }) => id),
  );
  const tree = await loadVersionTree(series, getSeriesVersion(series.versions, versionNumber));
  const items: ReviewItem[] = [];
  for (const concern of await loadConcerns(series, user)) {
    const events = concern.history.filter(({ id }) => unsentEventIds.has(id));
    if (events.length > 0)
      items.push({ concern, events, reviewedVersionCode: await readReviewedVersionCode(concern, versionNumber, tree) });
  }
  return items;
}

async function loadReplyView(
  series: StoredSeries,
  review: Pick<Review, "mailId" | "text">,
  user: AuthenticatedUser,
): Promise<ReplyView> {
  const version = findVersionByMailId(series, review.mailId)?.number ?? null;
  const headers = await loadReplyHeaders(getMailById(series, review.mailId), user);
  return { id: null, version, by: user.name, ...headers, text: review.text, returnedAs: null };
}

/**
 * With `shouldPublish`, stores the review and publishes the drafts, so that the next review starts empty. Without it,
 * returns a preview and stores nothing.
 */
export async function composeReview(
  series: StoredSeries,
  overview: SeriesView,
  request: NewReview,
  user: AuthenticatedUser,
  { shouldPublish }: { shouldPublish: boolean },
): Promise<ReplyView> {
  const { number, mailId } = getSeriesVersion(series.versions, request.version);
  const items = await loadUnsentReviewItems(series, number, user);
  const { text, words } = formatReplyText(
    overview,
    getSeriesVersion(overview.versions, number),
    items,
    request,
    `${user.name} <${user.email}>`,
  );
  const reply = await loadReplyView(series, { mailId, text }, user);
  if (!shouldPublish) return reply;
  const messageId = `${randomUUID()}@${user.email.split("@")[1]}`;
  const afterId = getLastMailId(series);
  const id = await getDb().$transaction(async (tx) => {
    const { id } = await tx.review.create({ data: { mailId, messageId, text, words, afterId, userId: user.id } });
    const eventIds = items.flatMap(({ events }) => events.map((event) => event.id));
    await tx.concernEvent.updateMany({ where: { id: { in: eventIds } }, data: { reviewId: id } });
    await publishConcernDrafts(series.id, user, tx);
    return id;
  });
  return { ...reply, id };
}

/** A reply contains its author's address, so only the author may load it. Others see the concerns and the sent mail. */
async function loadOwnReviews(series: StoredSeries, user: AuthenticatedUser): Promise<SentReview[]> {
  return (await loadSentReviews(series.id)).filter(
    ({ userId, mailId }) => userId === user.id && series.mailOrder.includes(mailId),
  );
}

/** Newest first. */
export async function loadOwnReplies(series: StoredSeries, user: AuthenticatedUser): Promise<ReplyView[]> {
  const reviews = await loadOwnReviews(series, user);
  const messageIdByReview = new Map<Review | undefined, string>();
  for (const mail of series.mails.filter(({ id }) => reviews.some(({ afterId }) => id > afterId)).reverse())
    messageIdByReview.set(
      findReviewMatchingMail(
        { ...mail, sender: mail.senderAddress, text: (await loadMailContent(mail)).text },
        reviews,
      ),
      mail.messageId,
    );
  const replies = reviews.map(async (review) => ({
    ...(await loadReplyView(series, review, user)),
    id: review.id,
    returnedAs: messageIdByReview.get(review) ?? null,
  }));
  return (await Promise.all(replies)).reverse();
}

export async function exportReplyAsEml(
  series: StoredSeries,
  reviewId: number,
  user: AuthenticatedUser,
): Promise<Buffer> {
  const review = (await loadOwnReviews(series, user)).find((review) => review.id === reviewId);
  if (!review) throw new AppError("not-found", `You have no review ${reviewId} of this series.`);
  return buildReplyEml(await loadReplyView(series, review, user), review.messageId, user);
}
