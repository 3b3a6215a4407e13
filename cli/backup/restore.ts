import { existsSync } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { execa } from "execa";
import { getDataDirectory } from "@/bin/directories";
import { SESSION_SECRET_SETTING_NAME } from "@/lib/accounts/session-secret";
import { DATA_DIRECTORY_TOKEN_NAME } from "@/lib/accounts/tokens";
import { openDedicatedConnection } from "@/lib/db/connection";
import { readMigrationNames } from "@/lib/db/migrate";
import { resolvePgToolCommand } from "@/lib/db/pg-tools";
import { verifyBackupFile } from "@/lib/maintenance/backup-checksum";
import { describeUnreadableSecrets, hasUnreadableFeedSecrets } from "@/lib/maintenance/stored-secrets";
import { AppError, isAppError } from "@/lib/util/app-error";
import { getLastLines } from "@/lib/util/sanitize";
import { createUnreadableFileError } from "../arguments";
import { startPostgresCluster, stopOrphanedCluster } from "../serve/postgres-cluster";
import type { Settings } from "../serve/settings";
import { lockDataDirectory } from "../serve/sockets";

interface RestoreSummary {
  projects: number;
  mails: number;
  /** One message for each secret that must be entered again. */
  warnings: string[];
}

const FEED_URLS_CHANGED_WARNING =
  "Without the original secret key, feed URLs have changed. Copy them from the pages again.";

/** Restores in a single transaction. The SQL here runs before migrations, so it must work on every older schema. */
async function restoreIntoDatabase(url: string, file: string): Promise<RestoreSummary> {
  const database = await openDedicatedConnection(url);
  try {
    const tables = await database.query(
      "select from pg_tables where schemaname not in ('pg_catalog', 'information_schema')",
    );
    if (tables.rowCount)
      throw new AppError("conflict", "The database already contains tables. Set DATABASE_URL to an empty database.");
    const { path, args, env } = await resolvePgToolCommand("pg_restore", database, url);
    const flags = ["--single-transaction", "--no-owner", "--no-privileges", "--no-comments"];
    const { failed, stderr } = await execa(path, [...args, ...flags, resolve(file)], { env, reject: false });
    if (failed) throw new AppError("failed", `Nothing was restored: ${getLastLines(stderr, 3)}`);
    // These tokens remain in the old data directory, which may be anywhere by now.
    await database.query(`delete from "Token" where name = $1 or ("userId" is null and name like '% (local)')`, [
      DATA_DIRECTORY_TOKEN_NAME,
    ]);
    // Delete unfinished runs: they would be leased before the mirror has their commits. The planner requeues them
    // later.
    // A run that is being repeated is kept, since it stores its last result. Older backups lack that column.
    await database.query(`with unfinished as (
        delete from "Run" run where state in ('queued', 'running') and to_jsonb(run) ->> 'previousOutcome' is null
        returning "queueJobId")
      delete from pgboss.job where id::text in (select * from unfinished)`);
    // A backup contains no sessions, so the secret that signed them is not needed.
    await database.query(`delete from "Setting" where name = $1`, [SESSION_SECRET_SETTING_NAME]);
    const warnings = await describeUnreadableSecrets(database);
    if (await hasUnreadableFeedSecrets(database)) warnings.push(FEED_URLS_CHANGED_WARNING);
    await database.query("analyze");
    const countQuery = `select (select count(*)::int from "Project") as projects, (select count(*)::int from "Mail" where not removed) as mails`;
    return { ...(await database.query(countQuery)).rows[0], warnings };
  } finally {
    await database.end();
  }
}

export async function restoreBackup(file: string, { DATABASE_URL }: Settings): Promise<RestoreSummary> {
  const dataDirectory = getDataDirectory();
  if (["server.json", "postgres", "repos"].some((name) => existsSync(join(dataDirectory, name))))
    throw new AppError(
      "conflict",
      `${dataDirectory} already contains data. Set PATCHBENCH_DATA to an empty directory.`,
    );
  const { migration } = await verifyBackupFile(file).catch((error) =>
    Promise.reject(isAppError(error) ? error : createUnreadableFileError(file, error)),
  );
  if (!(await readMigrationNames()).includes(migration))
    throw new AppError("bad-input", `${file} is from a newer Patchbench. Upgrade this installation first.`);
  if (DATABASE_URL) return restoreIntoDatabase(DATABASE_URL, file);

  await mkdir(dataDirectory, { recursive: true, mode: 0o700 });
  const lock = await lockDataDirectory(dataDirectory);
  // Restore into a staging directory, so that no server starts on a partial database.
  const stagingDirectory = join(dataDirectory, "restored");
  try {
    await stopOrphanedCluster(stagingDirectory);
    await rm(stagingDirectory, { recursive: true, force: true });
    const cluster = await startPostgresCluster(stagingDirectory);
    const summary = await restoreIntoDatabase(cluster.url, file).finally(() => cluster.stop());
    await rename(stagingDirectory, join(dataDirectory, "postgres"));
    return summary;
  } finally {
    await rm(stagingDirectory, { recursive: true, force: true });
    lock.close();
  }
}
