import { expect, test } from "vitest";
import { createStatements, getChangedLines, parseFileViews } from "@/test/support/diff-lines";
import { createFileDiff } from "@/test/support/mail-builders";
import { pairPatches } from "./patch-pairing";

const BASE_LINES = createStatements("base", 3);

const createAdditionDiffs = (...names) =>
  names.flatMap((name) =>
    parseFileViews(createFileDiff(`${name}.c`, createStatements(name, 6), { context: BASE_LINES })),
  );
const createPatch = (subject, ...names) => ({ subject, message: "Why.", files: createAdditionDiffs(...names) });
const describePairs = (before, after) =>
  pairPatches(before, after).map(({ before, after, code }) => `${before}>${after} ${code}`);

test("pairs patches across a squash, a split and a new subject", () => {
  const splitPatches = [createPatch("One", "one"), createPatch("Two", "two"), createPatch("Three", "three")];
  const squashedPatches = [createPatch("One", "one", "three"), createPatch("The second", "two")];
  expect(describePairs(splitPatches, squashedPatches)).toEqual(["1,3>1 same", "2>2 same"]);
  expect(describePairs(squashedPatches, splitPatches)).toEqual(["1>1,3 same", "2>2 same"]);
  expect(getChangedLines([{ lines: pairPatches(splitPatches, squashedPatches)[1].message }])).toEqual([
    "-Two",
    "+The second",
  ]);
});

test("pairs reordered patches, and reports added and dropped ones", () => {
  const before = [
    createPatch("One", "one"),
    createPatch("Two", "two"),
    createPatch("Three", "three"),
    createPatch("Gone", "gone"),
  ];
  const after = [
    createPatch("Three", "three"),
    createPatch("One", "one"),
    createPatch("Two", "two", "more"),
    createPatch("New", "new"),
  ];
  expect(describePairs(before, after)).toEqual(["3>1 same", "1>2 same", "2>3 changed", ">4 added", "4> dropped"]);
  expect(pairPatches(before, after).map(({ isReordered }) => isReordered)).toEqual([true, false, false, false, false]);
});
