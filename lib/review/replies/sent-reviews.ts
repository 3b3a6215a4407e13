// Recognizes a review when the mailing list delivers it back.

import type { MailView } from "../../api/schemas/series";
import { getDb } from "../../db/client";
import type { Review, User } from "../../db/generated/client";
import { extractSenderProse } from "../../mail/prose";
import { collapseWhitespace } from "../../util/text";

export type SentReview = Review & { user: Pick<User, "name" | "email" | "addresses"> };

const MIN_MATCH_RATIO = 0.6;
const MIN_MATCHED_CHARS = 10;
/** Anyone may write "Looks good to me.", so a mail from an address outside the account needs a longer match. */
const MIN_MATCHED_CHARS_FROM_OTHER_SENDER = 200;
/** Shorter additions are greetings or signatures. */
const MIN_ADDED_WORDS = 6;

const splitParagraphs = (text: string): string[] => text.split(/\n\s*\n/).filter((paragraph) => paragraph.trim());
const sumParagraphLengths = (paragraphs: readonly string[]): number => paragraphs.join("").length;

export function loadSentReviews(seriesId: number): Promise<SentReview[]> {
  const include = { user: { select: { name: true, email: true, addresses: true } } };
  return getDb().review.findMany({ where: { mail: { seriesId } }, include, orderBy: { id: "asc" } });
}

/** Also matches by text: most mail clients assign a new Message-ID, and the sender may have edited the reply. */
export function findReviewMatchingMail(
  mail: Pick<MailView, "id" | "messageId" | "text" | "sender" | "senderName">,
  sentReviews: readonly SentReview[],
): SentReview | undefined {
  const candidates = sentReviews.filter(({ afterId }) => mail.id > afterId);
  if (candidates.length === 0) return undefined;
  const prose = collapseWhitespace(extractSenderProse(mail.text));
  const scores = candidates.map(({ messageId, words, user }) => {
    const paragraphs = splitParagraphs(extractSenderProse(words)).map(collapseWhitespace);
    const matchedChars = sumParagraphLengths(paragraphs.filter((paragraph) => prose.includes(paragraph)));
    const isFromReviewer =
      user.name === mail.senderName || [user.email, ...user.addresses].includes(mail.sender.toLowerCase());
    const minMatchedChars = isFromReviewer ? MIN_MATCHED_CHARS : MIN_MATCHED_CHARS_FROM_OTHER_SENDER;
    return messageId === mail.messageId
      ? 2
      : matchedChars < minMatchedChars
        ? 0
        : matchedChars / sumParagraphLengths(paragraphs);
  });
  const bestScore = Math.max(...scores);
  return bestScore >= MIN_MATCH_RATIO ? candidates[scores.lastIndexOf(bestScore)] : undefined;
}

/** Returns the paragraphs of `comment` that the review does not contain. */
export function extractTextNotInReview({ text }: Pick<Review, "text">, comment: string): string {
  const reviewText = collapseWhitespace(text);
  const addedParagraphs = splitParagraphs(comment).filter(
    (paragraph) => !reviewText.includes(collapseWhitespace(paragraph)),
  );
  if (addedParagraphs.length === splitParagraphs(comment).length) return comment;
  return collapseWhitespace(addedParagraphs.join(" ")).split(" ").length < MIN_ADDED_WORDS
    ? ""
    : addedParagraphs.join("\n\n");
}
