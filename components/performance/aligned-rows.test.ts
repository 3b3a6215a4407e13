import * as fc from "fast-check";
import { expect, test } from "vitest";
import { buildAlignedRows } from "./aligned-rows";

const formatWordDiff = (parts) => parts.map(({ text, isChanged }) => (isChanged ? `[${text}]` : text)).join("");

test("lines that differ only in numbers are aligned, with the numbers marked", () => {
  const rows = buildAlignedRows("Limit\n  Sort\n    Scan t\n    hit=245", "Limit\n  Scan t\n  hit=10");
  expect(rows.map((row) => row.map(formatWordDiff))).toEqual([
    ["Limit", "Limit"],
    ["[  Sort]", ""],
    ["    Scan t", "  Scan t"],
    ["    hit=[245]", "  hit=[10]"],
  ]);
});

test("each side keeps all of its lines", async () => {
  const lines = fc.array(fc.stringMatching(/^[ab12 =]{0,6}[ab]$/), { minLength: 1 });
  await fc.assert(
    fc.property(lines, lines, (left, right) => {
      const rows = buildAlignedRows(left.join("\n"), right.join("\n"));
      const getSideLines = (sideIndex) =>
        rows.map((row) => row[sideIndex].map(({ text }) => text).join("")).filter(Boolean);
      expect([getSideLines(0), getSideLines(1)]).toEqual([left, right]);
    }),
  );
});
