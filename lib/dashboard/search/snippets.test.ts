import * as fc from "fast-check";
import { expect, test } from "vitest";
import { buildStemPattern, extractSnippet } from "./snippets";

test("a snippet highlights each inflection of a stem, and starts at a word boundary", () => {
  const text = `${"Before that. ".repeat(20)}The Quéries of a query\ncall heap_insert(), not requery.`;
  expect(extractSnippet(text, buildStemPattern(["queri", "heap_insert"]))).toEqual([
    expect.stringMatching(/^… (Before|that)\b.*The $/),
    ...["Quéries", " of a ", "query", " call ", "heap_insert", "(), not requery."],
  ]);
  expect(extractSnippet(text, buildStemPattern(["absent"]))).toBeNull();
});

test("a snippet is a substring of the text for any search term", async () => {
  await fc.assert(
    fc.property(fc.string({ unit: "grapheme" }), fc.string({ unit: "grapheme", minLength: 1 }), (text, stem) => {
      const parts = extractSnippet(`${text} found`, buildStemPattern([stem, "found"]));
      expect(`${text} found`.replace(/\s/g, "")).toContain(
        parts
          .join("")
          .replace(/^… |…$/g, "")
          .replace(/\s/g, ""),
      );
    }),
  );
});
