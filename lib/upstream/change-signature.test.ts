import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createFileDiff } from "../../test/support/mail-builders";
import { parseDiff } from "../diff/parse-diff";
import { computeChangeSignature, getContainedFraction } from "./change-signature";

test("a signature ignores position, context, indentation and moved lines", () => {
  const lines = fc.array(fc.stringMatching(/^[a-z]{1,3}$/), { minLength: 1 });
  const computeSignature = (...args) => computeChangeSignature(null, parseDiff(createFileDiff("a.c", ...args)).files);
  fc.assert(
    fc.property(lines, lines, lines, (added, removed, moved) => {
      const indented = [...added, ...moved].map((line) => `\t${line}`);
      expect(computeSignature(indented, { removed: [...moved, ...removed], context: moved, at: 40 })).toEqual(
        computeSignature(added, { removed }),
      );
    }),
  );
});

test("a patch is fully contained in a commit whose hashes are sampled", () => {
  const computeSignature = (count) =>
    computeChangeSignature(
      null,
      parseDiff(
        createFileDiff(
          "a.c",
          Array.from({ length: count }, (_, index) => `line ${index + 1}`),
        ),
      ).files,
    );
  expect(getContainedFraction(computeSignature(500), computeSignature(9000))).toBe(1);
});
