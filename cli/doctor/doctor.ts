import { spawnSync } from "node:child_process";
import { accessSync, constants, existsSync, statfsSync } from "node:fs";
import { dirname, join } from "node:path";
import { getCacheDirectory, getDataDirectory } from "@/bin/directories";
import { listPostgresInstalls } from "@/bin/postgres-installs";
import { requireEnvironmentVariable } from "@/lib/config/environment";
import { GIB } from "@/lib/config/limits";
import { openDedicatedConnection } from "@/lib/db/connection";
import { resolvePgToolCommand } from "@/lib/db/pg-tools";
import { formatStatusSummary } from "@/lib/presentation/summaries";
import { AppError, getErrorMessage } from "@/lib/util/app-error";
import { formatCount } from "@/lib/util/text";
import { openWorkspace } from "@/workers/runner/workspace";
import { readServerState, requestApi } from "../connection";
import { formatTable, printResult } from "../output/terminal";
import { assertDatabaseNotMissing } from "../serve/missing-database";
import { findClusterBindir } from "../serve/postgres-cluster";
import type { Settings } from "../serve/settings";
import { assertSocketPathFits } from "../serve/sockets";
import { checkBenchmarkEnvironment, measureTimingNoise, readMatchingFiles } from "./benchmark-environment";
import { type CheckResult, createCheckResult } from "./check-result";
import { POSTGRES_BUILD_DEPENDENCIES, POSTGRES_TEST_DEPENDENCIES } from "./postgres-dependencies";
import {
  defineBuildTool,
  findMissingDependencies,
  formatDependencyNames,
  formatInstallHint,
  GIT_DEPENDENCY,
  RUNNER_DEPENDENCIES,
  type SystemDependency,
} from "./system-dependencies";

const MIN_FREE_DISK_GIB = 10;
const MAX_LISTED_DEPENDENCIES = 8;

/** If `check` throws, the error message is shown as the remedy. */
async function runCheck(
  name: string,
  failureState: CheckResult["state"],
  check: () => string | Promise<string>,
): Promise<CheckResult> {
  try {
    return createCheckResult(name, await check());
  } catch (error) {
    return createCheckResult(name, "no", getErrorMessage(error), failureState);
  }
}

function checkDependencies(
  name: string,
  dependencies: SystemDependency[],
  failureState: CheckResult["state"],
): CheckResult {
  const missing = findMissingDependencies(dependencies);
  return missing.length > 0
    ? createCheckResult(name, `lacks ${formatDependencyNames(missing)}`, formatInstallHint(missing), failureState)
    : createCheckResult(
        name,
        dependencies.length > MAX_LISTED_DEPENDENCIES
          ? `all ${dependencies.length} programs and libraries`
          : formatDependencyNames(dependencies),
      );
}

function checkDiskSpace(name: string, directory: string, settingName: string): CheckResult {
  let existingAncestor = directory;
  while (!existsSync(existingAncestor)) existingAncestor = dirname(existingAncestor);
  try {
    accessSync(existingAncestor, constants.W_OK);
  } catch {
    return createCheckResult(
      name,
      `${directory} is not writable`,
      `Set ${settingName} to a writable directory.`,
      "bad",
    );
  }
  const { bavail, bsize } = statfsSync(existingAncestor);
  const freeGib = Math.floor((bavail * bsize) / GIB);
  return createCheckResult(
    name,
    `${directory}, ${freeGib} GiB free`,
    freeGib < MIN_FREE_DISK_GIB && `Free ${MIN_FREE_DISK_GIB} GiB, or set ${settingName} to another disk.`,
  );
}

async function checkDatabase(url: string | undefined): Promise<string> {
  await assertDatabaseNotMissing(getDataDirectory(), url);
  if (url) {
    const database = await openDedicatedConnection(url);
    return resolvePgToolCommand("pg_dump", database, url)
      .then(() => "DATABASE_URL is reachable, and can be backed up")
      .finally(() => database.end());
  }
  assertSocketPathFits(getDataDirectory());
  const bindir = findClusterBindir(join(getDataDirectory(), "postgres/cluster"));
  const installs = listPostgresInstalls();
  const [clusterMajor, newestMajor] = [
    installs.find((install) => install.bindir === bindir)?.major,
    Math.max(...installs.map(({ major }) => major)),
  ];
  return `private, on PostgreSQL ${clusterMajor}${clusterMajor === newestMajor ? "" : `; a backup and a restore would move it to ${newestMajor}`}`;
}

async function runServerChecks({ DATABASE_URL, PATCHBENCH_URL }: Settings): Promise<CheckResult[]> {
  const hasPages = existsSync(join(requireEnvironmentVariable("PATCHBENCH_PACKAGE"), "dist/web"));
  const isServerExpected = PATCHBENCH_URL || readServerState()?.url;
  return [
    await runCheck("Database", "bad", () => checkDatabase(DATABASE_URL)),
    checkDiskSpace("Data directory", getDataDirectory(), "PATCHBENCH_DATA"),
    createCheckResult("Pages", hasPages ? "built" : "not built", !hasPages && "Run `npm run setup`.", "bad"),
    await runCheck("Server", "warning", () =>
      isServerExpected ? requestApi("GET /health").then(() => "responds") : "not started",
    ),
  ];
}

/** A server works without these, and then builds only on other runners. */
async function runRunnerChecks(failureState: CheckResult["state"]): Promise<CheckResult[]> {
  const canRecord = spawnSync("perf", ["stat", "-e", "cpu-clock:u", "true"]).status === 0;
  const missingPerf = findMissingDependencies([defineBuildTool("perf", "linux-perf", "perf")]);
  return [
    checkDependencies("Runner", RUNNER_DEPENDENCIES, failureState),
    checkDiskSpace("Build cache", getCacheDirectory(), "PATCHBENCH_CACHE"),
    await runCheck("Sandbox", failureState, () => openWorkspace(getCacheDirectory(), []).then(() => "works")),
    checkDependencies("PostgreSQL's build", POSTGRES_BUILD_DEPENDENCIES, "warning"),
    checkDependencies("PostgreSQL's tests", POSTGRES_TEST_DEPENDENCIES, "warning"),
    createCheckResult(
      "Flame graphs",
      canRecord ? "perf records" : "perf does not record",
      !canRecord &&
        (missingPerf.length > 0 ? formatInstallHint(missingPerf) : "Run `sysctl kernel.perf_event_paranoid=2`."),
    ),
  ];
}

function formatCheckResults(results: CheckResult[]): string {
  const lines = formatTable(
    results.map(({ name, state, found }) => [formatStatusSummary({ tone: state, text: name }), found]),
  ).split("\n");
  return results.flatMap(({ remedy }, index) => [lines[index], ...(remedy ? [`    ${remedy}`] : [])]).join("\n");
}

export async function runDoctor(settings: Settings, { isRunner }: { isRunner: boolean }): Promise<void> {
  // Run these first, since the other checks add load.
  const benchmarkChecks =
    process.platform === "linux" ? [...checkBenchmarkEnvironment(readMatchingFiles), measureTimingNoise()] : [];
  const results = [
    createCheckResult("Node.js", process.versions.node),
    checkDependencies("Git", [GIT_DEPENDENCY], "bad"),
    ...(isRunner ? [] : await runServerChecks(settings)),
    ...(await runRunnerChecks(isRunner ? "bad" : "warning")),
    ...benchmarkChecks,
  ];
  printResult(results, formatCheckResults);
  const failures = results.filter(({ state }) => state === "bad");
  if (failures.length > 0)
    throw new AppError(
      "failed",
      `${formatCount(failures.length, "requirement is", "requirements are")} not met: ${failures.map(({ name }) => name).join(", ")}.`,
    );
}
