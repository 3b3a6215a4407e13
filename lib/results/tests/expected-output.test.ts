import { expect, test } from "vitest";
import { classifyExpectedOutputChanges } from "./expected-output";

test.each([
  [{ "t/expected/join.out": "edited", "t/sql/join.sql": "edited" }, "edited"],
  [{ "t/expected/join.out": "deleted" }, "edited"],
  [{ "t/expected/join.out": "extended" }, "edited"],
  [{ "t/expected/join.out": "extended", "src/plan/join.c": "edited" }, "edited"],
  [{ "t/expected/join_1.out": "extended", "t/sql/join.sql": "extended" }, "extended"],
  [{ "t/expected/join.out": "added" }, null],
  [{ "t/expected/join_1.out": "added" }, "edited"],
  [{ "t/expected/join_1.out": "added", "t/sql/join.sql": "extended" }, "edited"],
  [{ "t/expected/join_1.out": "added", "t/expected/join.out": "added" }, null],
  [{ "t/expected/bug_1.out": "added", "t/sql/bug_1.sql": "added" }, null],
])("%j is classified as %s", (changes, expectedKind) => {
  const files = Object.entries(changes).map(([path, change]) => ({ path, change }));
  expect(classifyExpectedOutputChanges(["**/expected/**"], files)).toEqual({
    edited: [],
    extended: [],
    ...(expectedKind && { [expectedKind]: [files[0].path] }),
  });
});
