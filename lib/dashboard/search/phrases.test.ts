import * as fc from "fast-check";
import { expect, test } from "vitest";
import { computeNgramHashes } from "./phrases";

test("a text has every n-gram hash of a phrase that it contains, and the hashes depend on word order", async () => {
  const words = fc.array(fc.constantFrom("a", "of", "the", "lock", "snapshot", "Café", "x1"), { minLength: 2 });
  await fc.assert(
    fc.property(words, words, words, (before, phrase, after) => {
      expect(computeNgramHashes([...before, ...phrase, ...after].join(",\n"))).toEqual(
        expect.arrayContaining(computeNgramHashes(phrase.join(" "))),
      );
    }),
  );
  expect(computeNgramHashes("lock mode")).not.toEqual(computeNgramHashes("mode lock"));
});
