import { readFile } from "node:fs/promises";
import { type Command, InvalidArgumentError } from "commander";
import { AppError, getErrorMessage } from "@/lib/util/app-error";

export const SERIES_ARGUMENT_HELP = "a series ID, or the Message-ID of any of its mails";

export function parseWholeNumber(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError("Expected a whole number.");
  return Number(text);
}

export function collectWholeNumbers(text: string, previous: number[] = []): number[] {
  return [...previous, parseWholeNumber(text)];
}

/** Returns the message of a file system error without its code, system call and path. */
export function describeFileError(error: unknown): string {
  return getErrorMessage(error).replace(/^\w+: |, \w+( '.*')?$/g, "");
}

export function createUnreadableFileError(file: string, error: unknown): AppError {
  return new AppError("bad-input", `Cannot read ${file} (${describeFileError(error)}). Check the path.`);
}

export async function readUtf8File(file: string): Promise<string> {
  const bytes = await readFile(file).catch((error) => Promise.reject(createUnreadableFileError(file, error)));
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new AppError("bad-input", `${file} is not UTF-8 text. Save it as UTF-8.`);
  }
}

/** Returns a function that adds a subcommand of `parent` whose first argument is a series. */
export function createSeriesCommandFactory(parent: Command): (name: string, description: string) => Command {
  return (name, description) =>
    parent.command(name).description(description).argument("<series>", SERIES_ARGUMENT_HELP);
}
