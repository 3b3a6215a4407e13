import { createHash } from "node:crypto";
import { execa } from "execa";
import { requireEnvironmentVariable } from "../config/environment";
import { openDedicatedConnection } from "../db/connection";
import { logError } from "../db/error-log";
import { readMigrationNames } from "../db/migrate";
import { resolvePgToolCommand } from "../db/pg-tools";
import { formatChecksumFooter } from "./backup-checksum";

/** Session tokens are excluded, so that reading a backup does not allow signing in. */
const EXCLUDE_SESSION_DATA_FLAGS = ["Session", "Verification"].map((table) => `--exclude-table-data="${table}"`);

/**
 * Streams a consistent snapshot of the database without blocking writers. Mirrors and caches can be rebuilt from it.
 */
export async function streamBackup(): Promise<AsyncGenerator<Uint8Array>> {
  const database = await openDedicatedConnection();
  const { path, args, env } = await resolvePgToolCommand(
    "pg_dump",
    database,
    requireEnvironmentVariable("DATABASE_URL"),
  ).finally(() => database.end());
  const migration = (await readMigrationNames()).at(-1) ?? "";
  async function* generateChunks(): AsyncGenerator<Uint8Array> {
    // Mail is stored compressed, so a higher compression level would gain little.
    const dumpProcess = execa(path, [...args, "--format=custom", "--compress=1", ...EXCLUDE_SESSION_DATA_FLAGS], {
      env,
      buffer: { stdout: false },
      stdin: "ignore",
      reject: false,
    });
    const hash = createHash("sha256");
    try {
      for await (const chunk of dumpProcess.stdout) {
        hash.update(chunk);
        yield chunk;
      }
      const { failed, stderr } = await dumpProcess;
      if (failed) logError("request", `pg_dump failed: ${stderr}`);
      else yield Buffer.from(formatChecksumFooter(migration, hash.digest("hex")));
    } finally {
      dumpProcess.kill();
    }
  }
  return generateChunks();
}
