import type pg from "pg";
import { listPostgresInstalls } from "../../bin/postgres-installs.js";
import { AppError } from "../util/app-error";
import { loadPostgresServerInfo } from "./connection";

interface PgToolCommand {
  path: string;
  /** The connection arguments. The password is passed in `env`, where `ps` does not show it. */
  args: string[];
  env: Record<string, string>;
}

/** From this major version on, pg_restore sets transaction_timeout, which earlier servers reject. */
const FIRST_MAJOR_WITH_TRANSACTION_TIMEOUT = 17;
const LIBPQ_PARAMETER_PATTERN = /^(host|port|user|dbname|options|sslmode|sslcert|sslkey|sslrootcert|channel_binding)=/;

/** Removes the password and the parameters that only the Node.js driver accepts. */
export function toLibpqUrl(url: string): string {
  const [baseUrl = "", query = ""] = url.split("?");
  const parameters = query
    .replace("sslmode=no-verify", "sslmode=require")
    .split("&")
    .filter((parameter) => LIBPQ_PARAMETER_PATTERN.test(parameter));
  return [baseUrl.replace(/^(\w+:\/\/[^:/@]*):[^/]*@/, "$1@"), parameters.join("&")].filter(Boolean).join("?");
}

/** Prefers the tool of the database's major version, then the oldest later one whose dumps the database can restore. */
export async function resolvePgToolCommand(
  name: "pg_dump" | "pg_restore",
  database: pg.Client,
  url: string,
): Promise<PgToolCommand> {
  const { major } = await loadPostgresServerInfo(database);
  const [install] = listPostgresInstalls(name)
    .filter(
      (candidate) =>
        candidate.major >= major &&
        (major >= FIRST_MAJOR_WITH_TRANSACTION_TIMEOUT || candidate.major < FIRST_MAJOR_WITH_TRANSACTION_TIMEOUT),
    )
    .sort((a, b) => a.major - b.major);
  if (!install)
    throw new AppError(
      "failed",
      `${name} ${major} is not installed on the server host. Install the PostgreSQL client programs.`,
    );
  return {
    path: `${install.bindir}/${name}`,
    args: ["--no-password", `--dbname=${toLibpqUrl(url)}`],
    env: database.password ? { PGPASSWORD: database.password } : {},
  };
}
