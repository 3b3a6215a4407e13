import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { MIN_SECRET_KEY_LENGTH } from "@/lib/util/secret-key";
import { parseInput } from "@/lib/util/validation";
import { printWarning } from "../output/terminal";

const OptionalStringSchema = z.string().optional();
const OptionalGibSchema = z
  .string()
  .refine((text) => Number(text) > 0, "must be a number of GiB, such as 20")
  .transform(Number)
  .optional();

/** The environment variables, as documented in docs/settings.md. */
export const Settings = z.object({
  PATCHBENCH_DATA: OptionalStringSchema,
  PATCHBENCH_CACHE: OptionalStringSchema,
  PATCHBENCH_URL: OptionalStringSchema,
  PATCHBENCH_TOKEN: OptionalStringSchema,
  PATCHBENCH_IMAP_PASSWORD: OptionalStringSchema,
  PATCHBENCH_SECRET_KEY: z
    .string()
    .trim()
    .min(
      MIN_SECRET_KEY_LENGTH,
      `needs ${MIN_SECRET_KEY_LENGTH} random characters or more, as from \`openssl rand -hex 32\``,
    )
    .optional(),
  PATCHBENCH_MEMORY_GIB: OptionalGibSchema,
  PATCHBENCH_CACHE_GIB: OptionalGibSchema,
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\/\S*$/, "must be like postgresql://user:password@host/database")
    .optional(),
  PATCHBENCH_POSTGRES: z
    .string()
    .refine(
      (directory) => existsSync(join(directory, "pg_dump")),
      "must be the bin directory of a PostgreSQL installation",
    )
    .optional(),
  PATCHBENCH_ORIGIN: z
    .string()
    .refine(
      (text) => /^https?:\/\/[^/?#@]+\/?$/i.test(text) && URL.canParse(text),
      "must be like https://patchbench.example.org, without a path",
    )
    .transform((text) => new URL(text).origin)
    .optional(),
  PATCHBENCH_FETCH_TIMEOUT: z
    .string()
    .regex(/^[1-9]\d{0,4}$/, "must be a number of seconds")
    .optional(),
  PATCHBENCH_LOG_LEVEL: z.enum(["debug", "info", "warn", "error"]).optional(),
  PATCHBENCH_LOG_DAYS: z
    .string()
    .regex(/^[1-9]\d{0,4}$/, "must be a number of days")
    .transform(Number)
    .default(180),
});
export type Settings = z.output<typeof Settings>;

const INTERNAL_VARIABLES = ["PATCHBENCH_PACKAGE", "PATCHBENCH_DEV"];

/** An empty variable counts as unset. */
export function readSettings(): Settings {
  process.env.PATCHBENCH_PACKAGE = join(import.meta.dirname, "../..");
  const variables = Object.entries(process.env).filter(([, value]) => value);
  for (const [name] of variables)
    if (name.startsWith("PATCHBENCH_") && !INTERNAL_VARIABLES.includes(name) && !(name in Settings.shape))
      printWarning(`${name} is not a Patchbench setting. Check its spelling.`);
  return parseInput(Settings, Object.fromEntries(variables), "environment");
}
