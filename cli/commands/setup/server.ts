import type { Command } from "commander";
import { formatCount, formatFileSize } from "@/lib/util/text";
import { parseWholeNumber } from "../../arguments";
import { printResult, printWarning } from "../../output/terminal";
import { createStopSignal } from "../../stop-signal";
import { readValidatedSettings } from "./validated-settings";

export function addServerCommands(program: Command): void {
  program
    .command("serve")
    .description("start the database, the web server and one runner")
    .option("--port <number>", "the port to listen on; 0 picks a free one", parseWholeNumber, 3000)
    .option("--host <address>", "the IP address to listen on", "127.0.0.1")
    .option("--no-worker", "start no runner")
    .option("--example", "load the example project into an empty database")
    .action(async (options) => {
      const stopSignal = createStopSignal();
      const settings = await readValidatedSettings();
      await (await import("../../serve/serve")).runServer({ ...options, stopSignal, settings });
    });

  program
    .command("backup <file>")
    .description("back up the running server's data to a file")
    .action(async (file) => {
      const { bytes } = await (await import("../../backup/save")).saveBackup(file);
      printResult(
        { file, bytes },
        () =>
          `Wrote ${formatFileSize(bytes)} to ${file}. Keep it private. Decrypting its secrets requires the server's secret key, which is not in the backup.`,
      );
    });
  program
    .command("restore <file>")
    .description("restore a backup into an empty data directory, with no server running")
    .action(async (file) => {
      const settings = await readValidatedSettings();
      const summary = await (await import("../../backup/restore")).restoreBackup(file, settings);
      for (const warning of summary.warnings) printWarning(warning);
      printResult(
        summary,
        ({ projects, mails }) =>
          `Restored ${formatCount(mails, "mail")} in ${formatCount(projects, "project")}. Start the server with \`patchbench serve\`.`,
      );
    });
  program
    .command("doctor")
    .description("check this machine's dependencies, and its suitability for benchmarks")
    .option("--runner", "check only the requirements of a runner")
    .action(async ({ runner }) =>
      (await import("../../doctor/doctor")).runDoctor(await readValidatedSettings(), { isRunner: Boolean(runner) }),
    );
}
