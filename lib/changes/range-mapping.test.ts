import * as fc from "fast-check";
import { expect, test } from "vitest";
import { computeEdits, toNumberedLines } from "@/lib/diff/line-diff";
import { createStatements, joinLines } from "@/test/support/diff-lines";
import { mapLineRange } from "./range-mapping";

const ORIGINAL_LINES = createStatements("step", 20);

function mapTestRange(start, end, editedLines, otherFiles = {}) {
  const files = Object.entries({ "a.c": editedLines, ...otherFiles }).map(([path, lines]) => ({
    path,
    lines: toNumberedLines(joinLines(lines)),
    edits: computeEdits(path === "a.c" ? ORIGINAL_LINES : [], lines),
  }));
  return mapLineRange(toNumberedLines(joinLines(ORIGINAL_LINES)), { start, end }, files);
}

test("maps an unchanged line through any edits around it", () => {
  const actionsArbitrary = fc.array(fc.constantFrom("keep", "drop", "add", "edit"), { minLength: 20, maxLength: 20 });
  fc.assert(
    fc.property(actionsArbitrary, fc.nat(19), (actions, index) => {
      const editedLines = ORIGINAL_LINES.flatMap((line, lineIndex) => {
        const outcomes = { keep: [line], drop: [], add: [`new ${lineIndex}`, line], edit: [`other ${lineIndex}`] };
        return outcomes[lineIndex === index && actions[lineIndex] !== "add" ? "keep" : actions[lineIndex]];
      });
      const start = editedLines.indexOf(ORIGINAL_LINES[index]);
      expect(mapTestRange(index, index, editedLines)).toEqual({ path: "a.c", start, end: start, how: "stayed" });
    }),
  );
});

test("maps a changed line to its most similar replacement", () => {
  expect(
    mapTestRange(5, 5, ORIGINAL_LINES.toSpliced(5, 1, "\t/* Why. */", "\tother();", "\tstep_6(argument, more);")).start,
  ).toBe(7);
});

test("extends a range over inserted lines, and reports a removed line as gone", () => {
  expect(mapTestRange(4, 6, ORIGINAL_LINES.toSpliced(5, 0, "\tnew();"))).toMatchObject({ start: 4, end: 7 });
  expect(mapTestRange(5, 5, ORIGINAL_LINES.toSpliced(5, 1)).how).toBe("gone");
});

test("maps a line into another file, even if it also changed", () => {
  const movedLines = ORIGINAL_LINES.slice(3, 9).with(2, "\tstep_6(argument, more);");
  expect(mapTestRange(5, 5, ORIGINAL_LINES.toSpliced(3, 6), { "b.c": ["first", ...movedLines] })).toEqual({
    path: "b.c",
    start: 3,
    end: 3,
    how: "stayed",
  });
});

test.each([
  [5, 1, 15],
  [5, 1, 4],
  [5, 1, 6],
  [2, 3, 14],
  [5, 3, 4],
])(
  "reports a range as moved if it leaves its context (start %i, length %i, destination %i)",
  (start, count, destination) => {
    const editedLines = ORIGINAL_LINES.toSpliced(start, count).toSpliced(
      destination,
      0,
      ...ORIGINAL_LINES.slice(start, start + count),
    );
    expect(mapTestRange(start, start + count - 1, editedLines)).toMatchObject({ start: destination, how: "moved" });
  },
);
