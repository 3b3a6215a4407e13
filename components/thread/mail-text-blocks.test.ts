import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createTopicDiff } from "../../test/support/mail-builders";
import { splitMailBody } from "./mail-text-blocks";

const GIT_DIFF_HEADER = "diff --git a/a b/b\n";

test.each([
  ["Hello.\n\nIt works.  Mostly.\nIt is slow.  Very.", "prose 4"],
  ["You wrote:\n> Why?\n>> So.\nBecause.", "prose 1, quote 2, prose 1"],
  ["Timings:\n\nbase     12 ms\npatched   9 ms\n\nNice.", "prose 2, table 2, prose 2"],
  [`Try:\n${createTopicDiff("lexer")}\nThanks.`, "prose 1, diff 9, prose 2"],
  [`${createTopicDiff("lexer")}-- \nAuthor`, "diff 9, prose 2"],
  ["--- a.c\n+++ a.c\n@@ -1 +1 @@\n-old\n+new", "diff 5"],
  ["*** a.c\n--- a.c\n***************\n*** 1 ****\n! old\n--- 1 ----\n! new", "diff 7"],
  ["Index: a.c\n=========\nRCS file: a.c,v\nretrieving revision 1.2\ndiff -u a.c\n--- a.c\n+++ a.c", "diff 7"],
  [
    `${GIT_DIFF_HEADER}dissimilarity index 90%\nGIT binary patch\nliteral 1\nIcmZPo000310RR91\n\nThat is all.`,
    "diff 5, prose 2",
  ],
])("splits %j into %s", (text, expected) => {
  expect(
    splitMailBody(text)
      .map(({ kind, lines }) => `${kind} ${lines.length}`)
      .join(", "),
  ).toBe(expected);
});

test("every line is in exactly one block, in order, and only quote blocks contain quoted lines", async () => {
  const line = fc.oneof(
    fc.constantFrom(...createTopicDiff("lexer").split("\n"), "-- ", "> a", "a   b", " ", "Index: a", "*** a"),
    fc.string(),
  );
  await fc.assert(
    fc.property(fc.array(line, { minLength: 1, size: "medium" }), (lines) => {
      const classifiedLines = splitMailBody(lines.join("\n")).flatMap(({ kind, lines }) =>
        lines.map((line) => [line, kind === "quote"]),
      );
      expect(classifiedLines).toEqual(lines.map((line) => [line, line.startsWith(">")]));
    }),
  );
});
