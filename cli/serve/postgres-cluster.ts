import { type SpawnOptions, spawnSync } from "node:child_process";
import { chownSync, closeSync, existsSync, mkdirSync, openSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { listPostgresInstalls, OLDEST_POSTGRES } from "@/bin/postgres-installs";
import { AppError } from "@/lib/util/app-error";
import { getLastLines } from "@/lib/util/sanitize";
import { type ManagedProcess, startManagedProcess, waitUntilReady } from "./managed-process";
import { isSocketListening } from "./sockets";

interface PostgresCluster extends ManagedProcess {
  url: string;
}

const NOBODY_ID = 65_534;

/** PostgreSQL refuses to run as root. */
function findUnprivilegedOwner(): { uid: number; gid: number } | null {
  if (process.getuid?.() !== 0) return null;
  const readPostgresId = (flag: string): number =>
    Number(spawnSync("id", [flag, "postgres"], { encoding: "utf8" }).stdout) || NOBODY_ID;
  return { uid: readPostgresId("-u"), gid: readPostgresId("-g") };
}

/** A cluster can be opened only by the major version that created it. */
export function findClusterBindir(clusterDirectory: string): string {
  const versionFile = join(clusterDirectory, "PG_VERSION");
  const clusterMajor = existsSync(versionFile) ? Number(readFileSync(versionFile, "utf8")) : null;
  const install = listPostgresInstalls().find(({ major }) => clusterMajor === null || major === clusterMajor);
  if (install) return install.bindir;
  if (!clusterMajor)
    throw new AppError(
      "failed",
      `The server needs PostgreSQL ${OLDEST_POSTGRES} or later, or DATABASE_URL. Install it.`,
    );
  const upgradeHint =
    "To upgrade, start the server with that version, run `patchbench backup`, and restore into an empty data directory.";
  throw new AppError(
    "failed",
    `Only PostgreSQL ${clusterMajor} opens ${clusterDirectory}. Install it, or set PATCHBENCH_POSTGRES to its bin directory. ${upgradeHint}`,
  );
}

function readPidFileLines(clusterDirectory: string): string[] {
  try {
    return readFileSync(join(clusterDirectory, "postmaster.pid"), "utf8").split("\n");
  } catch {
    return [];
  }
}

/** Stops a database that a killed server left running. A listening socket shows that the PID has not been reused. */
export async function stopOrphanedCluster(directory: string): Promise<void> {
  const clusterDirectory = join(directory, "cluster");
  const [pid] = readPidFileLines(clusterDirectory);
  if (!pid || !(await isSocketListening(join(directory, ".s.PGSQL.5432")))) return;
  process.kill(Number(pid), "SIGINT");
  for (let attempt = 0; attempt < 1200 && readPidFileLines(clusterDirectory).length > 0; attempt++) await sleep(50);
}

/** Starts the private PostgreSQL in `directory`. It listens only on a socket there, which no other user can access. */
export async function startPostgresCluster(directory: string): Promise<PostgresCluster> {
  const clusterDirectory = join(directory, "cluster");
  const bindir = findClusterBindir(clusterDirectory);
  const owner = findUnprivilegedOwner();
  mkdirSync(directory, { recursive: true, mode: 0o700 });
  if (owner) chownSync(directory, owner.uid, owner.gid);
  await stopOrphanedCluster(directory);

  const logFile = join(directory, "postgres.log");
  const [directoryFd, logFd] = [openSync(directory, "r"), openSync(logFile, "w", 0o600)];
  // The unprivileged owner cannot traverse root's directories, but can resolve paths from an inherited descriptor.
  const accessiblePath = owner ? "/proc/self/fd/3" : directory;
  const options: SpawnOptions = {
    ...owner,
    cwd: "/",
    env: { LC_ALL: "C" } as never,
    stdio: ["ignore", logFd, logFd, directoryFd],
  };
  const createStartupError = (summary: string): AppError =>
    new AppError("failed", `${summary}: ${getLastLines(readFileSync(logFile, "utf8"), 3)}`);
  try {
    if (!existsSync(clusterDirectory)) {
      rmSync(`${clusterDirectory}.partial`, { recursive: true, force: true });
      const flags = ["--auth=trust", "--username=patchbench", "--encoding=UTF8", "--no-locale"];
      const initdb = spawnSync(join(bindir, "initdb"), [...flags, `${accessiblePath}/cluster.partial`], options);
      if (initdb.status !== 0) throw createStartupError("Could not create the database");
      renameSync(`${clusterDirectory}.partial`, clusterDirectory);
    }
    const [oldPid] = readPidFileLines(clusterDirectory);
    const command = [
      join(bindir, "postgres"),
      "-D",
      `${accessiblePath}/cluster`,
      "-h",
      "",
      "-k",
      `"${accessiblePath}"`,
      "-c",
      "jit=off",
    ];
    const postgres = startManagedProcess(command, "SIGINT", options);
    const isReady = async (): Promise<boolean> => {
      const lines = readPidFileLines(clusterDirectory);
      return lines[0] !== oldPid && lines[7]?.trim() === "ready";
    };
    if (!(await waitUntilReady(postgres, isReady))) throw createStartupError("The database did not start");
    return {
      ...postgres,
      url: `postgresql://patchbench@localhost:5432/postgres?sslmode=disable&host=${encodeURIComponent(directory)}`,
    };
  } finally {
    closeSync(directoryFd);
    closeSync(logFd);
  }
}
