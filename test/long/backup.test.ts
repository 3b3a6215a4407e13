import { existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, afterEach, beforeAll, expect, test, vi } from "vitest";
import { isOnPath } from "@/cli/doctor/system-dependencies";
import { createCostBenchmark, runBenchmark } from "../support/benchmarks";
import { ExternalDatabase } from "../support/external-processes";
import { createMbox } from "../support/mail-builders";
import {
  createPlaceholderVersionMails,
  createTestProject,
  createThreadMbox,
  createVersionMails,
} from "../support/project";
import { TestServer } from "../support/test-server";
import { createSignedInUser } from "../support/users";

const server = new TestServer();
const backupPath = join(server.directory, "backup");
const PASSWORD = "a long password";
let [repo, comparisonSeries, token, expectedSnapshot, restoredServer] = [];

const fetchApiSnapshot = async (testServer) => {
  const fetchBody = async (path) =>
    JSON.parse(JSON.stringify((await testServer.callApi("GET", path)).body).replaceAll(testServer.url, ""));
  return Promise.all(
    [
      "/series/1",
      "/series/1/mails",
      "/series/1/results",
      `/series/${comparisonSeries.id}`,
      `/series/${comparisonSeries.id}/versions/1/changes`,
      "/people",
      "/series?project=p&search=snapshot",
    ].map(fetchBody),
  ).then((bodies) => bodies.map(({ feed, ...body }) => body));
};

beforeAll(async () => {
  await server.start();
  repo = await createTestProject(server, "p");
  await server.runCommand(
    "import",
    "p",
    server.writeFile(createThreadMbox("t", [repo.createDiff({ cost: "50\n" })])),
    "--watch",
  );
  await server.runCommand("concern", "add", 1, "--title", "Snapshot", "--path", "cost", "--line", 1);
  await runBenchmark(server, 1, createCostBenchmark());
  repo.commit({ NEWS: "Soon taken back\n" });
  repo.runGit("switch", "--quiet", "--create", "topic");
  repo.commit({ cost: "only here\n" });
  comparisonSeries = await server.runCommand("compare", "p", "main", "topic");
  await server.waitForSeries(comparisonSeries.id);
  repo.runGit("switch", "--quiet", "main");
  repo.runGit("reset", "--quiet", "--hard", "HEAD^");
  repo.runGit("branch", "--delete", "--force", "topic");
  repo.runGit("reflog", "expire", "--expire=now", "--all");
  repo.runGit("gc", "--quiet", "--prune=now");
  const reviewer = await createSignedInUser(server, "reviewer");
  await reviewer.callApi("POST", "/account/password", { password: PASSWORD });
  token = (await reviewer.callApi("POST", "/account/tokens", { name: "laptop" })).body.token;
  expectedSnapshot = await fetchApiSnapshot(server);

  await server.runCommand("project", "add", "busy");
  const pendingImport = server.runCommand(
    "import",
    "busy",
    server.writeFile(
      createMbox(Array.from({ length: 600 }, (_, index) => createPlaceholderVersionMails(`b${index}`, 2)).flat()),
    ),
  );
  await vi.waitUntil(
    async () => (await server.queryDatabase(`select count(*)::int from "Mail"`))[0].count > 10,
    60_000,
  );
  await server.runCommand("backup", backupPath);
  await pendingImport;
});
afterEach(() => restoredServer?.remove());
afterAll(() => server.remove());

async function restoreAndVerify() {
  await restoredServer.runCommand("restore", backupPath);
  await restoredServer.start();
  const fetchChanges = async () =>
    (await restoredServer.callApi("GET", `/series/${comparisonSeries.id}/versions/1/changes`)).body;
  await expect.poll(fetchChanges).toEqual(expectedSnapshot[4]);
  expect(await fetchApiSnapshot(restoredServer)).toEqual(expectedSnapshot);
}

test("a backup taken during an import restores all data, including commits that exist nowhere else", async () => {
  expect(statSync(backupPath).mode & 0o077).toBe(0);
  restoredServer = new TestServer();
  await restoreAndVerify();
  const fetchAccountStatus = async (apiToken) =>
    (await restoredServer.callApi("GET", "/account", { token: apiToken })).status;
  expect([await fetchAccountStatus(token), await fetchAccountStatus(server.token)]).toEqual([200, 401]);
  const headers = { "content-type": "application/json", origin: restoredServer.url };
  const body = JSON.stringify({ email: "reviewer@example.org", password: PASSWORD });
  expect((await fetch(`${restoredServer.url}/api/auth/sign-in/email`, { method: "POST", headers, body })).status).toBe(
    200,
  );
  const benchmarkedSeries = await runBenchmark(
    restoredServer,
    comparisonSeries.id,
    createCostBenchmark().replace("cat cost", "wc -c <cost"),
  );
  expect(benchmarkedSeries.versions[0].benchmarks).toMatchObject([{ base: 4, value: 10 }]);
  const [{ count }] = await restoredServer.queryDatabase(`select count(distinct "seriesId")::int from "Version"`);
  await expect.poll(async () => (await restoredServer.runCommand("list", "busy")).length).toBe(count - 2);
});

test("a backup restores into an external database only if that is empty", async () => {
  restoredServer = new TestServer();
  const database = await ExternalDatabase.start(restoredServer);
  try {
    await restoreAndVerify();
    const secondRestore = await restoredServer.spawnCommand(["restore", backupPath], {
      env: { PATCHBENCH_DATA: join(restoredServer.directory, "other") },
    });
    expect([secondRestore.exitCode, secondRestore.stderr]).toEqual([
      2,
      expect.stringContaining("already contains tables"),
    ]);
  } finally {
    await restoredServer.stop();
    await database.stop();
  }
});

test("backup and restore do not overwrite existing data", async () => {
  expect(await server.tryCommand("restore", backupPath)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("already contains data"),
  });
  const existingFile = server.writeFile("My notes.");
  expect((await server.tryCommand("backup", existingFile)).exitCode).toBe(2);
  expect(readFileSync(existingFile, "utf8")).toBe("My notes.");
  expect(await fetchApiSnapshot(server)).toEqual(expectedSnapshot);
});

test.each([
  ["truncated in the middle", (bytes) => bytes.subarray(0, bytes.length >> 1), /is truncated/],
  ["without its last byte", (bytes) => bytes.subarray(0, -1), /is truncated/],
  ["with a changed byte", (bytes) => bytes.with(5000, bytes[5000] ^ 1), /is damaged/],
  ["that is empty", () => "", /is not a backup/],
  [
    "from a newer release",
    (bytes) => Buffer.from(bytes.toString("latin1").replace(/backup of \w+,/, "backup of 9999_later,"), "latin1"),
    /newer Patchbench/,
  ],
])("a backup %s is rejected, and nothing is restored", async (_, corruptBackup, expectedError) => {
  restoredServer = new TestServer();
  expect(
    await restoredServer.tryCommand("restore", restoredServer.writeFile(corruptBackup(readFileSync(backupPath)))),
  ).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(expectedError),
  });
  expect(existsSync(restoredServer.env.PATCHBENCH_DATA)).toBe(false);
});

test("an older release rejects a newer database, and a data directory that has lost its database does not get an empty one", async () => {
  restoredServer = await new TestServer().start("--no-worker");
  await restoredServer.queryDatabase(
    `insert into _prisma_migrations (id, checksum, migration_name) values ('x', 'x', '9999_later')`,
  );
  await restoredServer.stop();
  await expect(restoredServer.start()).rejects.toThrow(/9999_later, from a newer Patchbench/);
  const clusterDirectory = join(restoredServer.env.PATCHBENCH_DATA, "postgres/cluster");
  restoredServer.writeFile("99\n", "data/postgres/cluster/PG_VERSION");
  await expect(restoredServer.start()).rejects.toThrow(/Only PostgreSQL 99 opens .* `patchbench backup`/);
  rmSync(clusterDirectory, { recursive: true });
  await expect(restoredServer.start()).rejects.toThrow(/has been used, and contains no database/);
  expect(existsSync(clusterDirectory)).toBe(false);
  const database = await ExternalDatabase.start(restoredServer);
  await expect(restoredServer.start().finally(() => database.stop())).rejects.toThrow(
    /the database at DATABASE_URL is empty/,
  );
});

test.runIf(isOnPath("micromamba"))(
  "a backup and a restore move the data to a newer PostgreSQL",
  { timeout: 900_000 },
  async () => {
    restoredServer = new TestServer();
    const prefix = join(restoredServer.directory, "newer");
    await execa("micromamba", [
      "create",
      "--yes",
      "--quiet",
      "--prefix",
      prefix,
      "--override-channels",
      "-c",
      "conda-forge",
      "postgresql=18",
    ]);
    restoredServer.env.PATCHBENCH_POSTGRES = join(prefix, "bin");
    await restoreAndVerify();
    expect((await restoredServer.queryDatabase("show server_version"))[0].server_version).toMatch(/^18\./);
    expect((await restoredServer.runCommand("backup", join(restoredServer.directory, "next"))).bytes).toBeGreaterThan(
      10_000,
    );
  },
);

test("pruning removes old logs, and nothing else", async () => {
  const TABLES = ["Blob", "Mail", "Patch", "Concern", "ConcernEvent", "Bundle", "User", "Token"];
  const queryStoredRows = () =>
    Promise.all(
      [...TABLES.map((name) => `select count(*) from "${name}"`), `select result from "Run" order by id`].map((query) =>
        server.queryDatabase(query),
      ),
    );
  const [oldRun, recentRun] = await server.queryDatabase(`select distinct "runId" as id from "LogChunk" order by 1`);
  await server.queryDatabase(`update "Run" set "finishedAt" = now() - interval '181 days' where id = ${oldRun.id}`);
  const fetchRunLog = async ({ id }) => (await server.callApi("GET", `/runs/${id}`)).body.log;
  const [rows, log] = [await queryStoredRows(), await fetchRunLog(recentRun)];
  await server.stop();
  await server.start();
  await expect.poll(() => fetchRunLog(oldRun)).toBe("The log was removed after 180 days.\n");
  expect([await queryStoredRows(), await fetchRunLog(recentRun)]).toEqual([rows, log]);
});

test("queued runs resume after a restore, even if an early version's base is no longer in the repository", async () => {
  const originalServer = await new TestServer().start("--no-worker");
  restoredServer = new TestServer();
  try {
    const repository = await createTestProject(originalServer, "p");
    const firstCommit = repository.runGit("rev-parse", "HEAD").trim();
    const lostBaseTrailer = `base-commit: ${repository.commit({ lost: "1\n" })}`;
    const mails = createVersionMails("q", [
      repository.createDiff({ cost: "1\n" }),
      repository.createDiff({ cost: "2\n" }),
    ]);
    await originalServer.runCommand(
      "import",
      "p",
      originalServer.writeFile(
        createMbox([
          mails[0].replace("Text.", lostBaseTrailer),
          mails[1].replace("Text.", `base-commit: ${firstCommit}`),
        ]),
      ),
      "--watch",
    );
    await expect.poll(async () => (await originalServer.runCommand("run", "list")).queueLength).toBeGreaterThan(1);
    const { file } = await originalServer.runCommand("backup", join(originalServer.directory, "backup"));
    for (const args of [
      ["reset", "--hard", firstCommit],
      ["reflog", "expire", "--expire=now", "--all"],
      ["gc", "--prune=now"],
    ])
      repository.runGit(...args);
    await restoredServer.runCommand("restore", file);
    await restoredServer.start();
    expect((await restoredServer.waitForSeries(1)).versions.map(({ build }) => build.state)).toEqual([
      "error",
      "passed",
    ]);
  } finally {
    await originalServer.remove();
  }
});
