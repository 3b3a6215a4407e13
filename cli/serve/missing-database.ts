import { existsSync } from "node:fs";
import { join } from "node:path";
import { openDedicatedConnection } from "@/lib/db/connection";
import { AppError } from "@/lib/util/app-error";
import { readServerState } from "../connection";

async function isDatabaseEmpty(url: string): Promise<boolean> {
  const database = await openDedicatedConnection(url);
  return (
    await database.query("select to_regclass('_prisma_migrations') is null as empty").finally(() => database.end())
  ).rows[0].empty;
}

/**
 * Throws if a used data directory has lost its database. Starting with an empty one would look like total data loss,
 * and its backups would replace the good ones.
 */
export async function assertDatabaseNotMissing(dataDirectory: string, url: string | undefined): Promise<void> {
  const wasUsed = readServerState() || existsSync(join(dataDirectory, "restored"));
  if (!wasUsed || !(url ? await isDatabaseEmpty(url) : !existsSync(join(dataDirectory, "postgres/cluster")))) return;
  const cause = `${dataDirectory} has been used, and ${url ? "the database at DATABASE_URL is empty" : "contains no database"}.`;
  throw new AppError(
    "failed",
    `${cause} Set DATABASE_URL to its previous value, or set PATCHBENCH_DATA to an empty directory and restore a backup there.`,
  );
}
