import { expect, test } from "vitest";
import { parseRecipe } from "../definitions/recipe";
import { getJobKey } from "../runs/job-key";
import { createBuildJobs, toBaseJob } from "../runs/jobs";
import { computeRequiredJobs } from "./required-jobs";

const recipe = parseRecipe('[build.default]\nrun = "make"');

function createTargetState(headTree) {
  const [base, head] = ["base", headTree].map((tree) => ({ commit: tree, tree }));
  const source = { base, head };
  const target = {
    state: "applied",
    base: "base",
    baseTree: "base",
    commits: [],
    trees: [],
    prerequisitePatchCount: 0,
  };
  return { target, source, recipe, builds: createBuildJobs(recipe, source, []), suites: [] };
}

test("a job that is required twice is listed once, with its highest priority", () => {
  const versions = ["v1", "v2"].map(createTargetState);
  const runs = new Map([[getJobKey(toBaseJob(versions[0].builds[0])), { state: "done", result: { passed: true } }]]);
  const getBuildPriorities = (trials) =>
    computeRequiredJobs({ recipe, versions, trials, runs, benchmarks: [], probes: [], studies: [], rebases: [] }).map(
      ({ job, priority }) => `${job.source.head.tree} ${priority}`,
    );
  expect(getBuildPriorities([])).toEqual(["base 0", "v2 0", "v1 -10"]);
  expect(getBuildPriorities(["v1", "v2"].map(createTargetState))).toEqual(["base 0", "v2 0", "v1 -5"]);
});
