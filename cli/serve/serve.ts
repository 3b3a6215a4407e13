import { once } from "node:events";
import { mkdir } from "node:fs/promises";
import { isIP } from "node:net";
import { hostname } from "node:os";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { execa } from "execa";
import { getDataDirectory } from "@/bin/directories";
import { DATA_DIRECTORY_TOKEN_NAME, generateToken, storeTokenHash } from "@/lib/accounts/tokens";
import { ensureFirstAdmin } from "@/lib/accounts/users";
import { fetchFromApi } from "@/lib/api/client";
import { requireEnvironmentVariable, type ServerEnvironment } from "@/lib/config/environment";
import { applyMigrations } from "@/lib/db/migrate";
import { encryptStoredSecrets } from "@/lib/maintenance/stored-secrets";
import { AppError, getErrorMessage } from "@/lib/util/app-error";
import { computeSha256 } from "@/lib/util/hash";
import { logger } from "@/lib/util/logger";
import { ensureSecretKey } from "@/lib/util/secret-key";
import { startBackgroundJobs } from "@/workers/background/background-jobs";
import { readServerState, writeServerState } from "../connection";
import { printResult } from "../output/terminal";
import { restoreExampleRepository, seedExampleProject } from "./example-project";
import type { ManagedProcess } from "./managed-process";
import { assertDatabaseNotMissing } from "./missing-database";
import { startPostgresCluster } from "./postgres-cluster";
import { HEAP_GROWTH_FLAG, startLocalRunner, startWebServer } from "./services";
import type { Settings } from "./settings";
import { findFreePort, listServerPorts, lockDataDirectory } from "./sockets";

interface ServeOptions {
  port: number;
  worker: boolean;
  example?: boolean;
  stopSignal: AbortSignal;
  host: string;
  settings: Settings;
}

type Cleanup = () => unknown;

async function printReadyMessage(url: string, token: string): Promise<void> {
  const { email, emailVerified: hasSignedIn } = await ensureFirstAdmin();
  // Print no sign-in link with a public origin: the output then goes to a journal that others may read.
  const invitation =
    hasSignedIn || url !== requireEnvironmentVariable("PATCHBENCH_ORIGIN")
      ? null
      : await fetchFromApi({ url, token }, "POST /people/{email}/links", { email });
  printResult({ url, signInLink: invitation?.link ?? null }, ({ signInLink }) =>
    [
      `Patchbench is at ${requireEnvironmentVariable("PATCHBENCH_ORIGIN")}`,
      signInLink && `Single-use sign-in link for the admin:\n${signInLink}`,
    ]
      .filter(Boolean)
      .join("\n"),
  );
}

/** Returns, by name, the child processes that the server requires. */
async function startServices(
  options: ServeOptions,
  cleanups: Cleanup[],
): Promise<Record<string, ManagedProcess | null>> {
  const dataDirectory = getDataDirectory();
  await mkdir(dataDirectory, { recursive: true, mode: 0o700 });
  const { host, settings } = options;
  if (!isIP(host))
    throw new AppError("bad-input", `${host} is not an IP address. Set --host to an address such as 0.0.0.0.`);
  // Servers that share an external database may share the data directory too.
  const directoryLock = settings.DATABASE_URL ? null : await lockDataDirectory(dataDirectory);
  cleanups.push(() => directoryLock?.close());
  const port = await findFreePort(options.port, host);
  const getServerUrl = (port: number): string =>
    `http://${/^[0.:]+$/.test(host) ? "127.0.0.1" : isIP(host) === 6 ? `[${host}]` : host}:${port}`;
  const url = getServerUrl(port);

  await assertDatabaseNotMissing(dataDirectory, settings.DATABASE_URL);
  const cluster = settings.DATABASE_URL ? null : await startPostgresCluster(join(dataDirectory, "postgres"));
  cleanups.push(() => cluster?.stop());
  Object.assign(process.env, {
    DATABASE_URL: cluster?.url ?? settings.DATABASE_URL ?? "",
    PATCHBENCH_DATA: dataDirectory,
    PATCHBENCH_ORIGIN: settings.PATCHBENCH_ORIGIN ?? url,
  } satisfies Partial<ServerEnvironment>);
  await applyMigrations();
  ensureSecretKey();
  for (const warning of await encryptStoredSecrets()) logger.warn(warning);
  await restoreExampleRepository();
  cleanups.push(await startBackgroundJobs({ logDays: settings.PATCHBENCH_LOG_DAYS }));

  // Set up tokens and state before the web server starts, so that commands work as soon as it responds.
  const token = readServerState()?.token ?? generateToken();
  const portLock = await lockDataDirectory(dataDirectory, port);
  writeServerState({ url, token });
  cleanups.push(async () => {
    portLock.close();
    const [otherPort] = await listServerPorts(dataDirectory);
    writeServerState({ url: otherPort ? getServerUrl(otherPort) : null, token });
  });
  await storeTokenHash(token, DATA_DIRECTORY_TOKEN_NAME, (await ensureFirstAdmin()).id);
  if (options.example) await seedExampleProject();
  // Derived from `token`, so that it is the same on each start without being stored.
  const runnerToken = computeSha256(`runner of ${token}`);
  if (options.worker) await storeTokenHash(runnerToken, `${hostname()} (local)`, null);

  const web = await startWebServer(host, port, url);
  cleanups.push(() => web.stop());
  const runner = options.worker ? startLocalRunner(url, runnerToken) : null;
  void runner?.exited.then(
    () =>
      options.stopSignal.aborted ||
      logger.warn("The local runner has stopped. The server keeps running, and builds only on other runners."),
  );
  cleanups.push(() => runner?.stop());
  await printReadyMessage(url, token);
  if (process.env.NOTIFY_SOCKET) await execa("systemd-notify", ["--ready"], { reject: false });
  return { database: cluster, "web server": web };
}

/** Runs the server until `stopSignal` aborts or a required child process exits. */
export async function runServer(options: ServeOptions): Promise<void> {
  // Prisma's adapter triggers a deprecation warning in pg that users cannot act on.
  process.noDeprecation = true;
  setFlagsFromString(HEAP_GROWTH_FLAG);
  const cleanups: Cleanup[] = [];
  const stopped = options.stopSignal.aborted ? Promise.resolve() : once(options.stopSignal, "abort");
  try {
    const requiredProcesses = Object.entries(await startServices(options, cleanups));
    const exits = requiredProcesses.flatMap(([name, child]) => child?.exited.then(() => name) ?? []);
    const exitedName = await Promise.race([stopped.then(() => null), ...exits]);
    if (exitedName) throw new AppError("failed", `The ${exitedName} stopped unexpectedly. Start Patchbench again.`);
  } finally {
    // Stop in reverse order, so that the runner can release its job while the other services still run.
    for (const cleanup of cleanups.reverse())
      await Promise.resolve()
        .then(cleanup)
        .catch((error) => logger.warn(getErrorMessage(error)));
  }
}
