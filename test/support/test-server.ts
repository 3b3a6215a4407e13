import { once } from "node:events";
import { chmodSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import pg from "pg";
import { runCliInProcess } from "./in-process-cli";

export const REPOSITORY_ROOT = join(import.meta.dirname, "../..");
const CLI_PATH = join(REPOSITORY_ROOT, "bin/patchbench");
const SUBPROCESS_COMMANDS = ["apply", "backup", "doctor", "restore"];
const DATABASE_POLL_TIMEOUT_MS = 90_000;
const DATABASE_POLL_INTERVAL_MS = 50;

export function createTempDirectory() {
  const directory = mkdtempSync(join(tmpdir(), "patchbench-test-"));
  chmodSync(directory, 0o755);
  return directory;
}

export async function removeTempDirectory(directory) {
  await execa("sh", ["-c", 'chmod -R u+rwX "$1"; rm -rf "$1"', "sh", directory]);
}

/** A real server with its own data and cache directories, controlled through the CLI and the API. */
export class TestServer {
  directory = createTempDirectory();
  log = "";
  #fileCount = 0;

  constructor(env = {}) {
    this.env = {
      DATABASE_URL: undefined,
      PATCHBENCH_URL: undefined,
      PATCHBENCH_TOKEN: undefined,
      PATCHBENCH_DATA: join(this.directory, "data"),
      PATCHBENCH_CACHE: join(this.directory, "cache"),
      NODE_COMPILE_CACHE: join(REPOSITORY_ROOT, "node_modules/.cache/node"),
      ...env,
    };
  }

  cliPath = CLI_PATH;

  spawnCommand(args, { env, ...options } = {}) {
    return execa(process.execPath, [this.cliPath, ...args.map(String)], {
      env: { ...this.env, ...env },
      reject: false,
      ...options,
    });
  }

  async start(...flags) {
    this.process = this.spawnCommand(["serve", "--port", "0", "--json", ...flags], { buffer: false });
    this.process.stderr.on("data", (text) => {
      this.log += text;
    });
    const exited = this.process.then(() => [null]);
    const [line] = await Promise.race([once(createInterface(this.process.stdout), "line"), exited]);
    if (line === null) throw new Error(`The server did not start: ${this.log}`);
    Object.assign(this, JSON.parse(line));
    this.token = JSON.parse(readFileSync(join(this.env.PATCHBENCH_DATA, "server.json"), "utf8")).token;
    return this;
  }

  stop(signal = "SIGTERM") {
    this.process?.kill(signal);
    return this.process;
  }

  async remove() {
    await this.stop();
    await removeTempDirectory(this.directory);
  }

  /** Runs a command that may fail. */
  tryCommand(...args) {
    return this.spawnCommand(args, { stdin: "ignore" });
  }

  /** Runs a command that must succeed, and returns its parsed JSON output. */
  async runCommand(...args) {
    const needsSubprocess = this.cliPath !== CLI_PATH || SUBPROCESS_COMMANDS.includes(args[0]);
    const { exitCode, stdout, stderr } = await (needsSubprocess
      ? this.tryCommand(...args, "--json")
      : runCliInProcess([...args.map(String), "--json"], this.env));
    if (exitCode !== 0) throw new Error(`patchbench ${args.join(" ")}: ${stderr}\n${this.log}`);
    return JSON.parse(stdout);
  }

  /** Calls the API as the admin by default, or anonymously with `token: null`. */
  async callApi(method, path, { token = this.token, body, headers } = {}) {
    const response = await fetch(`${this.url}/api/v1${path}`, {
      method,
      headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers },
      body: body && JSON.stringify(body),
    });
    const isJson = response.headers.get("content-type")?.includes("json");
    return { status: response.status, headers: response.headers, body: await response[isJson ? "json" : "text"]() };
  }

  /** Returns the series that contains the mail NAME@example.org, or undefined. */
  async fetchSeries(name) {
    const { status, body } = await this.callApi("GET", `/series/${encodeURIComponent(`${name}@example.org`)}`);
    return status === 200 ? body : undefined;
  }

  writeFile(content, name = `file-${++this.#fileCount}`) {
    mkdirSync(dirname(join(this.directory, name)), { recursive: true });
    writeFileSync(join(this.directory, name), content);
    return join(this.directory, name);
  }

  async connectToDatabase() {
    const privateClusterConfig = {
      host: join(this.env.PATCHBENCH_DATA, "postgres"),
      user: "patchbench",
      database: "postgres",
    };
    const client = new pg.Client(this.env.DATABASE_URL ?? privateClusterConfig);
    await client.connect();
    return client;
  }

  /** Runs SQL on the server's database, for example to backdate rows. */
  async queryDatabase(sql) {
    const client = await this.connectToDatabase();
    try {
      return (await client.query(sql)).rows;
    } finally {
      await client.end();
    }
  }

  waitForSeries(seriesId) {
    return this.runCommand("wait", seriesId, "--timeout", 220);
  }

  /**
   * Waits until the summaries reflect all changes so far. Lists, search, counts, project results, the inbox and feeds
   * read them, and wait at most 1 s for a refresh. Imports refresh them synchronously; `waitForSeries` does not.
   */
  waitForSummaries() {
    // A row is deleted in the transaction that stores its summary.
    return this.#waitUntilNoRows("stale summaries", `select "seriesId" from "SummaryInvalidation" where "isUrgent"`);
  }

  /**
   * Waits until no plan job is pending, and no commit scan of `projectName` is due or running. Either can outlast
   * `waitForSeries`. Runs are not awaited.
   */
  waitUntilIdle(projectName) {
    // One statement reads one snapshot, so it cannot miss the plan jobs that a scan enqueues before it ends.
    // A scan sets "dueAt" to its start time plus "pollSeconds", and sets "checkedAt" when it ends.
    const sql = `
      select 'plan job ' || data::text as task from pgboss.job
      where name = 'plan' and state in ('created', 'retry', 'active')
      union all
      select 'commit scan' from "Source" source join "Project" project on project.id = source."projectId"
      where project.name = $1 and source.kind = 'commits' and (
        "dueAt" <= now() or "checkedAt" is null or "checkedAt" < "dueAt" - "pollSeconds" * interval '1 second')`;
    return this.#waitUntilNoRows("background work", sql, [projectName]);
  }

  /** Does not use `vi.waitUntil`, since the Playwright tests also import this module. */
  async #waitUntilNoRows(description, sql, parameters = []) {
    const deadline = Date.now() + DATABASE_POLL_TIMEOUT_MS;
    const client = await this.connectToDatabase();
    try {
      for (;;) {
        const { rows } = await client.query(sql, parameters);
        if (rows.length === 0) return;
        if (Date.now() > deadline)
          throw new Error(
            `Timed out after ${DATABASE_POLL_TIMEOUT_MS} ms waiting for ${description}: ${JSON.stringify(rows)}\n${this.log}`,
          );
        await sleep(DATABASE_POLL_INTERVAL_MS);
      }
    } finally {
      await client.end();
    }
  }

  /** Lists the processes whose command line or environment contains this server's directory. */
  listProcesses() {
    return readdirSync("/proc").flatMap((pid) => {
      try {
        const [command, env] = ["cmdline", "environ"].map((name) => readFileSync(`/proc/${pid}/${name}`, "utf8"));
        return `${command}${env}`.includes(this.directory) ? [{ pid: Number(pid), command }] : [];
      } catch {
        return [];
      }
    });
  }
}
