import { expect, test } from "vitest";
import { containsPatch, matchPatchesToCommits } from "./patch-matching";

const SENT_AT = new Date("2026-02-02");
const DATED_BEFORE_MAIL = { date: new Date("2026-01-01") };
const createRange = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);
const createChange = (subject, file, addedLines = [], removedLines = []) => ({
  ...{ subject, files: [file], addedLines, removedLines },
  ...{ contentHash: subject, patchHashes: [], date: new Date("2026-03-01") },
});
const patches = [
  createChange("Lexer", "a.c", [1, 2, 3, 4]),
  createChange("Cache", "a.c", [5, 6], [50]),
  createChange("Document the token cache", "b.md", createRange(21, 26)),
];

test.each([
  ["the same subject", [createChange("cache.", "z.c")], "Cache"],
  ["most of its lines", [createChange("Other", "z.c", [1, 2, 3])], "Lexer"],
  ["only half of its lines", [createChange("Other", "a.c", [1, 2])], ""],
  ["a squash", [createChange("Other", "a.c", createRange(1, 6))], "Lexer Cache"],
  ["lines in two commits", [createChange("One", "a.c", [1, 2]), createChange("Two", "a.c", [3, 4])], "Lexer"],
  ["a rewrite that keeps some lines", [createChange("Other", "a.c", [1, 11, 12, 13])], "Lexer"],
  ["a rewrite of the same old lines", [createChange("Other", "a.c", [11, 12], [50])], "Cache"],
  [
    "a similar subject and some lines",
    [createChange("Describe the token cache", "b.md", [21, ...createRange(31, 35)])],
    patches[2].subject,
  ],
  [
    "the same change to something else",
    [createChange("Document the page cache", "b.md", [21, 22, ...createRange(31, 34)])],
    "",
  ],
  ["a similar subject only", [createChange("Document the page cache", "b.md", createRange(31, 36))], ""],
  ["a typo fix in the same file", [createChange("Fix a typo", "a.c", [11], [12])], ""],
  ["a larger, unrelated change to the same file", [createChange("Other", "a.c", createRange(11, 16))], ""],
  ["a rewrite from before the version", [{ ...createChange("Other", "a.c", [1, 11, 12]), ...DATED_BEFORE_MAIL }], ""],
  ["the commit of an earlier version", [{ ...createChange("Lexer", "a.c", [1, 2, 3]), ...DATED_BEFORE_MAIL }], ""],
  [
    "the same lines from before the version",
    [{ ...createChange("Other", "a.c", createRange(1, 4)), ...DATED_BEFORE_MAIL }],
    "Lexer",
  ],
])("matches patches to commits that cite the thread and have %s", (_, commits, expected) => {
  const subjects = Array.from(matchPatchesToCommits(patches, SENT_AT, commits).keys(), ({ subject }) => subject);
  expect(subjects.join(" ")).toBe(expected);
});

test("subjects without any words match nothing", () => {
  expect(matchPatchesToCommits([createChange("...", "a.c", [1])], SENT_AT, [createChange("!", "z.c", [2])]).size).toBe(
    0,
  );
});

test.each([
  ["the same lines", [[1], [2]], ["Other", [1], [2]], true],
  ["most lines", [createRange(1, 4)], ["Other", [1, 2, 3, 9]], true],
  ["the same subject and some lines", [createRange(1, 3)], ["Fix typo", [1, 8, 9]], true],
  ["the same short subject only", [[1], [2]], ["Fix typo", [3], [4]], false],
  ["another fix of the same line", [[1], [2]], ["Other", [3], [2]], false],
  ["the patch among many other changes", [createRange(1, 8)], ["Other", createRange(1, 90)], true],
  ["two of its lines among many other changes", [[1, 2]], ["Other", createRange(1, 90)], false],
  ["the same deletion", [[], createRange(1, 4)], ["Other", [], createRange(1, 5)], true],
  ["the deletion of the whole file", [[], createRange(1, 4)], ["Other", [], createRange(1, 90)], false],
  ["the opposite change", [[1], [2]], ["Other", [2], [1]], false],
])("classifies a commit without a trailer that has %s", (_, patchLines, [subject, ...commitLines], expected) => {
  const [commit, patch] = [
    createChange(subject, "a.c", ...commitLines),
    createChange("Fix typo", "a.c", ...patchLines),
  ];
  expect(containsPatch(commit, patch)).toBe(expected);
});
