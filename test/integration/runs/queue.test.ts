import { afterAll, beforeAll, expect, test } from "vitest";
import { FakeRunner, isBaseJob } from "../../support/fake-runner";
import { createCostDiffs, createThreadMbox, createWatchedSeries, PROJECT_RECIPE } from "../../support/project";
import { TestServer } from "../../support/test-server";

const server = new TestServer();
let fakeRunner;
beforeAll(async () => {
  fakeRunner = await FakeRunner.register(await server.start("--no-worker"), "fake");
});
afterAll(() => server.remove());

const fetchVersions = async (id) => (await server.callApi("GET", `/series/${id}`)).body.versions;

test("a failure is rerun on the version and the base before it is reported as new", async () => {
  const { id } = await createWatchedSeries(server, "flaky", createCostDiffs(1));
  await fakeRunner.completeSeriesJobs(id, (job) => ({
    real: isBaseJob(job) ? "passed" : "failed",
    lucky: isBaseJob(job) || job.recheck ? "passed" : "failed",
    anywhere: isBaseJob(job) && !job.recheck ? "passed" : "failed",
  }));
  expect((await fetchVersions(id))[0].tests).toMatchObject({
    newlyFailing: ["unit/real"],
    flaky: ["unit/lucky", "unit/anywhere"],
  });
  expect((await server.tryCommand("tests", id)).stdout).toContain("Newly failing: unit/real\nFlaky: unit/lucky\n");
});

test("tests that failed on the previous version run and report first", async () => {
  const recipe = `${PROJECT_RECIPE}\n[test.later]\nlike = "unit"\npicks_tests = true`;
  const { id, repo } = await createWatchedSeries(server, "first", createCostDiffs(1), { recipe });
  const getStatus = (job) => (job.suiteName === "later" && !isBaseJob(job) ? "failed" : "passed");
  await fakeRunner.completeSeriesJobs(id, (job) => ({ a: getStatus(job), b: getStatus(job), c: "passed" }));
  await server.runCommand("import", "first", server.writeFile(createThreadMbox("first", createCostDiffs(1, 2)(repo))));
  await fakeRunner.completeLease(await fakeRunner.acquireLease());
  const earlyLease = await fakeRunner.acquireLease();
  expect(earlyLease.job).toMatchObject({ suiteName: "later", tests: ["a", "b"] });
  await fakeRunner.completeLease(earlyLease, { a: "passed", b: "failed" });
  expect((await fetchVersions(id))[1].tests).toMatchObject({
    state: "pending",
    early: { fixed: ["later/a"], stillFailing: ["later/b"] },
  });
  expect((await fakeRunner.completeSeriesJobs(id)).map(({ suiteName }) => suiteName)).toEqual(["later", "unit"]);
});

test("per-patch builds run after whole versions, and runs of an identical tree are reused", async () => {
  const createPatchDiffs = (repo) => repo.createStackedDiffs({ cost: "1\n" }, { cost: "2\n" });
  const { id, repo } = await createWatchedSeries(server, "order", (repo) => [
    createPatchDiffs(repo),
    createPatchDiffs(repo),
  ]);
  expect((await fakeRunner.completeSeriesJobs(id)).map(({ kind }) => kind)).toEqual([
    "build",
    "build",
    "test",
    "test",
    "build",
  ]);
  await server.runCommand(
    "import",
    "order",
    server.writeFile(createThreadMbox("same", createCostDiffs(2)(repo))),
    "--watch",
  );
  expect(await fakeRunner.completeSeriesJobs("same-1@example.org")).toEqual([]);
  expect((await server.fetchSeries("same-1")).versions[0].tests.state).toBe("passed");
});

test("a newer version takes priority over a queued one", async () => {
  const { id, repo } = await createWatchedSeries(server, "newer", createCostDiffs(1));
  const fetchQueueLength = async () => (await server.runCommand("run", "list")).queueLength;
  await fakeRunner.completeLease(await fakeRunner.acquireLease());
  await expect.poll(fetchQueueLength).toBe(1);
  await server.runCommand("import", "newer", server.writeFile(createThreadMbox("newer", createCostDiffs(1, 2)(repo))));
  await expect.poll(fetchQueueLength).toBe(2);
  const [firstJob] = await fakeRunner.completeSeriesJobs(id);
  expect(firstJob.source.head.commit).toBe((await fetchVersions(id))[1].apply.commit);
});

test("a result is recorded once, and a stale lease or another runner's lease is rejected", async () => {
  const { id } = await createWatchedSeries(server, "stale", createCostDiffs(1));
  const [otherRunner, firstLease] = [await FakeRunner.register(server, "other"), await fakeRunner.acquireLease()];
  expect((await otherRunner.completeLease(firstLease)).status).toBe(409);
  await server.runCommand("run", "cancel", firstLease.runId);
  expect((await fakeRunner.post(`/leases/${firstLease.id}/heartbeat`, {})).status).toBe(409);
  expect((await server.waitForSeries(id)).versions[0].build).toMatchObject({
    state: "error",
    message: expect.stringContaining("cancelled"),
  });

  await server.runCommand("run", "again", firstLease.runId);
  const secondLease = await fakeRunner.acquireLease();
  expect([
    (await fakeRunner.completeLease(firstLease)).status,
    (await fakeRunner.completeLease(secondLease)).status,
  ]).toEqual([409, 200]);
  await fakeRunner.post(`/leases/${secondLease.id}/outcome`, { state: "error", error: "Said twice." });
  await fakeRunner.completeSeriesJobs(id);
  expect((await fetchVersions(id))[0].tests.state).toBe("passed");
});

test("a revoked token is rejected even in a pending request, and its job is reassigned", async () => {
  const { id } = await createWatchedSeries(server, "revoked", createCostDiffs(1));
  const revokedRunner = await FakeRunner.register(server, "leaver");
  const lease = await revokedRunner.acquireLease();
  const pendingRequest = revokedRunner.requestLease();
  await server.runCommand("worker", "revoke", "leaver");
  expect([(await pendingRequest).status, (await revokedRunner.completeLease(lease)).status]).toEqual([401, 401]);
  expect((await fakeRunner.completeSeriesJobs(id))[0]).toEqual(lease.job);
});

test("concurrent runners execute each job exactly once", async () => {
  const { id } = await createWatchedSeries(server, "many", createCostDiffs(1, 2, 3, 4, 5, 6, 7, 8));
  const jobs = (await Promise.all(Array.from({ length: 6 }, () => fakeRunner.completeSeriesJobs(id)))).flat();
  expect([jobs.length, new Set(jobs.map((job) => JSON.stringify(job))).size]).toEqual([18, 18]);
});
