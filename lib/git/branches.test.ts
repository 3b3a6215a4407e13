import { expect, test } from "vitest";
import { findBranchByHint, isReleaseBranch } from "./branches";

test.each([
  ["main REL_17_STABLE REL9_6_STABLE stable-2 release/4 maint linux-6.1.y cygwin-3_5-branch 2.x for-next", true],
  ["topic fix-relcache v2 my-work topic/stable-sort dependabot/npm/tar-6.2.1 WIN32_DEV", false],
])("%s are release branches: %s", (names, expected) => {
  expect(names.split(" ").filter((name) => isReleaseBranch(name) !== expected)).toEqual([]);
});

test("finds the branch for a hint in a file name", () => {
  const branches = ["master", "REL9_6_STABLE", "REL_17_STABLE"];
  const hints = ["pg17", "PG-17", "v17", "REL_17_STABLE", "pg9.6", "pg18"];
  expect(hints.map((hint) => findBranchByHint(branches, hint))).toEqual([
    ...Array(4).fill(branches[2]),
    branches[1],
    undefined,
  ]);
});
