import { expect, test } from "vitest";
import { extractTextNotInReview, findReviewMatchingMail } from "./sent-reviews";

test("a review matches a rewrapped copy with another Message-ID, but not a mail that quotes it", () => {
  const reviewText = "> +code\n\nThe snapshot is taken too late for this check.\n\nPlease add a test.";
  const table = "  A table that every review of this version has. ".repeat(9);
  const user = { name: "Reviewer", email: "reviewer@example.org", addresses: [] };
  const review = { user, messageId: "own", afterId: 4, words: reviewText, text: `${reviewText}\n\n${table}` };
  const receivedText =
    "Hi,\n\n> +code\n\nThe snapshot is taken\ntoo late for this check.\n\nPlease add a test.\n\nReviewer";
  const matchesReview = (text, id = 5, sender = "Reviewer@example.org") =>
    findReviewMatchingMail({ id, messageId: "other", sender, text }, [review]) === review;
  expect([matchesReview(receivedText), matchesReview(receivedText, 5, "tester@example.org")]).toEqual([true, false]);
  expect([
    matchesReview(receivedText, 4),
    matchesReview(`${receivedText.replace(/^/gm, "> ")}\nDone.`),
    matchesReview(`No.\n\n${table}`),
  ]).toEqual([false, false, false]);
  expect(extractTextNotInReview(review, "Please add a test.\n\nReviewer")).toBe("");
  expect(extractTextNotInReview(review, "Please add a test.\n\nAnd one for the docs, while you are there.")).toBe(
    "And one for the docs, while you are there.",
  );
});
