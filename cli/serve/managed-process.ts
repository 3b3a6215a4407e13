import { type SpawnOptions, spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";

const SHUTDOWN_TIMEOUT_MS = 20_000;
const READY_POLL_INTERVAL_MS = 25;

export interface ManagedProcess {
  /** Resolves when the process exits or fails to start. */
  exited: Promise<void>;
  stop(): Promise<void>;
}

/** Starts the child in its own process group, so that Ctrl-C reaches only the parent, which stops children in order. */
export function startManagedProcess(
  [program = "", ...args]: readonly string[],
  stopSignal: NodeJS.Signals,
  options: SpawnOptions,
): ManagedProcess {
  const child = spawn(program, args, { ...options, detached: true });
  const exited = new Promise<void>((resolve) => child.on("exit", () => resolve()).on("error", () => resolve()));
  return {
    exited,
    async stop() {
      child.kill(stopSignal);
      const killTimer = setTimeout(() => child.kill("SIGKILL"), SHUTDOWN_TIMEOUT_MS);
      await exited;
      clearTimeout(killTimer);
    },
  };
}

/** Returns false if `child` exits before it is ready. */
export async function waitUntilReady(child: ManagedProcess, isReady: () => Promise<boolean>): Promise<boolean> {
  let hasExited = false;
  void child.exited.then(() => {
    hasExited = true;
  });
  while (!hasExited && !(await isReady())) await sleep(READY_POLL_INTERVAL_MS);
  return !hasExited;
}
