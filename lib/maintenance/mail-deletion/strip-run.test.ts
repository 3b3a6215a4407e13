import { expect, test } from "vitest";
import { stripCommitsFromRun } from "./strip-run";

const createRevision = (name) => ({ commit: name, tree: `${name} tree` });
const createArm = (name) => ({ tree: `${name} tree`, variant: null });

function createBenchmarkRun(...pairs) {
  const job = {
    kind: "benchmark",
    base: createRevision("base"),
    pairs: pairs.map(([head, against]) => ({ head: createRevision(head), against: createRevision(against) })),
  };
  const cells = pairs.map(([head, against]) => ({ arm: createArm(head), against: createArm(against) }));
  return { job, result: { kind: "benchmark", cells, observations: [...new Set(pairs.flat())].sort().map(createArm) } };
}

test("a benchmark loses only the pairs, cells and observations of a removed commit", () => {
  const run = createBenchmarkRun(["v1", "base"], ["v2", "base"], ["v2", "v1"], ["v3", "base"], ["v3", "v2"]);
  expect(stripCommitsFromRun(run, new Map([["v1", null]]))).toEqual(
    createBenchmarkRun(["v2", "base"], ["v3", "base"], ["v3", "v2"]),
  );
  expect(stripCommitsFromRun(createBenchmarkRun(["v1", "base"]), new Map([["v1", null]]))).toBeNull();
});

test("a build is deleted with its commit, unless another commit has the same tree", () => {
  const run = {
    job: { kind: "build", source: { base: createRevision("base"), head: createRevision("v1") } },
    result: null,
  };
  expect(stripCommitsFromRun(run, new Map([["v1", null]]))).toBeNull();
  expect(stripCommitsFromRun(run, new Map([["v1", "v2"]])).job.source.head).toEqual({ commit: "v2", tree: "v1 tree" });
});
