import { existsSync } from "node:fs";
import { open, rename, rm } from "node:fs/promises";
import { verifyBackupFile } from "@/lib/maintenance/backup-checksum";
import { AppError } from "@/lib/util/app-error";
import { describeFileError } from "../arguments";
import { requestApi } from "../connection";

/** Writes a temporary file, and renames it once it is complete and flushed. Overwrites only an earlier backup. */
export async function saveBackup(path: string): Promise<{ bytes: number }> {
  if (existsSync(path))
    await verifyBackupFile(path).catch(() => {
      throw new AppError("conflict", `${path} exists and is not a complete backup. Choose another file name.`);
    });
  const temporaryPath = `${path}.${process.pid}.partial`;
  const file = await open(temporaryPath, "wx", 0o600).catch((error) => {
    throw new AppError("bad-input", `Cannot write ${path} (${describeFileError(error)}). Check the path.`);
  });
  try {
    const outputStream = file.createWriteStream({ flush: true });
    await requestApi("GET /backup", { outputStream }).catch((error) => {
      const { errored } = outputStream;
      throw errored && "syscall" in errored && errored.syscall === "write"
        ? new AppError("failed", `Cannot write ${path} (${errored.message}).`)
        : error;
    });
    const { bytes } = await verifyBackupFile(temporaryPath).catch(() => {
      throw new AppError("failed", "The server aborted the backup. See the server log for the cause.");
    });
    await rename(temporaryPath, path);
    return { bytes };
  } finally {
    await rm(temporaryPath, { force: true });
  }
}
