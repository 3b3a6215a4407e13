import { rmSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { createCostBenchmark, runBenchmark, summarizeBenchmarkResults } from "../../support/benchmarks";
import { FakeRunner } from "../../support/fake-runner";
import { createMail } from "../../support/mail-builders";
import {
  createFinishedSeries,
  createTestProject,
  createThreadMbox,
  createWatchedSeries,
  PROJECT_FILES,
} from "../../support/project";
import { TestServer } from "../../support/test-server";

const server = new TestServer();
beforeAll(() => server.start());
afterAll(() => server.remove());

const COPY_COST_RECIPE = '[build.default]\nrun = "cp cost built"';
const createCostChange = (cost) => ({ cost: `${cost}\n` });

describe("three versions, the last in two patches", () => {
  let series;
  beforeAll(async () => {
    const createDiffs = (repo) => [
      repo.createDiff(createCostChange(25)),
      repo.createDiff(createCostChange(50)),
      repo.createStackedDiffs(createCostChange(80), createCostChange(20)),
    ];
    const { id } = await createWatchedSeries(server, "three", createDiffs, { recipe: COPY_COST_RECIPE });
    series = await runBenchmark(server, id, createCostBenchmark("", "=Cost"));
  });

  test("a version that loses an earlier gain is flagged, and one that restores it is not", () => {
    expect(series.versions.map(({ benchmarks: [result] }) => [result.value, result.losesGainOf])).toEqual([
      [25, null],
      [50, 1],
      [20, null],
    ]);
  });

  test("a new benchmark does not replace an existing one with the same name", async () => {
    const body = { source: createCostBenchmark("repeat = 2", "=Cost"), replaces: null };
    expect((await server.callApi("POST", `/series/${series.id}/benchmarks`, { body })).status).toBe(409);
    expect((await server.runCommand("bench", "list", series.id))[0].source).not.toContain("repeat");
  });

  test("an edit based on an outdated source is rejected", async () => {
    const body = { source: createCostBenchmark("repeat = 2", "=Cost"), replaces: "=Cost", edited: "an older text" };
    expect((await server.callApi("POST", `/series/${series.id}/benchmarks`, { body })).status).toBe(409);
    expect((await server.runCommand("bench", "list", series.id))[0].source).not.toContain("repeat");
  });

  test("studies compare any two versions, and each prefix with the base and the previous prefix", async () => {
    await server.runCommand("study", "versions", series.id, "--against", 1);
    await server.runCommand("study", "prefixes", series.id);
    expect((await server.runCommand("study", "prefixes", series.id)).id).toBe(2);
    const { studies } = await server.waitForSeries(series.id);
    expect(studies.map(({ title, columns }) => [title, ...columns.flatMap(summarizeBenchmarkResults)])).toEqual([
      ["v3 against v1", [25, 20, "better"]],
      ["v3 patch by patch", [100, 80, "better"], [100, 20, "better"]],
    ]);
    expect(studies[1].columns[1].benchmarks[0].sincePrevious).toMatchObject({ base: 80, value: 20 });
  });

  test("`show` prints the exported table, and the CSV includes every sample and escapes formulas", async () => {
    const runAndGetStdout = async (...args) => (await server.tryCommand(...args)).stdout;
    const table = await runAndGetStdout("bench", "export", series.id);
    expect(table).toMatch(/v2 +100 +50 +2.00x +- +2 +better\n +loses an earlier gain/);
    expect(await runAndGetStdout("show", series.id)).toContain(table);
    const rows = parse(await runAndGetStdout("bench", "export", series.id, "=Cost", "--format", "csv"), {
      columns: true,
    });
    expect(rows.filter(({ of }) => of === "v2")).toMatchObject([
      { benchmark: "'=Cost", round: "1", before: "100", after: "50" },
      { round: "2" },
    ]);
    const [firstResult] = await server.runCommand("bench", "export", series.id);
    expect(firstResult).toMatchObject({
      baseCommit: series.versions[0].apply.base,
      evidence: { samples: { length: 2 } },
    });
    expect(firstResult.machine.fileSystem).not.toBe("unknown");
  });

  test("numbers in a mail are suggested as claims, and a claim's passage must occur in the mail", async () => {
    const body = "> Time: 9.000 ms\n\nWith v2:\nTime: 1278,100 ms (00:01,278)\n\nIt feels\nmuch faster.";
    const files = [{ name: "runs.csv", type: "text/csv", content: "build;ms\nbase;12,5\nv2;6,25\n" }];
    await server.runCommand(
      "import",
      "three",
      server.writeFile(createMail({ id: "posted", replyTo: "three-3", minute: 9, body, files })),
    );
    expect((await server.runCommand("claim", "list", series.id)).offers).toMatchObject([
      { figures: [{ value: 1278.1, unit: "ms" }] },
      { tables: [{ columns: [{ numbers: null }, { numbers: [12.5, 6.25] }] }] },
    ]);
    const claimArgs = ["claim", "add", series.id, "posted@example.org", "--version", 2];
    await server.runCommand(...claimArgs, "--attachment", 1);
    await server.runCommand(...claimArgs, "--passage", "It feels much faster.", "--beside", "=Cost, value");
    expect(await server.tryCommand(...claimArgs, "--passage", "It is slower.")).toMatchObject({ exitCode: 2 });
    expect(await server.runCommand("claim", "list", series.id)).toMatchObject({
      claims: [{ attachment: { filename: "runs.csv" } }, { version: 2, measure: "=Cost, value" }],
      offers: { length: 1 },
    });
    await server.callApi("DELETE", "/projects/three/mail/posted@example.org");
    expect(await server.runCommand("claim", "list", series.id)).toEqual({ claims: [], offers: [] });
  });
});

test("a variant's patch or environment adds an arm, and also applies to the base where possible", async () => {
  const { id } = await createWatchedSeries(server, "variants", (repo) => [repo.createDiff(createCostChange(25))], {
    recipe: COPY_COST_RECIPE,
  });
  const source = `
name = "Built"
kind = "command"
setup = "echo $(($(cat built) * \${FACTOR:-1})) >data"
run = "cat data"
metrics = ["value"]
params = { size = [5] }
variants.doubled.env = { FACTOR = 2 }
variants.stale.patch = "--- a/cost\\n+++ b/cost\\n@@ -1 +1 @@\\n-7\\n+8"
variants.tuned.patch = "--- a/cost\\n+++ b/cost\\n@@ -1 +1 @@\\n-25\\n+{{size}}"`;
  expect((await runBenchmark(server, id, source)).versions[0].benchmarks).toMatchObject([
    { variant: null, base: 100, value: 25 },
    { variant: "doubled", base: 200, value: 50, againstVariant: "doubled" },
    { variant: "stale", verdict: "error", message: expect.stringContaining("patch does not apply") },
    { variant: "tuned", base: 100, value: 5, againstVariant: null },
  ]);
});

test("a cell that fails or times out is an error, and other results are still reported", async () => {
  const { id } = await createWatchedSeries(server, "errors", (repo) => [repo.createDiff(createCostChange(25))], {
    recipe: COPY_COST_RECIPE,
  });
  await runBenchmark(server, id, createCostBenchmark('before = "{{step}}"\nparams.step = ["true", "ls nowhere"]'));
  // A separate benchmark, since the short timeout could also expire for the cells above on a loaded machine.
  const hangingSource = createCostBenchmark('timeout = 2\nbefore = "sleep 60"', "Hang");
  expect((await runBenchmark(server, id, hangingSource)).versions[0].benchmarks).toMatchObject([
    { verdict: "better" },
    { verdict: "error", message: expect.stringContaining("nowhere") },
    { verdict: "error", message: expect.stringContaining("ran for over 2 s") },
  ]);
});

test("a command's peak memory is measured", async () => {
  const { id } = await createWatchedSeries(server, "memory", (repo) => [repo.createDiff(createCostChange(25))], {
    recipe: COPY_COST_RECIPE,
  });
  const run = "dd if=/dev/zero of=/dev/null count=1 bs=$(cat cost)M";
  const source = `name = "Memory"\nkind = "command"\nrun = "${run}"\nmetrics = ["peak-memory"]`;
  const [{ base, value, unit, verdict }] = (await runBenchmark(server, id, source)).versions[0].benchmarks;
  expect([Math.round((base - value) / 1024), unit, verdict]).toEqual([75, "KiB", "better"]);
});

test("a version on a newer base is compared with its rebased predecessor, and a trial with its prerequisite", async () => {
  const files = { ...PROJECT_FILES, extra: "0\n" };
  const { id, repo } = await createWatchedSeries(server, "moved", (repo) => [repo.createDiff(createCostChange(25))], {
    recipe: COPY_COST_RECIPE,
    files,
  });
  await runBenchmark(server, id, createCostBenchmark().replace("cat cost", "expr $(cat cost) + $(cat extra)"));
  const firstDiff = repo.createDiff(createCostChange(25));
  const base = repo.commit({ extra: "1000\n" });
  await server.runCommand(
    "import",
    "moved",
    server.writeFile(
      createThreadMbox("moved", [firstDiff, `${repo.createDiff(createCostChange(50))}\nbase-commit: ${base}\n`]),
    ),
  );
  await server.waitForSeries(id);
  const { series } = await server.runCommand(
    "import",
    "moved",
    server.writeFile(createThreadMbox("under", [repo.createDiff({ extra: "7\n" })])),
  );
  await server.runCommand("trial", "add", id, "--on", series[0].id);
  const { versions, trials } = await server.waitForSeries(id);
  expect(versions.flatMap(summarizeBenchmarkResults)).toEqual([
    [100, 25, "better"],
    [1100, 1050, "better"],
  ]);
  expect(versions[1].benchmarks[0].sincePrevious).toMatchObject({ base: 1025, value: 1050, verdict: "worse" });
  expect(trials.flatMap(summarizeBenchmarkResults)).toEqual([[107, 57, "better"]]);
});

test("a standing benchmark runs on the series that touch its paths, until it is removed", async () => {
  const { id } = await createFinishedSeries(server, "standing", (repo) => [repo.createDiff({ "src/a/b.c": "b\n" })], {
    recipe: COPY_COST_RECIPE,
  });
  const runStandingCommand = (...args) => server.runCommand("bench", "standing", ...args);
  await runStandingCommand("add", "standing", server.writeFile(createCostBenchmark('paths = ["src/a"]', "Touched")));
  await runStandingCommand(
    "add",
    "standing",
    server.writeFile(createCostBenchmark('paths = ["src/b/**"]', "Untouched")),
  );
  expect((await server.waitForSeries(id)).versions[0].benchmarks).toMatchObject([{ name: "Touched", verdict: "same" }]);
  await runStandingCommand("remove", "standing", "Touched");
  expect((await server.waitForSeries(id)).measures).toEqual([]);
});

test("the standard benchmarks are disabled until they are added", async () => {
  await createTestProject(server, "standard");
  expect(await server.runCommand("bench", "standing", "list", "standard")).toEqual([]);
  expect(await server.runCommand("bench", "standing", "add", "standard", "--standard")).toHaveLength(3);
});

test("a benchmark that names a runner waits for that runner", async () => {
  const { id } = await createFinishedSeries(server, "named", (repo) => [repo.createDiff(createCostChange(25))], {
    recipe: COPY_COST_RECIPE,
  });
  const file = server.writeFile(createCostBenchmark('runner = "big-box"'));
  expect((await server.tryCommand("bench", "add", id, file)).stderr).toContain("line 5, no runner is named big-box");
  const fakeRunner = await FakeRunner.register(server, "big-box");
  await server.runCommand("bench", "add", id, file);
  expect((await server.tryCommand("wait", id, "--timeout", 2)).exitCode).toBe(1);
  expect((await fakeRunner.acquireLease()).job.benchmark.runner).toBe("big-box");
  await server.runCommand("worker", "revoke", "big-box");
  expect((await server.waitForSeries(id)).versions[0].benchmarks[0].message).toContain("Only the runner big-box");
});

test("git refs are compared without mail, and survive deletion of their branches and the mirror", async () => {
  const repo = await createTestProject(server, "refs", { recipe: COPY_COST_RECIPE });
  repo.runGit("checkout", "--quiet", "-b", "faster");
  repo.commit(createCostChange(50), "Halve the cost");
  const head = repo.commit(createCostChange(25), "Halve it again");
  repo.runGit("checkout", "--quiet", "--orphan", "rewrite");
  repo.commit({
    ...createCostChange(200),
    ...Object.fromEntries(Array.from({ length: 1001 }, (_, index) => [`many/${index}`, `${index}\n`])),
  });
  repo.runGit("tag", "-a", "-m", "Release", "Release_2");
  repo.runGit("checkout", "--quiet", "main");

  const compareArgs = ["compare", "refs", "main", "faster", "Release_2"];
  const { id, versions } = await server.runCommand(...compareArgs);
  expect(versions.map(({ label, patches }) => [label, ...patches.map(({ subject }) => subject)])).toEqual([
    ["faster", "Halve the cost", "Halve it again"],
    ["Release_2"],
  ]);
  expect((await server.runCommand(...compareArgs)).id).toBe(id);
  const otherComparison = await server.runCommand("compare", "refs", "main", "faster~1");
  expect(otherComparison.id).not.toBe(id);
  expect((await server.tryCommand("compare", "refs", "main", "nowhere")).stderr).toContain("nowhere is not a branch");
  await server.runCommand("derive", "refs");
  expect((await server.waitForSeries(id)).versions[0].apply.commit).toBe(head);

  // No run, plan job or commit scan may use the repositories while they are deleted.
  await server.waitForSeries(otherComparison.id);
  await server.waitUntilIdle("refs");
  const [{ id: projectId }] = await server.queryDatabase(`select id from "Project" where name = 'refs'`);
  repo.runGit("branch", "-D", "faster", "rewrite");
  repo.runGit("tag", "-d", "Release_2");
  repo.runGit("reflog", "expire", "--expire=now", "--all");
  repo.runGit("gc", "--quiet", "--prune=now");
  for (const directory of [`data/repos/${projectId}.git`, "cache/entries/source-refs/content"])
    rmSync(join(server.directory, directory), { recursive: true });
  expect((await runBenchmark(server, id, createCostBenchmark())).versions.flatMap(summarizeBenchmarkResults)).toEqual([
    [100, 25, "better"],
    [100, 200, "worse"],
  ]);
});

test("a parameter sweep that would take too long is rejected with its estimated duration", async () => {
  const { id } = await createWatchedSeries(server, "sweep", (repo) => [repo.createDiff(createCostChange(25))]);
  const source =
    'name = "Long"\nkind = "pgbench"\npgbench = { builtin = "select-only", seconds = 3600 }\nparams.n = [1, 2]';
  const { exitCode, stderr } = await server.tryCommand("bench", "add", id, server.writeFile(source));
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/line 4.* 2 combinations, 4 samples a round: 40 h/)]);
});

test("each sample is relinked, is the median of its repetitions, and fails if any script line fails", async () => {
  const recipe = '[build.default]\nrun = "true"\nrelink = "echo $SEED >seed"';
  const { id } = await createWatchedSeries(server, "relinked", (repo) => [repo.createDiff({ cost: "200\n" })], {
    recipe,
  });
  const createValueBenchmark = (name, run, extraToml = "") =>
    `name = "${name}"\nkind = "command"\nmetrics = ["value"]\nrun = '''${run}'''\n${extraToml}`;
  await runBenchmark(server, id, createValueBenchmark("Seed", "cat seed", "minutes = 0"));
  await runBenchmark(
    server,
    id,
    createValueBenchmark(
      "Median",
      "echo >>runs; echo $(($(cat cost) * $(wc -l <runs)))",
      'repeat = 3\nbetter = "higher"',
    ),
  );
  await runBenchmark(server, id, createValueBenchmark("Broken", "./missing\necho 1"));
  const [seedResult, medianResult, brokenResult] = await server.runCommand("bench", "export", id);
  const seeds = seedResult.evidence.samples.flatMap(({ value, against }) => [value, against]);
  expect([seedResult.relinked, new Set(seeds).size]).toEqual([true, 16]);
  expect(medianResult).toMatchObject({ base: 200, value: 400, gain: 2, verdict: "better" });
  expect(brokenResult).toMatchObject({ verdict: "error", message: expect.stringContaining("missing") });
});

test("a cancelled benchmark keeps the results that already have a verdict", async () => {
  const { id } = await createFinishedSeries(server, "cancelled", (repo) => [repo.createDiff({ cost: "50\n" })]);
  const script = "case {{n}} in 1) cat cost;; *) sleep 1; echo $(od -An -N2 -tu2 /dev/urandom);; esac";
  await server.runCommand(
    "bench",
    "add",
    id,
    server.writeFile(createCostBenchmark("[params]\nn = [1, 2]").replace("cat cost", () => script)),
  );
  const fetchResults = async () => (await server.runCommand("show", id)).versions[0].benchmarks;
  await expect.poll(fetchResults).toHaveLength(1);
  await server.runCommand("run", "cancel", (await fetchResults())[0].run);
  expect((await fetchResults()).map(({ verdict }) => verdict)).toEqual(["better", "error"]);
});
