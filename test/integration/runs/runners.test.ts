import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { afterEach, beforeEach, expect, test } from "vitest";
import { FakeRunner } from "../../support/fake-runner";
import { createFinishedSeries, createThreadMbox, createWatchedSeries, PROJECT_RECIPE } from "../../support/project";
import { REPOSITORY_ROOT, TestServer } from "../../support/test-server";

let server;
let runnerProcesses;
beforeEach(async () => {
  runnerProcesses = [];
  server = await new TestServer().start("--no-worker");
});
afterEach(async () => {
  for (const runner of runnerProcesses) runner.kill();
  await Promise.all(runnerProcesses);
  await server.remove();
});

/** `wrapper` is a command prefix. The process is wrapped in an object, since awaiting it waits for its exit. */
async function startRunner(name, { env, wrapper = [] } = {}) {
  const { token } = await server.runCommand("worker", "token", name);
  const [program, ...args] = [
    ...wrapper,
    process.execPath,
    join(REPOSITORY_ROOT, "bin/patchbench"),
    "worker",
    "run",
    "--server",
    server.url,
  ];
  runnerProcesses.push(
    execa(program, args, { env: { ...server.env, PATCHBENCH_TOKEN: token, ...env }, reject: false }),
  );
  return { process: runnerProcesses.at(-1) };
}

const createSingleVersionDiffs = (repo) => [repo.createDiff({ cost: "1\n" })];
const createBuildCommandOptions = (command) => ({ recipe: PROJECT_RECIPE.replace('run = "', `run = "${command}; `) });
const fetchRunnerStatus = () => server.runCommand("run", "list");
const hasSleepProcess = () => server.listProcesses().some(({ command }) => command.includes("sleep "));

test("the job of a killed runner is reassigned", async () => {
  const firstRunner = await startRunner("first");
  const { id } = await createWatchedSeries(server, "p", createSingleVersionDiffs, createBuildCommandOptions("sleep 2"));
  await expect.poll(hasSleepProcess).toBe(true);
  firstRunner.process.kill("SIGKILL");
  await firstRunner.process;
  // Usually empty, but the first build may finish before the signal on a loaded machine.
  const runIdsBeforeKill = (await fetchRunnerStatus()).recent.map((run) => run.id);
  await startRunner("second");
  expect((await server.waitForSeries(id)).versions[0].tests.state).toBe("passed");
  const { recent } = await fetchRunnerStatus();
  const runsAfterKill = recent.filter((run) => !runIdsBeforeKill.includes(run.id));
  expect(recent).toHaveLength(4);
  expect(new Set(runsAfterKill.map(({ runner }) => runner))).toEqual(new Set(["second"]));
});

test("a job is assigned to a runner that has its tools, and is an error if no runner has them", async () => {
  const capableRunner = await FakeRunner.register(server, "able");
  await capableRunner.requestLease(0);
  await startRunner("plain");
  const recipe = PROJECT_RECIPE.replace("bindir", 'needs = ["cc", "rare-tool", "Rare::Module", "File::Spec"]\nbindir');
  const { id } = await createWatchedSeries(server, "rare", createSingleVersionDiffs, { recipe });
  await expect.poll(async () => (await fetchRunnerStatus()).runners[1].lacks).toEqual(["rare-tool", "Rare::Module"]);
  expect((await createFinishedSeries(server, "common", createSingleVersionDiffs)).versions[0].tests.state).toBe(
    "passed",
  );
  expect(await capableRunner.completeSeriesJobs(id)).toHaveLength(4);

  await server.runCommand("worker", "revoke", "able");
  const { versions } = await createFinishedSeries(server, "none", createSingleVersionDiffs, { recipe });
  expect(versions[0].build).toMatchObject({
    state: "error",
    message: expect.stringContaining("plain lacks rare-tool"),
  });
});

test("a base that builds on one runner but not on another is an error, not a patch failure", async () => {
  const capableRunner = await FakeRunner.register(server, "able");
  const { id } = await createWatchedSeries(server, "p", createSingleVersionDiffs, createBuildCommandOptions("exit 1"));
  await capableRunner.completeLease(await capableRunner.acquireLease());
  await startRunner("unable");
  expect((await server.waitForSeries(id)).versions[0].build).toMatchObject({
    state: "error",
    message: expect.stringContaining("The base does not build on this runner"),
  });
});

test("cancelling a run terminates its processes", async () => {
  await startRunner("box");
  await createWatchedSeries(
    server,
    "p",
    createSingleVersionDiffs,
    createBuildCommandOptions("echo started; sleep 1000"),
  );
  await expect.poll(hasSleepProcess).toBe(true);
  const { id } = (await fetchRunnerStatus()).runners[0].runs[0];
  await expect.poll(async () => (await server.runCommand("run", "log", id)).log).toMatch(/^started$/m);
  const logFollower = server.tryCommand("run", "log", id, "--follow");
  await server.runCommand("run", "cancel", id);
  await expect.poll(hasSleepProcess).toBe(false);
  expect((await logFollower).stdout).toMatch(/started\n.*error\n.*cancelled this run/s);
});

test("a full disk is an error, not a patch failure", async () => {
  const cacheDirectory = server.env.PATCHBENCH_CACHE;
  mkdirSync(cacheDirectory);
  const mountCommand = ["sh", "-c", 'mount -t tmpfs -o size=150m none "$0" && exec "$@"', cacheDirectory];
  const restoreUserCommand = ["unshare", `--map-user=${process.getuid()}`, `--map-group=${process.getgid()}`];
  const wrapper =
    process.getuid() === 0
      ? ["unshare", "-m", ...mountCommand]
      : ["unshare", "-rm", ...mountCommand, ...restoreUserCommand];
  await startRunner("small", { wrapper });
  const options = createBuildCommandOptions("head -c $(cat cost)000 /dev/zero >large || { rm large; exit 1; }");
  const { versions } = await createFinishedSeries(
    server,
    "p",
    (repo) => [repo.createDiff({ cost: "200000\n" })],
    options,
  );
  expect(versions[0].build).toMatchObject({ state: "error", message: "The runner's disk is full." });
});

test("the cache keeps to its limit, and evicted entries are rebuilt", async () => {
  await startRunner("box", { env: { PATCHBENCH_CACHE_GIB: String(3.5 / 1024) } });
  const createDiffs = (repo) => [1, 2, 3, 4, 5, 6].map((cost) => repo.createDiff({ cost: `${cost}\n` }));
  const { versions, repo } = await createFinishedSeries(
    server,
    "p",
    createDiffs,
    createBuildCommandOptions("head -c 1000000 /dev/urandom >large"),
  );
  expect(versions.map(({ tests }) => tests.state)).toEqual(Array(6).fill("passed"));
  const countCachedBuilds = () =>
    readdirSync(join(server.env.PATCHBENCH_CACHE, "entries"), { recursive: true }).filter((path) =>
      path.endsWith("/large"),
    ).length;
  await expect.poll(countCachedBuilds).toBeLessThanOrEqual(3);
  await server.runCommand(
    "import",
    "p",
    server.writeFile(createThreadMbox("more", [repo.createDiff({ cost: "7\n" })])),
    "--watch",
  );
  expect((await server.waitForSeries("more-1@example.org")).versions[0].tests.state).toBe("passed");
});

test("a runner with another protocol version gets no job, and an error that names both versions", async () => {
  await createWatchedSeries(server, "protocol", (repo) => [repo.createDiff({ cost: "1\n" })]);
  const runner = await FakeRunner.register(server, "outdated");
  const { status, body } = await runner.post("/leases", { isBusy: false, waitSeconds: 0, machine: runner.machine });
  expect([status, body.error.message]).toEqual([409, expect.stringMatching(/version 1, and the server uses 2/)]);
  expect((await runner.acquireLease()).job.kind).toBe("build");
});
