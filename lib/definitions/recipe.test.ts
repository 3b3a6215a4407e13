import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { BUILT_IN_RECIPE_NAMES } from "./built-in-recipes";
import { parseRecipe } from "./recipe";

describe("a recipe", () => {
  test.each(BUILT_IN_RECIPE_NAMES)("%s enables assertions for tests but not for benchmarks", (name) => {
    const recipe = parseRecipe(
      ["postgres-common", name].map((part) => readFileSync(`workers/recipes/${part}.toml`, "utf8")).join("\n"),
    );
    expect(recipe.test.core.each).toEqual(["src/test/regress", "src/test/isolation"]);
    expect(Object.keys(recipe.mode)).toEqual(["sanitizers", "debug_discard_caches", "valgrind"]);
    expect(JSON.stringify(recipe.build[recipe.test.modules.profile])).toContain("cassert");
    expect(JSON.stringify(recipe.build.default)).not.toContain("cassert");
  });

  test("with CRLF line endings has no carriage return in its commands", () => {
    expect(parseRecipe('[build.default]\r\nrun = """\r\nmake\r\nmake install\r\n"""\r\n').build.default.run).toBe(
      "make\nmake install",
    );
  });

  test.each([
    ['[build.default]\nrun = "make', /line 2/],
    ["[build.default]", /build.default.run: is missing/],
    ['[build.default]\nrun = "make"\nconfigrue = "x"', /configrue/],
    ['[build.default]\nrun = "make"\n[test.a]\nrun = "t"\nprofile = "debug"', /needs a \[build.debug\]/],
    ['[build.default]\nlike = "later"\n[build.later]\nrun = "make"', /default.like: must name a table above/],
    ['[build.default]\nrun = "make"\n[mode.a]\nprofile = "debug"', /mode.a: needs a \[build.debug\]/],
    ['[build.default]\nrun = "make"\n[test.a]\nrun = "t"\nformat = "junit"', /test.a.report: is missing/],
  ])("is rejected if invalid: %j", (source, expectedMessage) => {
    expect(() => parseRecipe(source)).toThrow(expectedMessage);
  });
});
