import { expect, test, vi } from "vitest";
import { resolveRecipe } from "../../projects/recipes";
import { findBenchmarkProfileForBase } from "./jobs";

vi.stubEnv("PATCHBENCH_PACKAGE", ".");
const [mesonRecipe, makeRecipe] = ["postgres", "postgres-make"].map(resolveRecipe);

test.each([
  ["the recipe of the version on that base", { tree: "old" }, makeRecipe],
  ["the project's recipe if no version is on that base", { tree: "new" }, mesonRecipe],
  ["the project's recipe if the base is unknown", undefined, mesonRecipe],
])("a benchmark's profile comes from %s", (_, base, expectedRecipe) => {
  const versions = [{ recipe: makeRecipe, source: { base: { tree: "old" } } }];
  const runState = { recipe: mesonRecipe, versions, trials: [] };
  expect(findBenchmarkProfileForBase(runState, base, { profile: "default" })).toBe(expectedRecipe.build.default);
});

// Validation checks a benchmark against the project's recipe only.
test("the built-in recipes support the same benchmarks", () => {
  const listProfileFeatures = ({ build }) =>
    Object.entries(build).map(([name, { bindir, regression }]) => [name, Boolean(bindir), Boolean(regression)]);
  expect(listProfileFeatures(makeRecipe)).toEqual(listProfileFeatures(mesonRecipe));
});
