import { spawnSync } from "node:child_process";
import { delimiter, join, resolve } from "node:path";

export const REPOSITORY_ROOT: string = resolve(import.meta.dirname, "../..");

export function failWithMessage(message: string): never {
  console.error(message);
  process.exit(1);
}

/** Runs a command in the repository root, with its output on standard error. Exits if the command fails. */
export function runCommand([program = "", ...args]: readonly string[], env: Record<string, string> = {}): void {
  const PATH = `${join(REPOSITORY_ROOT, "node_modules/.bin")}${delimiter}${process.env.PATH}`;
  const { status, error } = spawnSync(program, args, {
    cwd: REPOSITORY_ROOT,
    env: { ...process.env, PATH, NEXT_TELEMETRY_DISABLED: "1", CHECKPOINT_DISABLE: "1", ...env },
    stdio: ["inherit", 2, 2],
  });
  if (status !== 0) failWithMessage(`\`${[program, ...args].join(" ")}\` failed${error ? `: ${error.message}` : "."}`);
}
