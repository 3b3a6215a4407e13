import * as fc from "fast-check";
import { expect, test } from "vitest";
import { formatMailTables } from "./mail-table";

const machine = {
  host: "box",
  cpu: "A chip",
  cores: 2,
  memoryBytes: 2 ** 33,
  kernel: "6.1",
  fileSystem: "ext4",
  compiler: "cc 12",
};
const measure = { name: "Bulk insert", params: { key: "int" }, variant: null, metric: "time", unit: "ms" };
const comparisonValues = { base: 1278.1, value: 655, gain: 1.95, low: 1.92, high: 1.98, verdict: "better", rounds: 8 };
const result = { ...measure, ...comparisonValues, machine, baseCommit: "a".repeat(40), relinked: true };
const createResultColumn = (name, overrides) => ({
  name,
  against: "the base",
  benchmarks: [{ ...result, ...overrides }],
});

test("a table contains the values, the flags and the methodology", () => {
  const text = formatMailTables([measure], [createResultColumn("v1"), createResultColumn("v2", { rowsDiffer: true })]);
  expect(text.split("\n").slice(0, 7)).toEqual([
    "Bulk insert, against the base",
    "",
    "key=int (ms)",
    "      before  after   gain   interval  n",
    "  v1   1,278    655  1.95x  1.92-1.98  8  faster",
    "  v2   1,278    655  1.95x  1.92-1.98  8  faster",
    "    different rows",
  ]);
  expect(text.replaceAll("\n", " ")).toMatch(
    /Hodges-Lehmann.*Base aaaaaaaaaa, on box: 2 cores of A chip, 8 GiB.*ext4, cc 12/,
  );
});

test("for any values and names, no line exceeds 72 columns and no name is truncated", async () => {
  const valueArbitrary = fc.double({ noNaN: true, noDefaultInfinity: true });
  const ratioArbitrary = fc.double({ min: 1e-30, max: 1e30, noNaN: true });
  const verdictArbitrary = fc.constantFrom("better", "same", "inconclusive");
  const comparisonArbitrary = fc.record({
    base: valueArbitrary,
    value: valueArbitrary,
    gain: ratioArbitrary,
    low: ratioArbitrary,
    high: ratioArbitrary,
    verdict: verdictArbitrary,
    rounds: fc.constant(40),
  });
  const textArbitrary = fc.string({ maxLength: 300, size: "max" });
  await fc.assert(
    fc.property(
      fc.array(fc.tuple(textArbitrary, comparisonArbitrary), { minLength: 1 }),
      textArbitrary,
      (rows, key) => {
        const params = { key };
        const table = formatMailTables(
          [{ ...measure, params }],
          rows.map(([name, comparison]) => createResultColumn(name, { ...comparison, params })),
        );
        expect(table.split("\n").filter((line) => line.length > 72)).toEqual([]);
        for (const name of [key, ...rows.map(([name]) => name)])
          expect(table.replace(/\s/g, "")).toContain(name.replace(/\s/g, ""));
      },
    ),
  );
});
