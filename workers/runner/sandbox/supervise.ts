import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Readable } from "node:stream";
import { formatMib, LIMITS } from "@/lib/config/limits";
import { getLastLines } from "@/lib/util/sanitize";
import type { ResourceWatchdog } from "./watchdog";

export interface SupervisionOptions {
  timeoutSeconds: number;
  signal: AbortSignal;
  input?: Uint8Array;
  /** A host program that starts bubblewrap, such as a profiler. */
  wrapperCommand?: readonly string[];
  onOutput?: (text: string) => void;
}

export interface CommandResult {
  /** Null on success. Otherwise a phrase that completes the sentence "The command …". */
  failure: string | null;
  /** Null if the command was killed for exceeding a limit. */
  exitCode: number | null;
  exceededLimit: boolean;
  stdout: string;
  stderr: string;
  /** Standard output and standard error, interleaved in order of arrival. */
  output: string;
}

const WATCHDOG_INTERVAL_MS = 500;

/** Runs bubblewrap within the limits. Throws if the runner is at fault rather than the command. */
export async function superviseSandbox(
  args: string[],
  watchdog: ResourceWatchdog,
  options: SupervisionOptions,
): Promise<CommandResult> {
  options.signal.throwIfAborted();
  const [program = "", ...programArgs] = [...(options.wrapperCommand ?? []), "bwrap", ...args];
  const child = spawn(program, programArgs, { env: { PATH: process.env.PATH } as never, stdio: Array(4).fill("pipe") });
  let killReason: string | null = null;
  const killSandbox = (reason: string): void => {
    killReason ??= reason;
    child.kill("SIGKILL");
  };

  let stdout = "";
  let stderr = "";
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (chunk: string) => {
      if (output.length > LIMITS.sandbox.outputBytes)
        return killSandbox(`printed over ${formatMib(LIMITS.sandbox.outputBytes)}`);
      if (stream === child.stdout) stdout += chunk;
      else stderr += chunk;
      output += chunk;
      options.onOutput?.(chunk);
    });
  }
  // A command need not read its input.
  child.stdin.on("error", () => {}).end(options.input);

  let statusJson = "";
  (child.stdio[3] as Readable).setEncoding("utf8").on("data", (chunk: string) => {
    statusJson += chunk;
    watchdog.pid = Number(/"child-pid": *(\d+)/.exec(statusJson)?.[1]);
  });
  const watchdogTimer = setInterval(() => {
    const reason = watchdog.checkLimits();
    if (reason) killSandbox(reason);
  }, WATCHDOG_INTERVAL_MS);
  const timeoutTimer = setTimeout(
    killSandbox,
    options.timeoutSeconds * 1000,
    `ran for over ${options.timeoutSeconds} s`,
  );
  const onAbort = (): void => killSandbox("was cancelled");
  options.signal.addEventListener("abort", onAbort);

  try {
    const [exitCode] = await once(child, "close");
    options.signal.throwIfAborted();
    if (watchdog.checkDiskFull(exitCode === 0 ? "" : output)) throw new Error("The runner's disk is full.");
    if (killReason) return { failure: killReason, exitCode: null, exceededLimit: true, stdout, stderr, output };
    // bubblewrap reports an exit code only for a command that it managed to start.
    if (!statusJson.includes("exit-code"))
      throw new Error(`The sandbox failed: ${getLastLines(output, 2) || "it was killed"}`);
    return {
      failure: exitCode === 0 ? null : `exited with status ${exitCode}`,
      exitCode,
      exceededLimit: false,
      stdout,
      stderr,
      output,
    };
  } finally {
    clearInterval(watchdogTimer);
    clearTimeout(timeoutTimer);
    options.signal.removeEventListener("abort", onAbort);
  }
}
