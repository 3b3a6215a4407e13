export const BUILT_IN_RECIPE_NAMES: readonly string[] = ["postgres", "postgres-make"];
