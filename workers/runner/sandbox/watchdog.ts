import { readdirSync, readFileSync, statfsSync } from "node:fs";
import { formatMib, GIB, LIMITS, MIB } from "@/lib/config/limits";

const MIN_FREE_DISK_BYTES = 64 * MIB;
const { diskBytes, processes } = LIMITS.sandbox;

function readFreeDiskBytes(directory: string): number {
  const { bavail, bsize } = statfsSync(directory);
  return bavail * bsize;
}

/** For reads from /proc, which fail if the process has exited in the meantime. */
function tryWithFallback<T>(fallback: T, read: () => T): T {
  try {
    return read();
  } catch {
    return fallback;
  }
}

function readPrivateMemoryBytes(statusPath: string): number {
  return tryWithFallback(0, () => Number(/^RssAnon:\s*(\d+)/m.exec(readFileSync(statusPath, "utf8"))?.[1] ?? 0) * 1024);
}

/** Polls the limits that apply to a sandbox as a whole, since cgroups are not available on every machine. */
export class ResourceWatchdog {
  /** The sandbox's first process, once it runs. */
  pid: number | undefined;
  readonly #directory: string;
  readonly #maxMemoryBytes: number;
  readonly #initialFreeBytes: number;
  #minFreeBytes: number;

  constructor(directory: string, maxMemoryBytes: number) {
    this.#maxMemoryBytes = maxMemoryBytes;
    this.#directory = directory;
    this.#initialFreeBytes = readFreeDiskBytes(directory);
    this.#minFreeBytes = this.#initialFreeBytes;
  }

  /** If a limit is exceeded, returns a phrase that completes the sentence "The command …". */
  checkLimits(): string | null {
    if (this.checkDiskFull("")) return "filled the disk";
    if (this.#initialFreeBytes - this.#minFreeBytes > diskBytes) return `wrote over ${diskBytes / GIB} GiB`;
    const procPath = `/proc/${this.pid}/root/proc`;
    const pids = tryWithFallback([], () => readdirSync(procPath)).filter(Number);
    if (pids.length > processes) return `started over ${processes} processes`;
    const memoryBytes = pids.reduce((sum, pid) => sum + readPrivateMemoryBytes(`${procPath}/${pid}/status`), 0);
    return memoryBytes > this.#maxMemoryBytes ? `took over ${formatMib(this.#maxMemoryBytes)} of memory` : null;
  }

  /** A program that fills the disk often frees the space as it fails, which leaves only the error in `output`. */
  checkDiskFull(output: string): boolean {
    this.#minFreeBytes = Math.min(this.#minFreeBytes, readFreeDiskBytes(this.#directory));
    return this.#minFreeBytes < (output.includes("No space left on device") ? 2 * GIB : MIN_FREE_DISK_BYTES);
  }
}
