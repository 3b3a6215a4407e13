import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseCsvTable } from "./csv";

const parseCsvText = (text, encoding) => parseCsvTable("t.csv", Buffer.from(text, encoding));
const parseLastColumnNumbers = (text, encoding) => parseCsvText(text, encoding).columns.at(-1)?.numbers;

test.each([
  ["build,ms\nbase,12.345\nv2,6.125\n", [12.345, 6.125]],
  ["\uFEFFbuild;ms\r\nbase;12,5\r\nv2;1.278,25\r\n;\r\n", [12.5, 1278.25]],
  ['build,ms\nbase,"12,5"\nv2,"6,125"\n', [12.5, 6.125]],
  ['build,ms\nbase,"1,278.5"\nv2,n/a\n', [1278.5, null]],
  ["# by hand\nbuild\tlow\tms\nbase\t0,5\t1,278\n", [1.278]],
  ["build clients tps\nbase 4 1278.5\n", [1278.5]],
  ["build  clients   tps\nbase   4        1278.5\n", [1278.5]],
  ["Results, by hand\nRun 2;\nbuild;ms\nbase;1\u00A0278,5\nv2;#DIV/0!\n", [1278.5, null]],
  ["build ms tps\nbase 12,5 3,2\nv1 6,25 1,5\nv2 7,5 2,5\n", [3.2, 1.5, 2.5]],
  ["sep=;\nbuild;time, ms\nbase;12,5\n", [12.5]],
])("the last column of %j parses as %j", (text, numbers) => {
  expect(parseLastColumnNumbers(text)).toEqual(numbers);
});

test("parses a UTF-16 spreadsheet export", () => {
  expect(parseLastColumnNumbers("\uFEFFbuild\tms\r\nbase\t12,5\r\n", "utf16le")).toEqual([12.5]);
});

test.each([
  "build;ms\nbase;1,278\nv2;639\n",
  "build;ms\nbase;1.278\n",
  "pg;ms\n16.4;1,278\n",
  'build,ms\nbase,"1,278"\n',
])("%j has an ambiguous separator, and is left as text", (text) => {
  expect(parseCsvText(text).columns[1]).toMatchObject({ numbers: null, isAmbiguous: true });
});

test.each([
  "build,ms\nbase,12,5\n",
  "1,5;2,5\n3,5;4,5\n",
  "ms\n12,5\n",
  "base,1,simple,12345\nv2,1,simple,23456\n",
  "",
  "base,12,5\nv2,6,25\n",
])("%j is rejected with a reason", (text) => {
  expect(parseCsvText(text)).toMatchObject({ problem: expect.any(String), columns: [] });
});

test("numbers in any locale and with any delimiter are parsed correctly or left as text", async () => {
  const numbers = fc.array(fc.tuple(fc.nat(3_000_000), fc.constantFrom(1, 10, 1000)), { minLength: 1, maxLength: 4 });
  const localeAndDelimiter = fc.constantFrom(
    ["en", ","],
    ["en", ";"],
    ["en", "\t"],
    ["de", ";"],
    ["de", "\t"],
    ["de", ","],
    ["de", "|"],
  );
  await fc.assert(
    fc.property(numbers, localeAndDelimiter, fc.boolean(), (parts, [locale, delimiter], groupsDigits) => {
      const values = parts.map(([integer, divisor]) => integer / divisor);
      const useGrouping = groupsDigits && (locale === "en" || delimiter !== ",");
      const rows = values.map((value) => `v1${delimiter}"${value.toLocaleString(locale, { useGrouping })}"`);
      expect([values, null]).toContainEqual(parseLastColumnNumbers([`build${delimiter}ms`, ...rows].join("\n")));
    }),
    { numRuns: 500 },
  );
});
