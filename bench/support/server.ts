import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import type { SeriesView } from "../../lib/api/schemas/series.ts";
import { runGit } from "./git.ts";

const CLI_PATH = join(import.meta.dirname, "../../bin/patchbench");

export interface BenchServer {
  pid: number;
  url: string;
  runCli(...args: string[]): Promise<string>;
  runCliJson<Result>(...args: string[]): Promise<Result>;
  fetchText(path: string): Promise<string>;
  /** Authenticates as the admin, or with `token` if it is given. */
  callApi<Result>(path: string, body?: unknown, token?: string): Promise<Result>;
  /** Writes a file in the server's data directory, and returns its path. */
  writeFile(name: string, content: string): string;
  stop(): Promise<void>;
}

/** Creates a repository whose only file, `notes`, contains the line "first". */
export function createNotesRepository(server: BenchServer, name: string): string {
  const repo = dirname(server.writeFile(`${name}/notes`, "first\n"));
  runGit(repo, "init", "-q");
  runGit(repo, "add", "notes");
  runGit(repo, "commit", "-qm", "Start");
  return repo;
}

/**
 * Starts a server on `persistentDirectory`, or else on a temporary data directory that `stop` deletes.
 * Its runner, if any, uses the default build cache.
 */
export async function startServer({ hasRunner = false, persistentDirectory = "" } = {}): Promise<BenchServer> {
  const dataDirectory = persistentDirectory || mkdtempSync(join(tmpdir(), "patchbench-bench-"));
  mkdirSync(dataDirectory, { recursive: true });
  chmodSync(dataDirectory, 0o755);
  const clearedVariables = { PATCHBENCH_URL: undefined, PATCHBENCH_TOKEN: undefined, DATABASE_URL: undefined };
  const env = { ...process.env, ...clearedVariables, PATCHBENCH_DATA: dataDirectory };
  const child = spawn(
    process.execPath,
    [CLI_PATH, "serve", "--port", "0", "--json", ...(hasRunner ? [] : ["--no-worker"])],
    {
      env,
      stdio: ["ignore", "pipe", "inherit"],
    },
  );
  await once(createInterface(child.stdout), "line");
  const { url, token } = JSON.parse(readFileSync(join(dataDirectory, "server.json"), "utf8"));
  const runCli = async (...args: string[]): Promise<string> =>
    (await promisify(execFile)(process.execPath, [CLI_PATH, ...args], { env, maxBuffer: 2 ** 30 })).stdout;
  async function sendRequest(path: string, body: unknown, bearerToken: string): Promise<Response> {
    const headers = { authorization: `Bearer ${bearerToken}` };
    const response = await fetch(url + path, { method: body ? "POST" : "GET", headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`${path} returned HTTP ${response.status}: ${await response.text()}`);
    return response;
  }
  return {
    pid: child.pid ?? 0,
    url,
    runCli,
    runCliJson: async (...args) => JSON.parse(await runCli(...args, "--json")),
    fetchText: async (path) => (await sendRequest(path, undefined, token)).text(),
    callApi: async (path, body, bearerToken = token) => (await sendRequest(`/api/v1${path}`, body, bearerToken)).json(),
    writeFile(name, content) {
      mkdirSync(dirname(join(dataDirectory, name)), { recursive: true });
      writeFileSync(join(dataDirectory, name), content);
      return join(dataDirectory, name);
    },
    async stop() {
      child.kill();
      await once(child, "exit");
      if (!persistentDirectory) rmSync(dataDirectory, { recursive: true });
    },
  };
}

/** Imports the text `mbox` into `project`, and returns the IDs of its series. */
export async function importMbox(
  server: BenchServer,
  project: string,
  mbox: string,
  ...flags: string[]
): Promise<number[]> {
  const file = server.writeFile("mbox", mbox);
  const { series } = await server.runCliJson<{ series: { id: number }[] }>("import", project, file, ...flags);
  return series.map(({ id }) => id);
}

/** Imports and watches the one series in `mbox`, and waits for it to finish. */
export async function importAndWaitForSeries(server: BenchServer, project: string, mbox: string): Promise<SeriesView> {
  const [seriesId] = await importMbox(server, project, mbox, "--watch");
  return server.runCliJson<SeriesView>("wait", String(seriesId));
}
