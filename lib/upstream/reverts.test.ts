import { expect, test } from "vitest";
import { getCommitLookupKeys, getRevertKeys, isRevertOf } from "./reverts";

const SHA = "1234567890abcdef1234567890abcdef12345678";
const ORIGINAL_COMMIT = {
  sha: SHA,
  subject: "Add a cache",
  message: "",
  date: new Date(0),
  files: ["a.c"],
  addedLines: [1, 2, 3],
  removedLines: [4],
};
const FULLY_INVERTED_LINES = { addedLines: [4], removedLines: [1, 2, 3] };
const ONE_INVERTED_LINE = { addedLines: [], removedLines: [1] };
const REPLACED_LINES = { addedLines: [7, 8], removedLines: [1, 2, 3] };

test.each([
  ['Revert "Add a cache"', `This reverts commit ${SHA}.`, ONE_INVERTED_LINE, true],
  ["Revert the cache", "This reverts commit 1234567890a, along with its follow-up.", ONE_INVERTED_LINE, true],
  ['Revert "Add a cache".', "It was not ready.", FULLY_INVERTED_LINES, true],
  [
    "lexer: Revert the cache",
    "List of commits reverted:\n\n  abcdef01  Fix it\n  12345678  Add a cache",
    FULLY_INVERTED_LINES,
    true,
  ],
  ["Revert the cache", "The following commits are reverted:\n* 12345678, Add a cache", ONE_INVERTED_LINE, true],
  ["Revert the cache", "This reverts parts or all of these commits:\n\n12345678 Add a cache", ONE_INVERTED_LINE, false],
  [
    "Revert the parser",
    "Reverted:\n\n  abcdef01  Add it\n\nPreserved:\n\n  12345678  Add a cache",
    FULLY_INVERTED_LINES,
    false,
  ],
  ["Revert part of the cache", "This reverts commit 12345678 for one caller.", ONE_INVERTED_LINE, false],
  ["Remove the cache", "This effectively reverts commit 12345678.", FULLY_INVERTED_LINES, true],
  ["Revert the parser", "This reverts commit abcdef01.\n\n12345678 is kept.", ONE_INVERTED_LINE, false],
  ["Revert the parser", "This reverts commit abcdef01, along with parts of 12345678.", ONE_INVERTED_LINE, false],
  ['Partially revert "Add a cache"', `This reverts commit ${SHA} for one caller.`, ONE_INVERTED_LINE, false],
  ['Revert "Add a cache"', "This reverts commit abcdef01, which has the same subject.", ONE_INVERTED_LINE, false],
  ["Fix the cache", "Commit 12345678 failed to revert the state on an error.", REPLACED_LINES, false],
])("classifies the subject %s with the body %j", (subject, body, lines, expected) => {
  const revert = {
    ...ORIGINAL_COMMIT,
    ...lines,
    sha: "f".repeat(40),
    subject,
    message: `${subject}\n\n${body}`,
    date: new Date(1),
  };
  expect(isRevertOf(revert, ORIGINAL_COMMIT)).toBe(expected);
  expect(getCommitLookupKeys(ORIGINAL_COMMIT).some((key) => getRevertKeys(subject, revert.message).includes(key))).toBe(
    true,
  );
  expect(isRevertOf(revert, { ...ORIGINAL_COMMIT, date: new Date(2) })).toBe(false);
});

test("a message that mentions no revert has no keys", () => {
  expect(getRevertKeys("Fix the cache", "Fix the cache\n\nAn oversight in 12345678.")).toEqual([]);
});
