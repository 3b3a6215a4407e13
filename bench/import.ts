// usage: npm run bench -- import MBOX...
// Times `patchbench import` against postal-mime alone, and then on ten times the mail and on 1 GB of it.
import { execFileSync } from "node:child_process";
import { createWriteStream, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { computeMedian } from "../lib/statistics/signed-rank.ts";
import { readMbox } from "./support/mbox.ts";
import { type BenchServer, startServer } from "./support/server.ts";
import { measureDurationMs } from "./support/timing.ts";

const ROUND_COUNT = 5;
const LARGE_MBOX_BYTES = 1e9;

/** Uses a new process each time, like the import. `process` includes process startup and reading the file. */
function measureParserBaseline(file: string): { parse: number; process: number } {
  const start = performance.now();
  const stdout = execFileSync(process.execPath, [
    ...process.execArgv,
    join(import.meta.dirname, "support/postal-mime-baseline.ts"),
    file,
  ]);
  return { parse: Number(stdout), process: performance.now() - start };
}

/**
 * Writes `count` copies with distinct IDs, senders and added lines, so that they share no series and no stored patch.
 */
async function writeUniqueMboxCopies(mbox: string, count: number, file: string): Promise<string> {
  function* generateCopies(): Generator<Buffer> {
    for (let copy = 0; copy < count; copy++) {
      const uniqueMbox = mbox
        .replace(/([\w.+=-])@(?=\w)/g, `$1.${copy}@`)
        .replace(/^(change-id: |\+(?!\+\+ ).*(?=;$))/gm, `$1${copy}`);
      yield Buffer.from(uniqueMbox, "latin1");
    }
  }
  await pipeline(generateCopies(), createWriteStream(file));
  return file;
}

/** Starts a new server for each import, so that no import benefits from stored blobs or a warm JIT. */
async function measureImportOnNewServer<T>(
  file: string,
  measure: (run: () => Promise<unknown>, server: BenchServer) => Promise<T>,
): Promise<T> {
  const server = await startServer();
  try {
    await server.runCliJson("project", "add", "list");
    return await measure(() => server.runCliJson("import", "list", file), server);
  } finally {
    await server.stop();
  }
}

/** Records the peak resident memory of each descendant Node.js process, in MB, by process title. */
function recordPeakMemory(peakMbByProcess: Record<string, number>, pid = process.pid): void {
  try {
    const status = readFileSync(`/proc/${pid}/status`, "utf8");
    const command = readFileSync(`/proc/${pid}/cmdline`, "utf8");
    const name = /web(?=\.js\0)|\0(serve|import)\0/.exec(command)?.[0].replaceAll("\0", "");
    if (name && pid !== process.pid)
      peakMbByProcess[name] = Math.round(Number(/VmHWM:\s*(\d+)/.exec(status)?.[1]) * 1.024e-3);
    const children = readdirSync(`/proc/${pid}/task`).map((task) => readFileSync(`/proc/${pid}/task/${task}/children`));
    for (const child of children.join(" ").match(/\d+/g) ?? []) recordPeakMemory(peakMbByProcess, Number(child));
  } catch {
    // The process exited while its /proc files were being read.
  }
}

async function measureImportMemory(runImport: () => Promise<unknown>): Promise<Record<string, number>> {
  const peakMbByProcess: Record<string, number> = {};
  const timer = setInterval(() => recordPeakMemory(peakMbByProcess), 250);
  const seconds = Math.round((await measureDurationMs(runImport)) / 1000);
  clearInterval(timer);
  recordPeakMemory(peakMbByProcess);
  return { seconds, ...peakMbByProcess };
}

async function compareImportWithParser(file: string, tempDirectory: string): Promise<Record<string, number>> {
  const rounds: { parse: number; process: number; importMs: number }[] = [];
  while (rounds.length < ROUND_COUNT)
    rounds.push({ ...measureParserBaseline(file), importMs: await measureImportOnNewServer(file, measureDurationMs) });
  const computeMedianRatio = (baseline: "parse" | "process"): number =>
    Number(computeMedian(rounds.map((round) => round.importMs / round[baseline])).toFixed(2));
  const importMs = computeMedian(rounds.map((round) => round.importMs));
  const tenfoldMs = await measureImportOnNewServer(
    await writeUniqueMboxCopies(readMbox(file), 10, join(tempDirectory, "tenfold.mbox")),
    measureDurationMs,
  );
  return {
    "postal-mime, ms": Math.round(computeMedian(rounds.map(({ parse }) => parse))),
    "import, ms": Math.round(importMs),
    "to parsing": computeMedianRatio("parse"),
    "to its process": computeMedianRatio("process"),
    tenfold: Number((tenfoldMs / importMs).toFixed(1)),
  };
}

export async function main(files: string[]): Promise<void> {
  const tempDirectory = mkdtempSync(join(tmpdir(), "patchbench-bench-"));
  try {
    for (const file of files) console.table({ [basename(file)]: await compareImportWithParser(file, tempDirectory) });
    const combinedMbox = files.map(readMbox).join("");
    const largeMboxPath = await writeUniqueMboxCopies(
      combinedMbox,
      Math.ceil(LARGE_MBOX_BYTES / combinedMbox.length),
      join(tempDirectory, "large.mbox"),
    );
    console.log(`${Math.round(statSync(largeMboxPath).size / 1e6)} MB of mail. Peak memory by process, in MB:`);
    console.table({ large: await measureImportOnNewServer(largeMboxPath, measureImportMemory) });
  } finally {
    rmSync(tempDirectory, { recursive: true });
  }
}
