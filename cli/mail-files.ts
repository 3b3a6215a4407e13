import { createReadStream } from "node:fs";
import { access, constants, readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { Readable } from "node:stream";
import { MIB } from "@/lib/config/limits";
import { createUnreadableFileError } from "./arguments";

export interface MailFile {
  path: string;
  /** Null for a pipe. */
  size: number | null;
}

async function listMailFilesInDirectory(directory: string): Promise<MailFile[]> {
  const entries = await readdir(directory, { withFileTypes: true });
  const compareNames = new Intl.Collator("en", { numeric: true }).compare;
  const isMaildir = ["cur", "new"].every((name) => entries.some((entry) => entry.name === name));
  // Sort files before subdirectories, since adjacent patch files form one patch set.
  const mailEntries = entries
    .filter(({ name }) => (isMaildir ? name === "cur" || name === "new" : !name.startsWith(".")))
    .sort((left, right) => +left.isDirectory() - +right.isDirectory() || compareNames(left.name, right.name));
  const files = await Promise.all(mailEntries.map(({ name }) => listMailFiles(join(directory, name))));
  return files.flat().filter(({ size }) => size !== null);
}

/** Lists `path` itself, or the files under it. For a Maildir, lists only its own cur and new directories. */
export async function listMailFiles(path: string): Promise<MailFile[]> {
  const rejectAsUnreadable = (error: unknown): Promise<never> => Promise.reject(createUnreadableFileError(path, error));
  const [stats] = await Promise.all([stat(path), access(path, constants.R_OK)]).catch(rejectAsUnreadable);
  return stats.isDirectory() ? listMailFilesInDirectory(path) : [{ path, size: stats.isFile() ? stats.size : null }];
}

export function openMailFile({ path }: MailFile): Readable {
  return path === "-" ? process.stdin : createReadStream(path, { highWaterMark: MIB });
}

/** Packs `files` into a tar stream, so that they need only one upload. */
export async function createTarStream(files: readonly MailFile[]): Promise<Readable> {
  const { create, WriteEntry } = await import("tar/core");
  async function* generateEntries(): AsyncGenerator<InstanceType<typeof WriteEntry>> {
    for (const { path, size } of files) {
      // Read only `size` bytes, since a mailbox may grow while it is read.
      if (size && size > MIB) yield new WriteEntry({ path, size }, createReadStream(path, { end: size - 1 }));
      else yield new WriteEntry({ path }, await readFile(path));
    }
  }
  return Readable.from(create({ preservePaths: true }, [generateEntries()]), { objectMode: false });
}
