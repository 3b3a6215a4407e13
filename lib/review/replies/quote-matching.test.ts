import { expect, test } from "vitest";
import { parseFileViews } from "@/test/support/diff-lines";
import { createFileDiff } from "@/test/support/mail-builders";
import { extractInlineComments } from "./quote-matching";

const LONG_LINE = "\tresult = table_tuple_lock(relation, tid, snapshot, slot, command, mode, policy, flags, &failure);";
const ADDED_LINES = [
  "\tCommandCounterIncrement();",
  "",
  "\tsnapshot = GetLatestSnapshot();",
  LONG_LINE,
  "\treturn result;",
  "}",
];
const DIFF_FILES = parseFileViews(
  createFileDiff("a.c", ADDED_LINES, { context: ["probe(void)", "{"], removed: ["\treturn query();"], at: 10 }),
);

function extractCommentPairs(...lines) {
  const comments = extractInlineComments(lines.join("\n"), DIFF_FILES, (matches) =>
    matches.length === 1 ? matches[0] : undefined,
  );
  return comments.map(({ code, text }) => [code.at(-1).text.trim(), text]);
}

test.each([
  ["quoted", ["> +\tCommandCounterIncrement();", "> +", "> +\tsnapshot = GetLatestSnapshot();"]],
  ["quoted with spaces for tabs", [">+       snapshot = GetLatestSnapshot();"]],
  ["pasted", ["+\tCommandCounterIncrement();", "+", "+\tsnapshot = GetLatestSnapshot();"]],
  [
    "pasted with its file header",
    ["diff --git a/a.c b/a.c", "--- a/a.c", "+++ b/a.c", "@@ -10,3 +10,8 @@", "+\tsnapshot = GetLatestSnapshot();"],
  ],
  ["pasted with an indent and no-break spaces", ["  +\u00A0 \u00A0 snapshot = GetLatestSnapshot();"]],
  ["quoted twice, above an earlier comment", ["> > +\tsnapshot = GetLatestSnapshot();", ">", "> Why this one?"]],
])("a comment is anchored to the last line of code that is %s", (_, code) => {
  expect(extractCommentPairs("Hi,", "", ...code, "", "Because.")).toEqual([
    ["snapshot = GetLatestSnapshot();", "Because."],
  ]);
});

test("a line that the mail client wrapped still matches", () => {
  expect(extractCommentPairs(`> +${LONG_LINE.slice(0, 60)}`, `> ${LONG_LINE.slice(60)}`, "", "Which mode?")).toEqual([
    [LONG_LINE.trim(), "Which mode?"],
  ]);
});

test("a comment includes the bullet list or the code that follows it", () => {
  const line = "+\tsnapshot = GetLatestSnapshot();";
  expect(extractCommentPairs(line, "- too late", "- never freed")[0][1]).toBe("- too late\n- never freed");
  expect(extractCommentPairs(`> ${line}`, "Rather:", "", "+\tcheck();", line)[0][1]).toBe(
    `Rather:\n\n+\tcheck();\n${line}`,
  );
});

test("each comment keeps its own list, and ends at the next code", () => {
  const mail = [
    "> -\treturn query();",
    "Two points:",
    "- it was simple",
    "- it worked",
    "",
    "+\treturn result;",
    "+}",
    "Fine.",
  ];
  expect(extractCommentPairs(...mail)).toEqual([
    ["return query();", "Two points:\n- it was simple\n- it worked"],
    ["}", "Fine."],
  ]);
});

test.each([
  ["prose", ["> The attached patch probes the index.", "Good."]],
  ["code of another patch", ["> +\tsnapshot = GetTransactionSnapshot();", "Good."]],
  ["a lone brace", ["> +}", "Good."]],
  ["code, with nothing under it", ["Good.", "> +\tsnapshot = GetLatestSnapshot();", "[...]"]],
])("no comment is extracted from a mail that quotes %s", (_, mail) => expect(extractCommentPairs(...mail)).toEqual([]));
