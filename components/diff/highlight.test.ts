import * as fc from "fast-check";
import { expect, test } from "vitest";
import { highlightDiffLines } from "./highlight";

test("highlighting preserves the text of every line", () => {
  const fragments = fc.array(
    fc.constantFrom("/*", "*/", " * ", '"', "'", "<b>", "&amp;", "#if ", "return ", "\\", "$$", "1", "f("),
  );
  fc.assert(
    fc.property(
      fc.array(fragments),
      fc.constantFrom("a.c", "a.sql", "a.pl", "a.sgml", "Makefile", "constructor"),
      (rows, path) => {
        const lines = rows.map((row) => ({ kind: "added", text: row.join("") }));
        for (const [line, tokens] of highlightDiffLines(path, lines))
          expect(tokens.map(({ text }) => text).join("")).toBe(line.text);
      },
    ),
  );
});

test("a hunk that starts inside a comment is highlighted as a comment", () => {
  const lines = [" * if it's late", " */", "return;"].map((text) => ({ kind: "context", text }));
  expect([...highlightDiffLines("a.c", lines).values()].map(([{ type }]) => type)).toEqual([
    "comment",
    "comment",
    "keyword",
  ]);
});
