import { readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { requireEnvironmentVariable } from "../config/environment";
import { createSingleton } from "../util/singleton";
import { parseToml } from "../util/validation";

const CallPatternSchema = z
  .string()
  .regex(/^\*?\w{1,100}\*?$/, "must be a function name, optionally with * at either end");
const Topics = z.record(
  z.string().regex(/^\P{Cc}{1,100}$/u, "must be a topic name of 1 to 100 characters, without control characters"),
  z.array(CallPatternSchema),
);

/** Maps each topic to the patterns of the function calls that suggest it. */
export type Topics = z.output<typeof Topics>;

const getDefaultTopics = createSingleton("topics", () =>
  resolveTopics(
    readFileSync(join(requireEnvironmentVariable("PATCHBENCH_PACKAGE"), "workers/topics/postgres.toml"), "utf8"),
  ),
);

/** Parses `storedTopics` as TOML. Null selects the built-in PostgreSQL topics. */
export function resolveTopics(storedTopics: string | null): Topics {
  return storedTopics === null ? getDefaultTopics() : parseToml(Topics, storedTopics, "topics");
}
