// A backup is a pg_dump archive followed by a checksum footer, which pg_restore ignores.
// `patchbench backup` imports this module on client machines, so it must not import the database.
import { createHash } from "node:crypto";
import { type FileHandle, open } from "node:fs/promises";
import { AppError } from "../util/app-error";

const CHECKSUM_FOOTER_PATTERN = /\nPatchbench backup of (\w+), sha256 ([0-9a-f]{64})\n$/;
const MAX_FOOTER_BYTES = 400;

export function formatChecksumFooter(migration: string, digest: string): string {
  return `\nPatchbench backup of ${migration}, sha256 ${digest}\n`;
}

async function readTextAt(file: FileHandle, position: number, length: number): Promise<string> {
  const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, position);
  return buffer.toString("latin1", 0, bytesRead);
}

/** Verifies the checksum of the whole file. Returns its size and the last migration of the dumped database. */
export async function verifyBackupFile(path: string): Promise<{ migration: string; bytes: number }> {
  const file = await open(path);
  try {
    const { size } = await file.stat();
    if ((await readTextAt(file, 0, 5)) !== "PGDMP")
      throw new AppError("bad-input", `${path} is not a backup. Pass an unmodified file from \`patchbench backup\`.`);
    const [footer, migration = "", digest] =
      CHECKSUM_FOOTER_PATTERN.exec(await readTextAt(file, Math.max(0, size - MAX_FOOTER_BYTES), MAX_FOOTER_BYTES)) ??
      [];
    if (!footer) throw new AppError("bad-input", `${path} is truncated. Pass a complete backup.`);
    const hash = createHash("sha256");
    for await (const chunk of file.createReadStream({ start: 0, end: size - footer.length - 1, autoClose: false }))
      hash.update(chunk);
    if (hash.digest("hex") !== digest)
      throw new AppError("bad-input", `${path} is damaged: it does not match its checksum. Use another backup.`);
    return { migration, bytes: size };
  } finally {
    await file.close();
  }
}
