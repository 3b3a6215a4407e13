import { afterAll, beforeAll, expect, test } from "vitest";
import { createCostBenchmark } from "../../support/benchmarks";
import { FakeRunner, isBaseJob } from "../../support/fake-runner";
import { createMail } from "../../support/mail-builders";
import {
  createCostDiffs,
  createTestProject,
  createThreadMbox,
  createWatchedSeries,
  PROJECT_FILES,
  PROJECT_RECIPE,
} from "../../support/project";
import { TestServer } from "../../support/test-server";
import { createSignedInUser } from "../../support/users";

const server = new TestServer();
let fakeRunner;
beforeAll(async () => {
  fakeRunner = await FakeRunner.register(await server.start("--no-worker"), "fake");
});
afterAll(() => server.remove());

const fetchSeriesById = async (id) => (await server.callApi("GET", `/series/${id}`)).body;
const formatBlockers = ({ turn }) => turn.obstacles.map(({ kind, text }) => `${kind}: ${text}`);

function importReviewedByMail(project, versionNumber) {
  const body = "Reviewed-by: Reviewer <reviewer@example.org>";
  const review = { id: `${project}-review`, replyTo: `${project}-${versionNumber}`, minute: 30, body };
  return server.runCommand("import", project, server.writeFile(createMail({ ...review, from: "reviewer" })));
}

function reportResult({ id }, result) {
  return fakeRunner.post(`/leases/${id}/outcome`, {
    state: "done",
    result: { unfinished: null, crash: null, ...result },
  });
}

const MODULES_PROJECT_OPTIONS = {
  files: {
    ...PROJECT_FILES,
    ...Object.fromEntries(["lib/a", "lib/b", "app/c", "app/d"].map((path) => [`${path}/code`, ""])),
  },
  recipe: `related = { "app/d" = ["cost"] }\n${PROJECT_RECIPE}\n[test.modules]\nlike = "unit"\ntouched = ["{app,lib}/*"]`,
};
const createModuleDiffs = (repo) => ["1\n", "2\n"].map((text) => repo.createDiff({ "lib/b/code": text, cost: text }));

test("the latest version runs every suite, the closest to its changes first, and is not ready until they finish", async () => {
  const { id } = await createWatchedSeries(server, "full", createModuleDiffs, MODULES_PROJECT_OPTIONS);
  await importReviewedByMail("full", 2);
  const turns = [];
  const jobs = await fakeRunner.completeSeriesJobs(id, async (job) => {
    if (job.suiteName === "c") turns.push((await fetchSeriesById(id)).turn);
  });
  const series = await fetchSeriesById(id);
  const listSuites = ({ apply }) =>
    jobs.filter((job) => job.kind === "test" && job.source.head.commit === apply.commit).map((job) => job.suiteName);
  expect(series.versions.map((version) => listSuites(version).slice(2))).toEqual([["d"], ["d", "a", "c"]]);
  expect(turns).toMatchObject([{ who: "reviewers", reason: "1 of 5 suites of v2 has not finished" }]);
  expect(series.turn).toMatchObject({ who: "committer", obstacles: [] });
  expect(series.versions.map(({ tests }) => tests)).toMatchObject([
    { state: "passed", passed: 3, complete: false, omittedSuiteCount: 2 },
    { state: "passed", passed: 5, complete: true, omittedSuiteCount: 0 },
  ]);
  expect((await server.tryCommand("show", id)).stdout).toMatch(/✓ 3 pass in 3 of 5 suites +✓ 5 pass\n/);
});

test("the quick level omits the other suites, and a failure in one is found once the level is full", async () => {
  const { id } = await createWatchedSeries(server, "quick", createModuleDiffs, {
    ...MODULES_PROJECT_OPTIONS,
    flags: ["--test-level", "quick"],
  });
  const getStatuses = (job) => ({ one: job.suiteName === "c" && !isBaseJob(job) ? "failed" : "passed" });
  await fakeRunner.completeSeriesJobs(id, getStatuses);
  expect((await fetchSeriesById(id)).versions[1].tests).toMatchObject({ state: "passed", complete: false });
  await server.runCommand("project", "set", "quick", "--test-level", "full");
  await fakeRunner.completeSeriesJobs(id, getStatuses);
  expect(formatBlockers(await fetchSeriesById(id))).toEqual(["regression: v2 has 1 new failure: c/one"]);
});

test("a version that changes only documentation is not built", async () => {
  const recipe = `documentation = ["doc/**"]\n${PROJECT_RECIPE}`;
  const { id } = await createWatchedSeries(server, "manual", (repo) => [repo.createDiff({ "doc/a.txt": "Text.\n" })], {
    recipe,
  });
  expect(await fakeRunner.completeSeriesJobs(id)).toEqual([]);
  expect((await fetchSeriesById(id)).versions[0]).toMatchObject({
    build: { state: "skipped", message: expect.stringContaining("only documentation") },
    tests: { state: "skipped", complete: false },
    blockers: [],
  });
});

test("a test that fails once on the base and twice on the version is rerun until the failure rates differ", async () => {
  const { id } = await createWatchedSeries(server, "rates", createCostDiffs(1));
  const jobs = await fakeRunner.completeSeriesJobs(id, (job) => ({
    firstOnBase: isBaseJob(job) && job.recheck ? "passed" : "failed",
    secondOnBase: isBaseJob(job) && (!job.recheck || job.attempt) ? "passed" : "failed",
    equallyOften: (isBaseJob(job) ? job.recheck && (job.attempt ?? 3) === 3 : !job.attempt) ? "failed" : "passed",
  }));
  expect(jobs.filter(({ kind }) => kind === "test")).toHaveLength(10);
  expect((await fetchSeriesById(id)).versions[0].tests).toMatchObject({
    state: "failed",
    newlyFailing: ["unit/firstOnBase", "unit/secondOnBase"],
    flaky: ["unit/equallyOften"],
  });
});

test.each([
  ["none", { tests: [] }, /ran no test/],
  ["skips", { tests: [{ name: "a", status: "skipped", detail: "no server" }] }, /ran no test: no server/],
  ["declared", { tests: [], skipReason: "no server" }, /No suite ran a test/],
  ["short", { tests: [{ name: "a", status: "passed" }], unfinished: "It timed out." }, /finishes neither here nor/],
])("a suite that executes nothing, or does not finish, is an error: %s", async (name, result, expectedBlocker) => {
  const { id } = await createWatchedSeries(server, name, createCostDiffs(1));
  while (!(await fetchSeriesById(id)).progress.finished) {
    const { lease } = (await fakeRunner.requestLease(0.2)).body;
    if (lease)
      await (lease.job.kind === "build"
        ? fakeRunner.completeLease(lease)
        : reportResult(lease, { kind: "test", ...result }));
  }
  const series = await fetchSeriesById(id);
  expect(series.versions[0].tests).toMatchObject({ state: "error", complete: false });
  expect(formatBlockers(series)).toEqual([expect.stringMatching(expectedBlocker)]);
});

test("a cancelled suite and a benchmark error appear as blockers in the turn, inbox, reply and search", async () => {
  const { id } = await createWatchedSeries(server, "errors", createCostDiffs(1));
  const reviewer = await createSignedInUser(server, "subscriber");
  await reviewer.callApi("POST", `/series/${id}/subscribers`);
  await importReviewedByMail("errors", 1);
  await server.runCommand("bench", "add", id, server.writeFile(createCostBenchmark()));
  while (!(await fetchSeriesById(id)).progress.finished) {
    const { lease } = (await fakeRunner.requestLease(0.2)).body;
    if (lease?.job.kind === "benchmark")
      await fakeRunner.post(`/leases/${lease.id}/outcome`, { state: "error", error: "No disk." });
    else if (lease?.job.kind === "test" && !isBaseJob(lease.job)) await server.runCommand("run", "cancel", lease.runId);
    else if (lease) await fakeRunner.completeLease(lease);
  }
  const series = await fetchSeriesById(id);
  const expectedBlockers = [
    expect.stringMatching(/^the tests of v1 ended in an error: .* cancelled this run$/),
    "the benchmark Cost on v1 ended in an error: No disk",
  ];
  expect(series.turn).toMatchObject({
    who: "reviewers",
    reason: expectedBlockers[0],
    obstacles: expectedBlockers.map((text) => ({ text })),
  });
  const fetchNotificationTexts = async () =>
    (await reviewer.callApi("GET", "/account/inbox")).body.items.map(({ text }) => text);
  await expect.poll(fetchNotificationTexts).toEqual(expect.arrayContaining(expectedBlockers));
  const reply = await reviewer.callApi("POST", `/series/${id}/reviews/preview`, { summary: "Notes.", tests: true });
  expect(reply.body.text).toMatch(/Blocker +the tests of v1 ended in an error/);
  expect(await server.runCommand("list", "errors", "--search", "is:ready")).toEqual([]);
});

test("an added test that is skipped is a blocker until a reviewer accepts it for that version", async () => {
  const { id, repo } = await createWatchedSeries(server, "skipped", createCostDiffs(1));
  const getStatuses = (job) => ({ old: "passed", ...(!isBaseJob(job) && { added: "skipped" }) });
  await importReviewedByMail("skipped", 1);
  await fakeRunner.completeSeriesJobs(id, getStatuses);
  const series = await fetchSeriesById(id);
  expect(series.versions[0].tests).toMatchObject({ addedButSkipped: ["unit/added"], passed: 1, skipped: 1 });
  expect(series.turn).toMatchObject({ who: "reviewers", reason: "v1 adds 1 test that did not run: unit/added" });
  expect((await server.tryCommand("tests", id)).stdout).toMatch(
    /unit +✓ passed +1 +0 +1 .*Skipped in unit: added: Wrong/s,
  );
  expect(await server.tryCommand("accept", id, "build")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("can be accepted are: skipped-tests."),
  });

  await server.runCommand("accept", id, "skipped-tests");
  expect((await fetchSeriesById(id)).turn).toMatchObject({ who: "committer", obstacles: [] });
  await server.runCommand("accept", id, "skipped-tests", "--undo");
  expect((await fetchSeriesById(id)).turn.who).toBe("reviewers");
  await server.runCommand("accept", id, "skipped-tests");
  await server.runCommand(
    "import",
    "skipped",
    server.writeFile(createThreadMbox("skipped", createCostDiffs(1, 2)(repo))),
  );
  await fakeRunner.completeSeriesJobs(id, getStatuses);
  expect(formatBlockers(await fetchSeriesById(id))).toEqual(["untested: v2 adds 1 test that did not run: unit/added"]);
});

test("an unwatched series is not ready in a project that has a recipe", async () => {
  const repo = await createTestProject(server, "unwatched");
  await server.runCommand(
    "import",
    "unwatched",
    server.writeFile(createThreadMbox("unwatched", createCostDiffs(1)(repo))),
  );
  await importReviewedByMail("unwatched", 1);
  expect((await server.fetchSeries("unwatched-1")).turn).toMatchObject({
    who: "reviewers",
    reason: "v1 has not been built: The series is not watched",
  });
});

test("a base result from parser version 1 is rerun before it is compared with a newer result", async () => {
  const { id, repo } = await createWatchedSeries(server, "parsers", createCostDiffs(1));
  await fakeRunner.completeSeriesJobs(id, () => ({ "old name": "passed" }));
  await server.runCommand(
    "import",
    "parsers",
    server.writeFile(createThreadMbox("parsers", createCostDiffs(1, 2)(repo))),
  );
  await fakeRunner.completeLease(await fakeRunner.acquireLease());
  const result = { kind: "test", tests: [{ name: "new name", status: "passed" }], parserVersion: 2 };
  await reportResult(await fakeRunner.acquireLease(), result);
  const baseLease = await fakeRunner.acquireLease();
  expect(isBaseJob(baseLease.job)).toBe(true);
  await reportResult(baseLease, result);
  const unchangedTests = { state: "passed", added: [], removed: [] };
  expect((await server.waitForSeries(id)).versions.map(({ tests }) => tests)).toMatchObject([
    unchangedTests,
    unchangedTests,
  ]);
});
