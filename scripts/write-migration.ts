import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { diffPrismaSchemas } from "./schema-diff.ts";
import { failWithMessage, REPOSITORY_ROOT } from "./setup/shell.ts";

const MIGRATIONS_DIRECTORY = join(REPOSITORY_ROOT, "prisma/migrations");
/** The schema that the existing migrations produce. */
const MIGRATED_SCHEMA_PATH = join(MIGRATIONS_DIRECTORY, "schema.migrated");

const [name = ""] = process.argv.slice(2);
const databaseUrl = process.env.DATABASE_URL;
if (!databaseUrl || !/^[a-z_]+$/.test(name))
  failWithMessage("Usage: DATABASE_URL=... npm run migration -- name_in_snake_case");

const migrationCount = readdirSync(MIGRATIONS_DIRECTORY).filter((entry) => /^\d/.test(entry)).length;
const schema = readFileSync(join(REPOSITORY_ROOT, "prisma/schema.prisma"), "utf8");
const sql = await diffPrismaSchemas(
  databaseUrl,
  migrationCount > 0 ? readFileSync(MIGRATED_SCHEMA_PATH, "utf8") : null,
  schema,
);
if (sql === null) failWithMessage("The migrations already match prisma/schema.prisma.");

const migrationDirectory = join(MIGRATIONS_DIRECTORY, `${String(migrationCount + 1).padStart(4, "0")}_${name}`);
mkdirSync(migrationDirectory);
writeFileSync(join(migrationDirectory, "migration.sql"), sql);
writeFileSync(MIGRATED_SCHEMA_PATH, schema);
console.log(`Wrote ${migrationDirectory}/migration.sql`);
process.exit(0);
