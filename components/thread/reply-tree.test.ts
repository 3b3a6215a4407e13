import * as fc from "fast-check";
import { expect, test } from "vitest";
import { flattenReplyTree } from "./reply-tree";

/** Mail n is a reply to mail `parents[n]`. */
const buildIndentedMails = (parents) => flattenReplyTree(parents.map((parent, id) => ({ id, parent })));

test.each([
  ["replies follow their parent", [null, 0, 0, 1], "0 >1 >>3 >2"],
  ["a chain of single replies keeps its indent", [null, 0, 1, 2, 3, 3], "0 >1 >2 >3 >>4 >>5"],
  ["each root mail has no indent", [null, null, 0, 1], "0 >2 1 >3"],
])("%s", (_, parents, expected) => {
  expect(
    buildIndentedMails(parents)
      .map(({ mail, indent }) => ">".repeat(indent) + mail.id)
      .join(" "),
  ).toBe(expected);
});

test("a very long reply chain does not overflow the stack", () => {
  const parents = Array.from({ length: 50_000 }, (_, id) => (id === 0 ? null : id - 1));
  expect(buildIndentedMails(parents).at(-1)).toMatchObject({ mail: { id: 49_999 }, indent: 1 });
});

test("in any thread each mail is listed once, after its parent", async () => {
  await fc.assert(
    fc.property(fc.array(fc.option(fc.nat())), (parentSeeds) => {
      const parents = parentSeeds.map((seed, id) => (seed === null || id === 0 ? null : seed % id));
      const ids = buildIndentedMails(parents).map(({ mail }) => mail.id);
      expect(ids.toSorted((left, right) => left - right)).toEqual([...parents.keys()]);
      expect(ids.filter((id, index) => ids.indexOf(parents[id]) >= index)).toEqual([]);
    }),
  );
});
