import * as fc from "fast-check";
import { expect, test } from "vitest";
import { compareFailureRates, MAX_RUN_COUNT } from "./failure-rates";

// The p-values are 1/2, 5/70, 6/252, 45/12870 + 450/12870 and 3003/184756.
test.each([
  [1, 2, 2, "undecided"],
  [1, 4, 4, "undecided"],
  [1, 5, 5, "higher"],
  [4, 8, 8, "undecided"],
  [5, 10, 10, "higher"],
  [2, 2, 3, "not-higher"],
  [8, 9, 9, "not-higher"],
  [0, 1, 2, "not-higher"],
])(
  "%i failures on the base and %i on the version in %i runs each are %s",
  (baseFailures, versionFailures, runCount, expected) => {
    expect(compareFailureRates(baseFailures, versionFailures, runCount)).toBe(expected);
  },
);

test("the verdict is never undecided after MAX_RUN_COUNT runs", () => {
  const failureCount = fc.integer({ min: 0, max: MAX_RUN_COUNT });
  fc.assert(
    fc.property(failureCount, failureCount, (baseFailures, versionFailures) => {
      const verdict = compareFailureRates(baseFailures, versionFailures, MAX_RUN_COUNT);
      expect(versionFailures > baseFailures ? ["higher", "not-higher"] : ["not-higher"]).toContain(verdict);
    }),
  );
});
