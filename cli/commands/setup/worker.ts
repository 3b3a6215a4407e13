import type { Command } from "commander";
import { getCacheDirectory, getDataDirectory } from "@/bin/directories";
import { AppError } from "@/lib/util/app-error";
import { createConnection, requestApi } from "../../connection";
import { printResult } from "../../output/terminal";
import { createStopSignal } from "../../stop-signal";
import { readValidatedSettings } from "./validated-settings";

async function runWorker(options: { server: string }): Promise<void> {
  const server = createConnection(options.server);
  if (!server.token)
    throw new AppError("bad-input", "Set PATCHBENCH_TOKEN to a token from `patchbench worker token NAME`.");
  const stopSignal = createStopSignal();
  const { PATCHBENCH_CACHE_GIB: cacheGib, PATCHBENCH_MEMORY_GIB: memoryGib } = await readValidatedSettings();
  const { logger } = await import("@/lib/util/logger");
  const { openWorkspace } = await import("@/workers/runner/workspace");
  const { runLeaseLoop } = await import("@/workers/runner/runner");
  const workspace = await openWorkspace(getCacheDirectory(), [getDataDirectory()], { cacheGib, memoryGib });
  await runLeaseLoop({ server, workspace, stopSignal, log: (line) => logger.info({ part: "runner" }, line) });
  printResult({ stopped: true }, () => "The runner has stopped.");
}

export function addWorkerCommands(program: Command): void {
  const worker = program.command("worker").description("run builds, tests and benchmarks on this or another machine");
  worker
    .command("run")
    .description("lease jobs from a server, with the token in PATCHBENCH_TOKEN")
    .requiredOption("--server <url>")
    .action(runWorker);
  worker
    .command("token <name>")
    .description("print a token for a new runner, once")
    .action(async (name) => printResult(await requestApi("POST /runners", { body: { name } }), ({ token }) => token));
  worker
    .command("revoke <name>")
    .description("revoke a runner's token")
    .action(async (name) =>
      printResult(
        await requestApi("DELETE /runners/{runner}", { runner: name }),
        () => `Revoked the token of ${name}.`,
      ),
    );
}
