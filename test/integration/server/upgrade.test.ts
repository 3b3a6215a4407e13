import { readdirSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { FakeRunner } from "../../support/fake-runner";
import { createWatchedSeries, PROJECT_RECIPE } from "../../support/project";
import { REPOSITORY_ROOT, TestServer } from "../../support/test-server";

const server = new TestServer();
afterAll(() => server.remove());

const createBenchmarkRun = (run, metrics, plan = null) => [
  { kind: "benchmark", benchmark: { run, metrics, params: {} } },
  { kind: "benchmark", observations: [{ plan }] },
];
const createProbeRun = (output) => [{ kind: "probe" }, { kind: "probe", output }];

test("the upgrade invalidates false passes and wrong buffer counts, keeps other results, and makes self-registered users guests", async () => {
  const fakeRunner = await FakeRunner.register(await server.start("--no-worker"), "fake");
  const recipe = `${PROJECT_RECIPE}\n[test.empty]\nlike = "unit"`;
  const { id } = await createWatchedSeries(server, "upgrade", (repo) => [repo.createDiff({ cost: "1\n" })], { recipe });
  await fakeRunner.completeSeriesJobs(id, ({ suiteName }) => ({ a: suiteName === "empty" ? "skipped" : "passed" }));
  const otherRuns = {
    "kept time": createBenchmarkRun("insert into t values (1)", ["time"]),
    "kept query": createBenchmarkRun("select 1 from t;\nselect 2 from t;\n", ["buffers"]),
    "kept probe": createProbeRun("1\n"),
    "deleted utility": createBenchmarkRun("vacuum t", ["buffers"]),
    "deleted trigger": createBenchmarkRun("insert into t values (1)", ["buffers"]),
    "deleted temporary": createBenchmarkRun("select 1 from t", ["buffers"], "Seq Scan\n  Buffers: local hit=4"),
    "deleted crash": createProbeRun("1\n[server] was terminated by signal 11\n"),
  };
  for (const [key, [job, result]] of Object.entries(otherRuns)) {
    await server.queryDatabase(`insert into "Run" ("projectId", key, job, result, priority, state, "queueJobId")
      values (1, '${key}', '${JSON.stringify(job)}', '${JSON.stringify(result)}', 0, 'done', '${key}')`);
  }
  await server.queryDatabase(`
    insert into "User" (id, name, email, role, "emailVerified", "updatedAt") values
      ('stranger', 'Stranger', 'stranger@example.org', 'reader', false, now()),
      ('invited', 'Invited', 'invited@example.org', 'reader', true, now());
    insert into "Account" (id, "userId", "accountId", "providerId", "updatedAt")
      select id, id, id, 'credential', now() from "User" where role = 'reader'`);
  await server.queryDatabase("delete from _prisma_migrations where migration_name = '0004_invalidate_results'");
  await server.stop();
  await server.start("--no-worker");

  expect((await fakeRunner.completeSeriesJobs(id)).map(({ suiteName }) => suiteName)).toEqual(["empty", "empty"]);
  const remainingRuns = await server.queryDatabase(`select key from "Run" where key like '% %' order by id`);
  expect(remainingRuns.map(({ key }) => key)).toEqual(["kept time", "kept query", "kept probe"]);
  expect(await server.queryDatabase(`select id, role from "User" where role <> 'admin' order by id`)).toEqual([
    { id: "invited", role: "reader" },
    { id: "stranger", role: "guest" },
  ]);
});

test.each(readdirSync(join(REPOSITORY_ROOT, "test/formats")))(
  "the backup %s from an earlier release restores completely",
  async (name) => {
    const restoredServer = new TestServer();
    onTestFinished(() => restoredServer.remove());
    await restoredServer.runCommand("restore", join(REPOSITORY_ROOT, "test/formats", name));
    await restoredServer.start("--no-worker");
    const series = await restoredServer.runCommand("show", "wordfreq-1@example.org");
    expect(series).toMatchObject({ labels: ["kept"], concerns: [{ state: "verified" }], progress: { finished: true } });
    expect(series.versions.map(({ tests }) => tests.state)).toEqual(["failed", "skipped", "passed", "passed"]);
    expect(series.versions[3].benchmarks.at(-1).verdict).toBe("better");
    expect((await restoredServer.runCommand("user", "list")).map(({ email }) => email)).toContain(
      "reviewer@example.org",
    );
    expect((await restoredServer.runCommand("search", "label:kept", "words"))[0].match.parts.length).toBeGreaterThan(1);
    await expect
      .poll(() => restoredServer.runCommand("search", series.title.split(" ").slice(0, 3).join(" ")))
      .toHaveLength(1);
    await expect
      .poll(async () => (await restoredServer.callApi("GET", "/series/1/versions/4/changes")).body.files?.length)
      .toBeGreaterThan(0);
    expect((await restoredServer.callApi("GET", "/series/1/mails")).body.items).toHaveLength(series.messageIds.length);
  },
);
