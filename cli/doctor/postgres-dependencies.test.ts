import { expect, test, vi } from "vitest";
import { resolveRecipe } from "@/lib/projects/recipes";
import { POSTGRES_BUILD_DEPENDENCIES } from "./postgres-dependencies";
import { RUNNER_DEPENDENCIES } from "./system-dependencies";

vi.stubEnv("PATCHBENCH_PACKAGE", ".");

test("the dependency lists of setup and doctor match the requirements of the built-in recipes", () => {
  const profiles = ["postgres", "postgres-make"].flatMap((name) => {
    const { assert, default: benchmark } = resolveRecipe(name).build;
    return [assert, benchmark];
  });
  const dependencies = [
    ...RUNNER_DEPENDENCIES.filter(({ apt }) => apt !== "bubblewrap"),
    ...POSTGRES_BUILD_DEPENDENCIES,
  ];
  expect(new Set(dependencies.map(({ name }) => name))).toEqual(new Set(profiles.flatMap(({ needs }) => needs)));
});
