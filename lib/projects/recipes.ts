import { readFileSync } from "node:fs";
import { join } from "node:path";
import { LRUCache } from "lru-cache";
import { requireEnvironmentVariable } from "../config/environment";
import { BUILT_IN_RECIPE_NAMES } from "../definitions/built-in-recipes";
import { parseRecipe, type Recipe } from "../definitions/recipe";
import { createSingleton } from "../util/singleton";

const getRecipeCache = createSingleton(
  "recipes",
  () => new LRUCache<string, Recipe>({ max: 50, memoMethod: readStoredRecipe }),
);

function readStoredRecipe(storedRecipe: string): Recipe {
  if (!BUILT_IN_RECIPE_NAMES.includes(storedRecipe)) return parseRecipe(storedRecipe);
  const directory = join(requireEnvironmentVariable("PATCHBENCH_PACKAGE"), "workers/recipes");
  const parts = ["postgres-common", storedRecipe].map((name) => readFileSync(join(directory, `${name}.toml`), "utf8"));
  return parseRecipe(parts.join("\n"));
}

/** Parses `storedRecipe`, which is the name of a built-in recipe or TOML text. */
export function resolveRecipe(storedRecipe: string): Recipe {
  return getRecipeCache().memo(storedRecipe);
}

/** The recipe for one tree. PostgreSQL has a Meson build only from version 16. */
export function selectRecipeForTree(storedRecipe: string, { hasMeson }: { hasMeson: boolean }): Recipe {
  return resolveRecipe(storedRecipe === "postgres" && !hasMeson ? "postgres-make" : storedRecipe);
}
