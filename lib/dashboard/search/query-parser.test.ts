import * as fc from "fast-check";
import { expect, test } from "vitest";
import { isAppError } from "../../util/app-error";
import { parseSearchQuery } from "./query-parser";

const describeParsedTerms = (search) =>
  parseSearchQuery(search).map(({ kind, value, isNegated }) => `${isNegated ? "not " : ""}${kind} ${value}`);

test.each([
  ['lock "row  mode" -is:closed', ["word lock", "phrase row mode", "not is closed"]],
  ["From: “First Last”\u00a0FILE:a.c", ["from First Last", "file a.c"]],
  [
    'ERROR: std::vector file::open https://x.org/a --force - "-O2"',
    ["ERROR:", "std::vector", "file::open", "https://x.org/a", "--force", "-", "-O2"].map((word) => `word ${word}`),
  ],
  ['"never closed', ["phrase never closed"]],
  ['""  ', []],
])("%s is parsed into terms", (search, terms) => {
  expect(describeParsedTerms(search)).toEqual(terms);
});

test.each([
  ["is:redy", /one of open, your-turn, ready/],
  ["lock symbol:", /symbol: needs a value/],
  ["a ".repeat(21), /at most 20 terms/],
])("%s is refused with its cause", (search, cause) => {
  expect(() => parseSearchQuery(search)).toThrow(cause);
});

test("any input is either parsed or rejected with an AppError", async () => {
  const token = fc.oneof(
    fc.constantFrom('"', "-", " ", "is:", "from:", ":"),
    fc.string({ unit: "binary", maxLength: 3 }),
  );
  await fc.assert(
    fc.property(fc.array(token), (tokens) => {
      try {
        for (const { value } of parseSearchQuery(tokens.join(""))) expect(value).not.toBe("");
      } catch (error) {
        expect(isAppError(error)).toBe(true);
      }
    }),
  );
});
