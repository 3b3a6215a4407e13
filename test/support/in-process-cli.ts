import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { Writable } from "node:stream";
import { compileFunction, constants } from "node:vm";

const BUNDLE_PATH = join(import.meta.dirname, "../../dist/cli/main.cjs");
const requireFromBundle = createRequire(BUNDLE_PATH);
let evaluateBundle = null;

/**
 * Runs the built CLI with a `process` of its own, since starting Node.js costs several times as much as an API command.
 * Modules that the bundle imports dynamically, and programs that it starts, see the real `process`.
 */
export function runCliInProcess(args, env) {
  evaluateBundle ??= compileFunction(readFileSync(BUNDLE_PATH, "utf8"), ["require", "process"], {
    filename: BUNDLE_PATH,
    importModuleDynamically: constants.USE_MAIN_CONTEXT_DEFAULT_LOADER,
  });
  return new Promise((resolve) => {
    const output = { stdout: "", stderr: "" };
    const createStream = (name) =>
      new Writable({
        write(chunk, _encoding, callback) {
          output[name] += chunk;
          callback();
        },
      });
    const overrides = {
      argv: [process.execPath, BUNDLE_PATH, ...args],
      env: { ...process.env, ...env },
      stdout: createStream("stdout"),
      stderr: createStream("stderr"),
      exit: (exitCode) => resolve({ exitCode, ...output }),
    };
    const cliProcess = Object.create(process, Object.getOwnPropertyDescriptors(overrides));
    evaluateBundle((name) => (name === "node:process" ? cliProcess : requireFromBundle(name)), cliProcess);
  });
}
