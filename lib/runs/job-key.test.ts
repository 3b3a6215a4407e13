import { expect, test } from "vitest";
import { parseBenchmark } from "../definitions/benchmark";
import { parseRecipe } from "../definitions/recipe";
import { getJobKey } from "./job-key";

const recipe = parseRecipe('[build.default]\nrun = "make"\n[test.unit]\nrun = "make check"\n[probe]');
const benchmark = parseBenchmark('name = "Count"\nkind = "command"\nrun = "./count {{rows}}"\n[params]\nrows = [1, 2]');
const [profile, suite] = [recipe.build.default, recipe.test.unit];

function createJobs(commitDigit) {
  const [base, head] = ["a", "b"].map((digit) => ({ commit: commitDigit.repeat(40), tree: digit.repeat(40) }));
  const source = { base, head };
  return {
    build: { profile, source, profileName: "default" },
    test: { profile, source, suiteName: "unit", suite, folder: "lib", tests: ["first"], recheck: false },
    probe: { profile, source, probing: recipe.probe, name: "probe.sh", script: "true", recheck: true },
    benchmark: { profile, benchmark, base, purpose: "versions", pairs: [{ head, against: base, isMinor: false }] },
    flame: { profile, source, benchmark, params: { rows: 1 }, variant: null },
  };
}

// The keys of the first release. A different key orphans the stored results of its kind.
test.each([
  ["build", "5f8215ddc8af6ea6b37266326156fdff"],
  ["test", "2a9bf8712eb3373bc25314d5163683e9"],
  ["probe", "32d5bbcfc6b91844e4eb74473aa4e59b"],
  ["benchmark", "f6893cce4725366e3e9bf228e7ee9827"],
  ["flame", "a9f50fc89be516cb16de3cb6892bb432"],
])("the key of a %s job is stable, and independent of commit ids", (kind, expectedKey) => {
  const keys = ["1", "2"].map((commitDigit) => getJobKey({ kind, ...createJobs(commitDigit)[kind] }));
  expect(keys).toEqual([expectedKey, expectedKey]);
});
