// The key that encrypts stored secrets. It is never in the database, and so never in a backup.
import { randomBytes, randomUUID } from "node:crypto";
import { existsSync, linkSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { getDataDirectory } from "../../bin/directories.js";
import { AppError } from "./app-error";

export const MIN_SECRET_KEY_LENGTH = 32;

export function getSecretKeyPath(): string {
  return join(getDataDirectory(), "secret.key");
}

function readSecretKeyFile(): string | undefined {
  const path = getSecretKeyPath();
  if (!existsSync(path)) return undefined;
  const key = readFileSync(path, "utf8").trim();
  if (key.length >= MIN_SECRET_KEY_LENGTH) return key;
  throw new AppError(
    "failed",
    `${path} has under ${MIN_SECRET_KEY_LENGTH} characters. Restore the file, or delete it.`,
  );
}

/** The first key encrypts. The file's key still decrypts, so that a server can move to PATCHBENCH_SECRET_KEY. */
export function readSecretKeys(): string[] {
  return [process.env.PATCHBENCH_SECRET_KEY?.trim(), readSecretKeyFile()].flatMap((key) => key || []);
}

/** Generates the key file if there is no key. Processes that start together get the same key. */
export function ensureSecretKey(): string {
  const [key] = readSecretKeys();
  if (key) return key;
  const temporaryPath = `${getSecretKeyPath()}.${randomUUID()}`;
  writeFileSync(temporaryPath, `${randomBytes(32).toString("hex")}\n`, { mode: 0o600, flush: true });
  try {
    // Unlike a rename, a link never overwrites the file of another process.
    linkSync(temporaryPath, getSecretKeyPath());
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  } finally {
    rmSync(temporaryPath);
  }
  return ensureSecretKey();
}
