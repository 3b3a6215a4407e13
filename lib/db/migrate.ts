import { randomUUID } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { requireEnvironmentVariable } from "../config/environment";
import { AppError } from "../util/app-error";
import { computeSha256 } from "../util/hash";
import { openDedicatedConnection } from "./connection";

const MIGRATION_LOCK_ID = 72_707_369;

// The same table that Prisma Migrate uses.
const CREATE_HISTORY_TABLE_SQL = `create table if not exists _prisma_migrations (
  id varchar(36) primary key,
  checksum varchar(64) not null,
  finished_at timestamptz,
  migration_name varchar(255) not null,
  logs text,
  rolled_back_at timestamptz,
  started_at timestamptz not null default now(),
  applied_steps_count integer not null default 0
)`;
const INSERT_HISTORY_ROW_SQL = `insert into _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
  values ($1, $2, $3, now(), 1)`;

const getMigrationsDirectory = (): string =>
  join(requireEnvironmentVariable("PATCHBENCH_PACKAGE"), "prisma/migrations");

export async function readMigrationNames(): Promise<string[]> {
  return (await readdir(getMigrationsDirectory())).filter((name) => /^\d/.test(name)).sort();
}

/** Applies all pending migrations in one transaction. */
export async function applyMigrations(): Promise<void> {
  const migrationsDirectory = getMigrationsDirectory();
  const migrationNames = await readMigrationNames();
  const client = await openDedicatedConnection();
  try {
    await client.query(`begin; select pg_advisory_xact_lock(${MIGRATION_LOCK_ID})`);
    await client.query(CREATE_HISTORY_TABLE_SQL);
    const { rows: appliedMigrations } = await client.query<{ name: string }>(
      "select migration_name as name from _prisma_migrations",
    );
    const unknownMigration = appliedMigrations.find(({ name }) => !migrationNames.includes(name));
    if (unknownMigration) {
      const cause = `The database has the migration ${unknownMigration.name}, from a newer Patchbench or another program.`;
      throw new AppError("failed", `${cause} Upgrade Patchbench, or set DATABASE_URL to a separate database.`);
    }
    for (const name of migrationNames.filter(
      (name) => !appliedMigrations.some((migration) => migration.name === name),
    )) {
      const sql = await readFile(join(migrationsDirectory, name, "migration.sql"), "utf8");
      await client.query(sql);
      await client.query(INSERT_HISTORY_ROW_SQL, [randomUUID(), computeSha256(sql), name]);
    }
    await client.query("commit");
  } finally {
    await client.end();
  }
}
