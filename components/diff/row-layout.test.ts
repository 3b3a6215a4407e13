import { createTwoFilesPatch } from "diff";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createStatements, joinLines, parseFileViews } from "@/test/support/diff-lines";
import { buildDiffRows, expandContext, pairSimilarLines } from "./row-layout";

const OLD_FILE_LINES = createStatements("old", 80);
const NEW_FILE_LINES = OLD_FILE_LINES.toSpliced(60, 2).toSpliced(20, 1, "\t/* Why. */", "\told_21(argument, more);");
const [{ lines: LINES }] = parseFileViews(
  createTwoFilesPatch("a/a.c", "b/a.c", joinLines(OLD_FILE_LINES), joinLines(NEW_FILE_LINES), "", "", { context: 3 }),
);

test("for any expanded ranges, each file line is either hidden or shown once with the correct line numbers", () => {
  const ranges = fc.array(
    fc.tuple(fc.integer({ min: -2, max: 90 }), fc.nat(30)).map(([from, count]) => [from, from + count]),
  );
  fc.assert(
    fc.property(ranges, (expandedRanges) => {
      const lines = expandContext(LINES, NEW_FILE_LINES, expandedRanges);
      const lineNumbers = lines.flatMap(({ newNumber, hiddenRange }) =>
        hiddenRange
          ? Array.from({ length: hiddenRange[1] - hiddenRange[0] + 1 }, (_, index) => hiddenRange[0] + index)
          : (newNumber ?? []),
      );
      expect(lineNumbers).toEqual(NEW_FILE_LINES.map((_, index) => index + 1));
      for (const { kind, oldNumber, newNumber, text } of lines.filter(({ kind }) => kind === "context"))
        expect([kind, OLD_FILE_LINES[oldNumber - 1], NEW_FILE_LINES[newNumber - 1]]).toEqual(["context", text, text]);
    }),
  );
});

test("a removed line maps to its replacement, or else to the surrounding lines", () => {
  const removedRows = buildDiffRows(LINES, false).filter(({ lines }) => lines[0].kind === "removed");
  expect(removedRows.map(({ range }) => range)).toEqual([
    [21, 21],
    [61, 62],
    [61, 62],
  ]);
});

test("a changed line is paired with the most similar line on the other side", () => {
  expect(pairSimilarLines(LINES).get(LINES.find(({ kind }) => kind === "removed")).text).toBe(
    "\told_21(argument, more);",
  );
});
