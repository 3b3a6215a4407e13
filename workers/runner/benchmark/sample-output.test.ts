import { expect, test } from "vitest";
import { parseLastNumber } from "./sample-output";

test.each([
  ["rows 3\n-1.5e3\n", -1500],
  ["1,234,567 ops", 1_234_567],
  ["took .5 s on x86", 0.5],
])("the last number in %j is %f", (output, expected) => {
  expect(parseLastNumber(output)).toBe(expected);
});

test.each(["real 0m1.234s", "0,125", "12,5 ms", "01:30", "1.278.100"])("%j has no plain last number", (output) => {
  expect(() => parseLastNumber(output)).toThrow(output);
});
