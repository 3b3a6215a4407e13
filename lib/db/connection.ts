import pg from "pg";
import { OLDEST_POSTGRES } from "../../bin/postgres-installs.js";
import { requireEnvironmentVariable } from "../config/environment";
import { AppError, getErrorMessage } from "../util/app-error";

export async function loadPostgresServerInfo(client: pg.Client): Promise<{ major: number; encoding: string }> {
  const { rows } = await client.query(
    "select current_setting('server_version_num')::int / 10000 as major, current_setting('server_encoding') as encoding",
  );
  return rows[0];
}

/** Opens a connection outside the pool. The caller must close it. */
export async function openDedicatedConnection(
  connectionString = requireEnvironmentVariable("DATABASE_URL"),
): Promise<pg.Client> {
  const client = new pg.Client({
    connectionString,
    connectionTimeoutMillis: 15_000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 60_000,
  });
  // Error events are ignored, since the next query fails with the same error.
  await client
    .on("error", () => {})
    .connect()
    .catch((error) => {
      throw new AppError("failed", `Cannot connect to the database (${getErrorMessage(error)}). Check DATABASE_URL.`);
    });
  const { major, encoding } = await loadPostgresServerInfo(client);
  if (major >= OLDEST_POSTGRES && encoding === "UTF8") return client;
  await client.end();
  throw new AppError(
    "failed",
    `The database is PostgreSQL ${major} with encoding ${encoding}. Set DATABASE_URL to a UTF8 database on PostgreSQL ${OLDEST_POSTGRES} or later.`,
  );
}
