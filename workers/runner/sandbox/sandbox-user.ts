import { chown, mkdir, writeFile } from "node:fs/promises";
import { userInfo } from "node:os";
import { execa } from "execa";

const NOBODY_ID = 65_534;

export const isRunningAsRoot: boolean = process.getuid?.() === 0;

/** The host user of sandboxed commands. A user namespace would only remap root, so root switches to `nobody`. */
export const sandboxUser: { uid: number; gid: number } = isRunningAsRoot
  ? { uid: NOBODY_ID, gid: NOBODY_ID }
  : userInfo();

export async function createSandboxDirectory(path: string): Promise<string> {
  await mkdir(path, { recursive: true });
  if (isRunningAsRoot) await chown(path, sandboxUser.uid, sandboxUser.gid);
  return path;
}

export async function writeSandboxFile(path: string, content: string): Promise<void> {
  await writeFile(path, content);
  if (isRunningAsRoot) await chown(path, sandboxUser.uid, sandboxUser.gid);
}

export async function setSandboxOwner(directory: string): Promise<void> {
  if (isRunningAsRoot) await execa("chown", ["-R", "-h", `${sandboxUser.uid}:${sandboxUser.gid}`, directory]);
}
