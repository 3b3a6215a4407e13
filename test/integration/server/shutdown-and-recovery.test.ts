import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { startPostgresCluster } from "@/cli/serve/postgres-cluster";
import { diffPrismaSchemas } from "@/scripts/schema-diff";
import { ExternalDatabase, killProcessTree } from "../../support/external-processes";
import { createTestProject, createThreadMbox, PROJECT_RECIPE } from "../../support/project";
import { REPOSITORY_ROOT, TestServer } from "../../support/test-server";

const SERIES_MESSAGE_ID = "t-1@example.org";
const POLL_OPTIONS = { timeout: 60_000, interval: 100 };
let server;
afterEach(() => server.remove());

async function startSlowBuild(unstartedServer = new TestServer()) {
  server = await unstartedServer.start();
  const repo = await createTestProject(server, "p", { recipe: PROJECT_RECIPE.replace('run = "', 'run = "sleep 2; ') });
  await server.runCommand("import", "p", server.writeFile(createThreadMbox("t", [repo.createDiff({ cost: "1\n" })])));
  await server.runCommand("concern", "add", SERIES_MESSAGE_ID, "--title", "Kept");
  // Watch last, so that the build cannot finish before the poll starts.
  await server.runCommand("watch", SERIES_MESSAGE_ID);
  await expect
    .poll(() => server.listProcesses().some(({ command }) => command.includes("sleep 2")), POLL_OPTIONS)
    .toBe(true);
}

const readPostmasterPid = () =>
  Number.parseInt(readFileSync(join(server.directory, "data/postgres/cluster/postmaster.pid")), 10);

/** PostgreSQL refuses to start while a killed backend is still attached to the old shared memory. */
const retryStartAfterKill = (start) => vi.waitFor(start, POLL_OPTIONS);

async function expectSeriesRecovered() {
  expect(await server.waitForSeries(SERIES_MESSAGE_ID)).toMatchObject({
    versions: [{ tests: { state: "passed" } }],
    concerns: [{ title: "Kept" }],
  });
}

test("Ctrl-C in the middle of a build leaves no process, and a restart finishes the work", async () => {
  await startSlowBuild();
  const postmasterPid = readPostmasterPid();
  expect((await server.stop("SIGINT")).exitCode).toBe(0);
  expect(server.listProcesses()).toEqual([]);
  expect(existsSync(`/proc/${postmasterPid}`)).toBe(false);
  expect((await server.tryCommand("show", SERIES_MESSAGE_ID)).stderr).toMatch(/No server is running/);
  await server.start();
  await expectSeriesRecovered();
});

test("after SIGKILL, a restart replaces the orphaned database process and finishes the work", async () => {
  await startSlowBuild();
  const postmasterPid = readPostmasterPid();
  await server.stop("SIGKILL");
  await expect.poll(() => server.listProcesses().filter(({ pid }) => pid !== postmasterPid), POLL_OPTIONS).toEqual([]);
  await server.start();
  await expectSeriesRecovered();
  expect(readPostmasterPid()).not.toBe(postmasterPid);
});

test("DATABASE_URL is used in place of a private cluster, and the migrations match the schema", async () => {
  server = new TestServer();
  const cluster = await startPostgresCluster(join(server.directory, "outside"));
  try {
    server.env.DATABASE_URL = cluster.url;
    await server.start("--no-worker");
    expect(await server.runCommand("project", "add", "p")).toMatchObject({ name: "p", public: false });
    expect(existsSync(join(server.directory, "data/postgres"))).toBe(false);
    const schemas = ["migrations/schema.migrated", "schema.prisma"].map((name) =>
      readFileSync(join(REPOSITORY_ROOT, "prisma", name), "utf8"),
    );
    expect(await diffPrismaSchemas(cluster.url, ...schemas)).toBeNull();
    await server.stop();
  } finally {
    await cluster.stop();
  }
  await expect(server.start()).rejects.toThrow(/Cannot connect to the database/);
});

test("the server exits with an error when its private database is killed, and a restart finishes the work", async () => {
  await startSlowBuild();
  killProcessTree(readPostmasterPid());
  expect([(await server.process).exitCode, server.log]).toEqual([1, expect.stringContaining("The database stopped")]);
  await retryStartAfterKill(() => server.start());
  await expectSeriesRecovered();
});

test("the server survives a kill of an external database, and records each result once", async () => {
  server = new TestServer();
  const database = await ExternalDatabase.start(server);
  await startSlowBuild(server);
  await database.kill();
  await expect.poll(() => server.listProcesses().some(({ command }) => command.includes("sleep 2"))).toBe(false);
  await retryStartAfterKill(() => database.start());
  try {
    await expect.poll(async () => (await server.fetchSeries("t-1"))?.versions[0].tests.state).toBe("passed");
    expect((await server.runCommand("run", "list")).recent.map(({ state }) => state)).toEqual(Array(4).fill("done"));
  } finally {
    await server.stop();
    await database.stop();
  }
});
