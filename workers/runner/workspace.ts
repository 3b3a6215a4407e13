import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, realpath } from "node:fs/promises";
import { totalmem } from "node:os";
import { join } from "node:path";
import { GIB, LIMITS } from "@/lib/config/limits";
import { AppError, getErrorMessage } from "@/lib/util/app-error";
import { removeSandboxDirectory, Sandbox, type SandboxRestrictions } from "./sandbox/sandbox";

/** The subdirectories of the cache directory. */
export const ENTRIES_DIRECTORY_NAME = "entries";
export const SCRATCH_DIRECTORY_NAME = "scratch";

export interface Workspace extends SandboxRestrictions {
  cacheDirectory: string;
  maxCacheBytes: number;
}

/** Runs `task` with a sandbox whose scratch files are removed afterwards. */
export async function withSandbox<T>(workspace: Workspace, task: (sandbox: Sandbox) => Promise<T>): Promise<T> {
  const scratchDirectory = await mkdtemp(join(workspace.cacheDirectory, SCRATCH_DIRECTORY_NAME, `${process.pid}-`));
  try {
    return await task(await Sandbox.create(scratchDirectory, workspace));
  } finally {
    await removeSandboxDirectory(scratchDirectory);
  }
}

async function removeOrphanedScratchDirectories(scratchDirectory: string): Promise<void> {
  for (const name of await readdir(scratchDirectory)) {
    if (!existsSync(`/proc/${Number.parseInt(name, 10)}`)) await removeSandboxDirectory(join(scratchDirectory, name));
  }
}

async function verifySandbox(sandbox: Sandbox): Promise<void> {
  const layers = [await sandbox.createBottomLayer()];
  const commandResult = await sandbox.run({
    command: "touch file",
    layers,
    timeoutSeconds: 60,
    signal: AbortSignal.any([]),
  });
  if (commandResult.failure) throw new Error(commandResult.output.trim());
}

interface WorkspaceLimits {
  cacheGib?: number | undefined;
  memoryGib?: number | undefined;
}

/** Prepares the cache directory. Throws if the sandbox does not work. */
export async function openWorkspace(
  directory: string,
  privateDirectories: readonly string[],
  { cacheGib, memoryGib }: WorkspaceLimits = {},
): Promise<Workspace> {
  await mkdir(directory, { recursive: true });
  const cacheDirectory = await realpath(directory);
  // Mode 0700, since builds contain the code of private projects.
  for (const name of [SCRATCH_DIRECTORY_NAME, ENTRIES_DIRECTORY_NAME])
    await mkdir(join(cacheDirectory, name), { recursive: true, mode: 0o700 });
  await removeOrphanedScratchDirectories(join(cacheDirectory, SCRATCH_DIRECTORY_NAME));
  const hiddenDirectories = await Promise.all(
    [cacheDirectory, ...privateDirectories].filter(existsSync).map((path) => realpath(path)),
  );
  const workspace: Workspace = {
    cacheDirectory,
    hiddenDirectories,
    maxCacheBytes: cacheGib ? cacheGib * GIB : LIMITS.cacheBytes,
    maxMemoryBytes: memoryGib ? memoryGib * GIB : totalmem() * LIMITS.sandbox.shareOfMemory,
  };
  try {
    if (process.platform !== "linux") throw new Error(`the platform is ${process.platform}`);
    await withSandbox(workspace, verifySandbox);
  } catch (error) {
    const remedy = "A runner needs Linux, bubblewrap 0.11 or later, and a cache directory on a local file system.";
    throw new AppError("failed", `No sandbox, so nothing can run (${getErrorMessage(error)}). ${remedy}`);
  }
  return workspace;
}
