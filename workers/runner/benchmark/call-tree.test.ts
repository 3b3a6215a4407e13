import { expect, test } from "vitest";
import { computeFlameLayout, sumInclusiveTime } from "@/components/performance/flame-layout";
import { LIMITS } from "@/lib/config/limits";
import { CallTree } from "./call-tree";

test("the difference view includes removed and added functions, and a search counts recursive calls once", () => {
  const callTree = new CallTree();
  callTree.addFoldedStacks("base", "6 main\told\n2 main\twalk\twalk\n", 1);
  callTree.addFoldedStacks("version", "2 main\tnew\n4 main\twalk\twalk\n", 0.5);
  const layout = computeFlameLayout(callTree.toFrames(), "difference");
  expect(layout.map(({ name, depth, start, width }) => [name, depth, start, width])).toEqual([
    ["all", 0, 0, 9],
    ["main", 1, 0, 9],
    ["new", 2, 0, 1],
    ["old", 2, 1, 6],
    ["walk", 2, 7, 2],
    ["walk", 3, 7, 2],
  ]);
  expect(sumInclusiveTime(layout, ({ name }) => name === "walk")).toEqual({ base: 2, version: 2 });
});

test("past the limit, the frames with the least time are omitted, and their callers keep that time", () => {
  const callTree = new CallTree();
  const functionCount = LIMITS.flameFrames * 2;
  callTree.addFoldedStacks(
    "base",
    Array.from({ length: functionCount }, (_, index) => `${index + 1} main\tf${index}`).join("\n"),
    1,
  );
  const frames = callTree.toFrames();
  expect([frames.length, frames[1].base]).toEqual([LIMITS.flameFrames, (functionCount * (functionCount + 1)) / 2]);
});
