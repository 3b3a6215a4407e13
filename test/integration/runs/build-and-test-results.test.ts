import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { createFinishedSeries, createGreetingChange, PROJECT_FILES, PROJECT_RECIPE } from "../../support/project";
import { TestServer } from "../../support/test-server";

const server = new TestServer();
beforeAll(() => server.start());
afterAll(() => server.remove());

const fetchTestDetails = async (id, version) =>
  (await server.callApi("GET", `/series/${id}/versions/${version}/tests`)).body;

test("each patch is built separately, and a new failure is attributed to the first patch that has it", async () => {
  const [syntaxErrorChange, failingChange] = [{ "program.sh": "if\n" }, createGreetingChange("goodbye")];
  const { versions } = await createFinishedSeries(server, "steps", (repo) => [
    repo.createStackedDiffs({ cost: "1\n" }, failingChange, { cost: "2\n" }, { "tests/more": "other\n" }),
    repo.createStackedDiffs({ cost: "3\n" }, syntaxErrorChange, failingChange),
  ]);
  expect(versions.map(({ steps }) => steps.map(({ build, breaks }) => [build, ...breaks]))).toEqual([
    [
      ["passed"],
      ["passed", { test: "unit/greets", since: 2 }],
      ["passed"],
      ["passed", { test: "unit/more", since: 4 }],
    ],
    [["passed"], ["failed"], ["passed", { test: "unit/greets", since: 2 }]],
  ]);
  expect((await server.tryCommand("show", "steps-1@example.org")).stdout).toContain(
    "unit/greets fails from one of patches 2–3",
  );
});

test("a passing version that edits or deletes expected output is flagged, with the diff", async () => {
  const options = {
    recipe: `expected = ["tests/*"]\n${PROJECT_RECIPE}`,
    files: { ...PROJECT_FILES, "tests/twice": "hello\n" },
  };
  const changes = {
    ...createGreetingChange("bye"),
    "tests/greets": "bye\n",
    "tests/twice": null,
    "tests/new": "bye\n",
  };
  const { id, versions } = await createFinishedSeries(
    server,
    "expected",
    (repo) => [repo.createDiff(changes)],
    options,
  );
  expect(versions[0].tests).toMatchObject({
    state: "passed",
    expectedOutput: { edited: ["tests/greets", "tests/twice"] },
  });
  expect((await fetchTestDetails(id, 1)).expectedOutput).toMatchObject([
    { lines: [{}, { kind: "removed", text: "hello" }, { kind: "added", text: "bye" }] },
    { status: "deleted" },
  ]);
  expect((await server.tryCommand("show", id)).stdout).toMatch(/! 2 pass.*edits expected output/);
});

describe("a C program", () => {
  const createSource = (body) =>
    `#include <assert.h>\nstatic int helper(int *none) {\n${body}\nint old;\nreturn 0;\n}\nint main(void) { return helper(0); }\n`;
  const recipe = `
    [build.default]
    run = "cd src && cc -Wall -o main main.c"
    [test.unit]
    run = "src/main 2>log && echo 'ok - runs' || echo 'not ok - runs'"
    logs = "log"
    program = "src/main"`;
  let series;
  beforeAll(async () => {
    const bodies = ["\n\nint fresh;", "*none = 1;", "assert(none);", "first;\nsecond;"];
    const createDiffs = (repo) => bodies.map((body) => repo.createDiff({ "src/main.c": createSource(body) }));
    series = await createFinishedSeries(server, "c", createDiffs, {
      recipe,
      files: { "src/main.c": createSource("") },
    });
  });

  test("lists only new warnings, with file and line", () => {
    expect(series.versions[0].build.warnings).toEqual([
      { path: "src/main.c", line: 5, message: expect.stringContaining("fresh") },
    ]);
    expect(series.versions[1].build.warnings).toEqual([]);
  });

  test("shows a crash with its backtrace", async () => {
    expect((await fetchTestDetails(series.id, 2)).crashes[0].report).toMatch(/signal 11:\n +at helper\n +at main/);
    expect(series.versions[2].tests.crashes).toEqual([
      { suite: "unit", cause: expect.stringMatching(/main.c:3: helper: Assertion .none. failed/), died: [] },
    ]);
    expect((await fetchTestDetails(series.id, 3)).crashes[0].report).toMatch(/at helper\n +at main/);
  });

  test("shows the first error of a failed build", () => {
    expect(series.versions[3].build.message).toMatch(/^main.c:3:1: error: .first. undeclared/);
  });
});

test("AddressSanitizer runs in the sandbox, and its report is shown as a crash", async () => {
  const createSourceFiles = (offset) => ({
    "main.c": `int main(int n, char **_) { volatile char a[2] = {0}; return a[n + ${offset}]; }\n`,
  });
  const recipe = `
    [build.default]
    run = "cc -fsanitize=address main.c"
    [test.unit]
    run = "./a.out && echo ok - runs || echo not ok - runs"`;
  const { versions } = await createFinishedSeries(server, "asan", (repo) => [repo.createDiff(createSourceFiles(1))], {
    recipe,
    files: createSourceFiles(0),
  });
  expect(versions[0].tests).toMatchObject({
    newlyFailing: ["unit/runs"],
    crashes: [{ cause: expect.stringContaining("stack-buffer-overflow") }],
  });
});

test("a crash that fails no test is found in the logs, unless it is a PANIC", async () => {
  const recipe = '[build.default]\nrun = "true"\n[test.unit]\nrun = "cp cost log; echo ok - a"\nlogs = "log"';
  const createDiffs = (repo) =>
    ['TRAP: failed Assert("x")\n', "PANIC:  on purpose\n"].map((cost) => repo.createDiff({ cost }));
  const { versions } = await createFinishedSeries(server, "quiet", createDiffs, { recipe });
  expect(versions.map(({ tests }) => tests)).toMatchObject([
    { state: "failed", newlyFailing: ["unit/(crash)"], crashes: [{ cause: 'TRAP: failed Assert("x")' }] },
    { state: "passed", crashes: [], sincePrevious: { fixed: ["unit/(crash)"] } },
  ]);
});

test("reads JUnit and Meson reports", async () => {
  const recipe = `
    [build.default]
    configure = "meson setup build"
    run = "ninja -C build"
    [test.meson]
    run = "meson test -C build"
    format = "meson"
    [test.junit]
    like = "meson"
    format = "junit"
    report = "build/meson-logs/*.junit.xml"`;
  const mesonProject =
    "project('p')\nforeach name : ['a', 'b']\ntest(name, find_program('sh'), args: files(name))\nendforeach\n";
  const files = { "meson.build": mesonProject, a: "true\n", b: "true\n" };
  const { versions } = await createFinishedSeries(server, "formats", (repo) => [repo.createDiff({ b: "false\n" })], {
    recipe,
    files,
  });
  expect(versions[0].tests).toMatchObject({
    passed: 2,
    newlyFailing: ["meson/b", expect.stringMatching(/^junit\/.*b$/)],
  });
});

describe("a project with a suite in each module", () => {
  const recipe = `
    [build.default]
    run = "true"
    [test.modules]
    touched = ["modules/*"]
    run = "[ -e $FOLDER/test ] || exit 77; sh $FOLDER/test"
    [mode.strict]
    prepare = "export STRICT=not"`;
  const passingScript = "echo ok - one; echo ok - two\n";
  const files = {
    "modules/a/test": passingScript,
    "modules/b/test": passingScript,
    "modules/c/test": passingScript,
    "modules/bare/code": "",
  };
  const changes = {
    "modules/a/test": "echo ok - one; echo $STRICT ok - two\n",
    "modules/c/test": null,
    "modules/new/test": passingScript,
    "modules/bare/code": "x\n",
  };
  let series;
  beforeAll(async () => {
    const flags = ["--test-level", "quick"];
    series = await createFinishedSeries(server, "modules", (repo) => [repo.createDiff(changes)], {
      recipe,
      files,
      flags,
    });
  });
  async function runTrial(...flags) {
    const { id } = await server.runCommand("trial", "add", series.id, ...flags);
    return (await server.waitForSeries(series.id)).trials.find((trial) => trial.id === id);
  }

  test("runs the suites that a version touches, adds or deletes", () => {
    expect(series.versions[0].tests).toMatchObject({
      state: "passed",
      passed: 4,
      added: ["new/one", "new/two"],
      removed: ["c/one", "c/two"],
    });
  });

  test("runs all suites, selected tests or a mode on request", async () => {
    expect((await runTrial("--all-suites")).tests).toMatchObject({ state: "passed", passed: 6 });
    expect((await runTrial("--only", "b/two")).tests).toMatchObject({ state: "passed", passed: 1 });
    expect((await runTrial("--under", "strict")).tests).toMatchObject({
      newlyFailing: ["a/two"],
      sincePrevious: { newlyFailing: ["a/two"] },
    });
    expect((await server.runCommand("show", series.id)).versions[0].tests.state).toBe("passed");
  });

  test("reports an unknown mode, suite or test, and can remove a trial", async () => {
    expect(await server.tryCommand("trial", "add", series.id, "--under", "lax")).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("Available: strict"),
    });
    expect((await runTrial("--only", "z")).build).toMatchObject({
      state: "error",
      message: "The recipe has no suite z.",
    });
    const { id, tests } = await runTrial("--only", "b/three");
    expect(tests).toMatchObject({ state: "error", message: "The suite b has no test three." });
    await server.runCommand("trial", "remove", series.id, id);
    expect((await server.waitForSeries(series.id)).trials.map((trial) => trial.id)).not.toContain(id);
  });
});
