import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmod, mkdir, open } from "node:fs/promises";

type LockMode = "shared" | "exclusive";
export type ReleaseLock = () => Promise<void>;

// Not under TMPDIR, which differs between users. Directories, since any user can open one that another created.
const MACHINE_LOCK_PATH = "/tmp/patchbench-machine.lock";
const MACHINE_TURNSTILE_PATH = "/tmp/patchbench-gate.lock";

/** flock(1) locks this process's file descriptor, so the kernel releases the lock when the process dies. */
async function runFlock(directory: string, flags: string[], signal?: AbortSignal): Promise<ReleaseLock | null> {
  if (await mkdir(directory, { recursive: true })) await chmod(directory, 0o755);
  const handle = await open(directory, "r");
  let isAcquired = false;
  try {
    const child = spawn("flock", [...flags, "3"], { stdio: ["ignore", "ignore", "inherit", handle.fd], signal });
    isAcquired = (await once(child, "exit"))[0] === 0;
    return isAcquired ? () => handle.close() : null;
  } finally {
    if (!isAcquired) await handle.close();
  }
}

export async function acquireLock(directory: string, mode: LockMode, signal: AbortSignal): Promise<ReleaseLock> {
  const release = await runFlock(directory, [`--${mode}`], signal);
  if (!release) throw new Error(`Could not lock ${directory}.`);
  return release;
}

/** Returns null if the lock is already held. */
export function tryAcquireLock(directory: string): Promise<ReleaseLock | null> {
  return runFlock(directory, ["--exclusive", "--nonblock"]);
}

export async function withExclusiveLock<T>(directory: string, signal: AbortSignal, task: () => Promise<T>): Promise<T> {
  const release = await acquireLock(directory, "exclusive", signal);
  return task().finally(release);
}

/** Builds and tests take the shared lock, and a benchmark round the exclusive one, across all runners on the host. */
export async function withMachineLock<T>(mode: LockMode, signal: AbortSignal, task: () => Promise<T>): Promise<T> {
  // Holding the turnstile while waiting prevents later shared requests from starving a benchmark.
  const release = await withExclusiveLock(MACHINE_TURNSTILE_PATH, signal, () =>
    acquireLock(MACHINE_LOCK_PATH, mode, signal),
  );
  return task().finally(release);
}
