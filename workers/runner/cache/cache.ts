import { existsSync } from "node:fs";
import { mkdtemp, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { acquireLock, type ReleaseLock, tryAcquireLock, withExclusiveLock } from "../locks";
import { removeSandboxDirectory } from "../sandbox/sandbox";
import { ENTRIES_DIRECTORY_NAME, SCRATCH_DIRECTORY_NAME, type Workspace } from "../workspace";

/** A built tree or a git repository. Eviction keeps its directory, since the locks are held on it. */
export class CacheEntry {
  readonly directory: string;
  readonly contentPath: string;
  readonly logPath: string;
  /** Its modification time is the time of the last use. */
  readonly lastUsedPath: string;
  readonly #sizePath: string;

  constructor(directory: string) {
    this.directory = directory;
    this.contentPath = join(directory, "content");
    this.logPath = join(directory, "log");
    this.lastUsedPath = join(directory, "used");
    this.#sizePath = join(directory, "kib");
  }

  /** Only one job at a time may create or modify the content. */
  withWriteLock(signal: AbortSignal, task: () => Promise<void>): Promise<void> {
    return withExclusiveLock(join(this.directory, "writer"), signal, () =>
      task().finally(() => rm(this.#sizePath, { force: true })),
    );
  }

  async measureSizeBytes(): Promise<number> {
    const storedKib = await readFile(this.#sizePath, "utf8").catch(() => "");
    if (storedKib) return Number(storedKib) * 1024;
    const sizeKib = Number.parseInt((await execa("du", ["-sk", this.directory], { reject: false })).stdout, 10) || 0;
    // Zero means that `du` failed, so the entry is measured again next time.
    if (sizeKib > 0) await writeFile(this.#sizePath, String(sizeKib));
    return sizeKib * 1024;
  }

  /** Returns false if a job is using the entry. */
  async tryEvict(scratchDirectory: string): Promise<boolean> {
    const release = await tryAcquireLock(this.directory);
    if (!release) return false;
    try {
      if (!existsSync(this.contentPath)) return true;
      // One rename, so that a killed runner never leaves a partial entry.
      const trashDirectory = await mkdtemp(join(scratchDirectory, `${process.pid}-`));
      await rename(this.contentPath, join(trashDirectory, "content"));
      await rm(this.logPath, { force: true });
      await removeSandboxDirectory(trashDirectory);
      return true;
    } finally {
      await release();
    }
  }
}

/** Shared locks on the entries that one job uses. They prevent eviction until `releaseLocks` is called. */
export class CacheLockSet {
  readonly #entriesDirectory: string;
  readonly #signal: AbortSignal;
  readonly #releaseByEntryName = new Map<string, ReleaseLock>();

  constructor({ cacheDirectory }: Workspace, signal: AbortSignal) {
    this.#entriesDirectory = join(cacheDirectory, ENTRIES_DIRECTORY_NAME);
    this.#signal = signal;
  }

  async acquireEntry(name: string): Promise<CacheEntry> {
    const directory = join(this.#entriesDirectory, name);
    if (!this.#releaseByEntryName.has(name))
      this.#releaseByEntryName.set(name, await acquireLock(directory, "shared", this.#signal));
    const entry = new CacheEntry(directory);
    await writeFile(entry.lastUsedPath, "");
    return entry;
  }

  async releaseLocks(): Promise<void> {
    for (const release of this.#releaseByEntryName.values()) await release();
  }
}

/** Evicts the least recently used entries until the cache is within its limit. */
export async function trimCache({ cacheDirectory, maxCacheBytes }: Workspace): Promise<void> {
  const candidates: { entry: CacheEntry; usedAt: number; bytes: number }[] = [];
  for (const name of await readdir(join(cacheDirectory, ENTRIES_DIRECTORY_NAME))) {
    const entry = new CacheEntry(join(cacheDirectory, ENTRIES_DIRECTORY_NAME, name));
    if (!existsSync(entry.contentPath)) continue;
    candidates.push({ entry, usedAt: (await stat(entry.lastUsedPath)).mtimeMs, bytes: await entry.measureSizeBytes() });
  }
  let totalBytes = candidates.reduce((sum, { bytes }) => sum + bytes, 0);
  for (const { entry, bytes } of candidates.sort((left, right) => left.usedAt - right.usedAt)) {
    if (totalBytes > maxCacheBytes && (await entry.tryEvict(join(cacheDirectory, SCRATCH_DIRECTORY_NAME))))
      totalBytes -= bytes;
  }
}
