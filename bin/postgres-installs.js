import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { delimiter, join } from "node:path";

/** @typedef {{ bindir: string, major: number }} PostgresInstall */

export const OLDEST_POSTGRES = 15;

// Debian, Red Hat and Homebrew install one directory per major version. Each entry is its parent and name prefix.
const VERSIONED_DIRECTORIES = /** @type {const} */ ([
  ["/usr/lib/postgresql", ""],
  ["/usr", "pgsql-"],
  ["/opt/homebrew/opt", "postgresql@"],
]);

/**
 * Lists the PostgreSQL installations that provide `program`: PATCHBENCH_POSTGRES, then system packages, then PATH,
 * each group newest first. Development builds are excluded, since their data format changes from day to day.
 * @param {"postgres" | "pg_dump" | "pg_restore"} program
 * @returns {PostgresInstall[]}
 */
export function listPostgresInstalls(program = "postgres") {
  const packagedBindirs = VERSIONED_DIRECTORIES.filter(([parent]) =>
    existsSync(/*turbopackIgnore: true*/ parent),
  ).flatMap(([parent, prefix]) =>
    readdirSync(/*turbopackIgnore: true*/ parent)
      .filter((name) => name.startsWith(prefix))
      .map((name) => join(/*turbopackIgnore: true*/ parent, name, "bin")),
  );
  const { PATCHBENCH_POSTGRES: configuredBindir } = process.env;
  return [
    configuredBindir ? [configuredBindir] : [],
    packagedBindirs,
    (process.env.PATH ?? "").split(delimiter),
  ].flatMap((bindirs) =>
    bindirs
      .filter((bindir) => existsSync(/*turbopackIgnore: true*/ `${bindir}/${program}`))
      .map((bindir) => {
        const { stdout } = spawnSync(/*turbopackIgnore: true*/ `${bindir}/${program}`, ["--version"], {
          encoding: "utf8",
        });
        return { bindir, major: Number(/\) (\d+)\.\d+/.exec(stdout ?? "")?.[1]) };
      })
      .filter(({ major }) => major >= OLDEST_POSTGRES)
      .sort((left, right) => right.major - left.major),
  );
}
