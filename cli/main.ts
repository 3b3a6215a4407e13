import { CommanderError } from "commander";
import { type AppErrorCode, getErrorMessage, isAppError } from "@/lib/util/app-error";
import { printWarning } from "./output/terminal";
import { createProgram } from "./program";

const USAGE_ERROR_CODES: AppErrorCode[] = ["bad-input", "not-found", "conflict", "too-large"];

function handleCommandError(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  printWarning(getErrorMessage(error).replace(/\s*\n\s*/g, " "));
  return isAppError(error) && USAGE_ERROR_CODES.includes(error.code) ? 2 : 1;
}

// Ignore write errors, such as EPIPE when the output is piped into `head`.
process.stdout.on("error", () => {});
void createProgram()
  .parseAsync()
  .then(() => 0, handleCommandError)
  // Exit explicitly once stdout is flushed, since `serve` leaves connections and timers open.
  .then((exitCode) => process.stdout.write("", () => process.exit(exitCode)));
