import * as fc from "fast-check";
import { expect, test } from "vitest";
import { normalizeTitle } from "../subject";
import { getFileNameStem, parseFileNameLabel, parseFileNamePatchNumber } from "./file-name";

test.each([
  ["v3-0002-lexer.patch", "v3", 2],
  ["V3_0002_lexer.diff.gz", "v3", 2],
  ["v5.1-0012-lexer.patch", "v5.1", 12],
  ["v20260202-0001-lexer", "v20260202", 1],
  ["v3-00002-lexer.patch", "v3", 2],
  ["v3-02-lexer.patch", "v3", 2],
  ["0002-lexer-v3.patch", "v3", 2],
  ["0002-v3-lexer.patch", "v3", 2],
  ["lexer_v3.patch", "v3", null],
  ["lexer.v3.diff", "v3", null],
  ["2-lexer.patch", null, 2],
  ["002.lexer.patch", null, 2],
  ["9.6-lexer.patch", null, null],
  ["lexer-20260202.patch", null, null],
  ["lexer-ipv6.patch", null, null],
])("%s has the label %s and the number %s", (name, label, number) => {
  expect([parseFileNameLabel(name), parseFileNamePatchNumber(name)]).toEqual([label, number]);
});

test("a label within a commit's subject is not a version label", () => {
  expect(["0001-Speak-v3-too.patch", "v2-0001-Speak-v3.patch"].map(parseFileNameLabel)).toEqual([null, "v2"]);
});

test("the stem stays the same from one version to the next", () => {
  const names = ["v1-0001-lexer.patch", "0002-lexer-v2.diff.gz", "lexer_v3.patch"];
  expect(names.map((name) => normalizeTitle(getFileNameStem(name)))).toEqual(["lexer", "lexer", "lexer"]);
});

test("the label and the number are parsed regardless of the subject that follows", async () => {
  const fragmentArbitrary = fc.oneof(fc.constantFrom(..."-_.", "v7", "0003", "pg16", ".patch"), fc.string());
  await fc.assert(
    fc.property(fc.nat(99_999_999), fc.nat(999), fc.array(fragmentArbitrary), (version, number, fragments) => {
      const name = `v${version}-${String(number).padStart(4, "0")}-${fragments.join("")}`;
      expect([parseFileNameLabel(name), parseFileNamePatchNumber(name)]).toEqual([`v${version}`, number]);
    }),
  );
});
