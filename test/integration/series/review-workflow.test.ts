import { renameSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { createFileDiff } from "../../support/mail-builders";
import {
  createFinishedSeries,
  createGreetingChange,
  createTestProject,
  createThreadMbox,
  PROJECT_FILES,
  PROJECT_RECIPE,
} from "../../support/project";
import { TestServer } from "../../support/test-server";

const server = new TestServer();
beforeAll(() => server.start());
afterAll(() => server.remove());

describe("a thread of six versions", () => {
  let series;
  beforeAll(async () => {
    series = await createFinishedSeries(server, "six", (repo) => [
      createFileDiff("program.sh", ["b"], { removed: ["not in the file"], context: ["nor is this"] }),
      repo.createDiff({ "program.sh": `${PROJECT_FILES["program.sh"]}if\n` }),
      repo.createDiff(createGreetingChange("goodbye")),
      repo.createDiff({ ...createGreetingChange("'hello'"), "tests/again": "hello\n", cost: "25\n" }),
      repo.createDiff({
        "program.sh": `# One more line.\n${createGreetingChange("'hello'")["program.sh"]}`,
        cost: "200\n",
      }),
      createFileDiff("cost", ["100"], { removed: ["99"] }),
    ]);
  });

  test("reports the apply, build and test state of each version", () => {
    expect(series.versions.map(({ apply, build, tests }) => [apply.state, build.state, tests.state])).toEqual([
      ["conflict", "skipped", "skipped"],
      ["applied", "failed", "skipped"],
      ["applied", "passed", "failed"],
      ["applied", "passed", "passed"],
      ["applied", "passed", "passed"],
      ["empty", "skipped", "skipped"],
    ]);
  });

  test("reports the cause of each failure", async () => {
    expect(series.versions[0].apply.message).toMatch(/v1-0001-Change.patch does not apply[\s\S]*program.sh/);
    expect(series.versions[1].build.message).toMatch(/program.sh.*syntax error/i);
    const { body } = await server.callApi("GET", `/series/${series.id}/versions/3/tests`);
    expect(body.failures).toEqual([{ name: "unit/greets", detail: expect.stringContaining("-hello\n+goodbye") }]);
  });

  test("compares tests with the base and with the previous version", () => {
    expect(series.versions[2].tests.newlyFailing).toEqual(["unit/greets"]);
    expect(series.versions[3].tests).toMatchObject({
      added: ["unit/again"],
      sincePrevious: { fixed: ["unit/greets"] },
    });
  });

  test("measures a command on the base and on each version that builds", async () => {
    const source = 'name = "Cost"\nkind = "command"\nrun = "echo $(($(cat cost) * {{n}}))"\nmetrics = ["value"]';
    await server.runCommand("bench", "add", series.id, server.writeFile(`${source}\n[params]\nn = [3]`));
    const { versions } = await server.waitForSeries(series.id);
    expect(
      versions.map(({ benchmarks }) => benchmarks.map((result) => [result.base, result.value, result.verdict])),
    ).toEqual([[], [], [[300, 300, "same"]], [[300, 75, "better"]], [[300, 600, "worse"]], []]);
    expect(versions[4].benchmarks[0].sincePrevious).toMatchObject({ base: 75, value: 600, verdict: "worse" });
  });

  test("tracks a concern's line through later versions, and keeps its history", async () => {
    const anchorFlags = ["--version", 3, "--path", "program.sh", "--line", 3];
    const { id, places } = await server.runCommand("concern", "add", series.id, "--title", "Why?", ...anchorFlags);
    expect(places.map(({ version, line, change }) => [version, line, change])).toEqual([
      [3, 3, "same"],
      [4, 3, "changed"],
      [5, 4, "same"],
      [6, 4, "gone"],
    ]);
    const { history } = await server.runCommand("concern", "set", series.id, id, "verified", "--version", 5);
    expect(history.map(({ state, version }) => [state, version])).toEqual([
      ["open", 3],
      ["verified", 5],
    ]);
  });

  test("anchors a concern to a test or a benchmark result", async () => {
    const createConcernAnchor = async (...flags) =>
      (await server.runCommand("concern", "add", series.id, "--title", "Why?", ...flags)).anchor;
    expect(await createConcernAnchor("--test", "unit/greets")).toMatchObject({ test: "unit/greets", version: 6 });
    expect(await createConcernAnchor("--result", "Cost, n=3, value")).toMatchObject({ measure: "Cost, n=3, value" });
  });

  test("serves each version to plain git", async () => {
    const { commit } = series.versions[2].apply;
    const header = `http.extraHeader=Authorization: Bearer ${server.token}`;
    const url = `${server.url}/api/v1/projects/six/git`;
    await execa("git", ["-c", header, "fetch", url, commit], { cwd: series.repo.path });
    expect(series.repo.runGit("show", "--format=%an %s", commit)).toMatch(/^Author Change the program[\s\S]*goodbye/);
  });
});

test("builds nothing until a series is watched, and then each version as it arrives", async () => {
  const repo = await createTestProject(server, "later");
  const diffs = [repo.createDiff({ cost: "1\n" }), repo.createDiff({ cost: "2\n" })];
  await server.runCommand("import", "later", server.writeFile(createThreadMbox("later", diffs.slice(0, 1))));
  const waitForBuildStates = async () =>
    (await server.waitForSeries("<later-1@example.org>")).versions.map(({ build }) => build.state);
  expect(await waitForBuildStates()).toEqual(["skipped"]);
  await server.runCommand("watch", "later-1@example.org");
  expect(await waitForBuildStates()).toEqual(["passed"]);
  await server.runCommand("import", "later", server.writeFile(createThreadMbox("later", diffs)));
  expect(await waitForBuildStates()).toEqual(["passed", "passed"]);
});

test("a broken recipe is an error, not a patch failure, and correcting it resumes the series", async () => {
  const recipe = '[build.default]\nrun = "no-such-compiler"';
  const { id, versions } = await createFinishedSeries(server, "recipe", (repo) => [repo.createDiff({ cost: "1\n" })], {
    recipe,
  });
  expect(versions[0].build).toMatchObject({ state: "error", message: expect.stringContaining("no-such-compiler") });
  await server.runCommand("project", "set", "recipe", "--recipe", server.writeFile(PROJECT_RECIPE));
  expect((await server.waitForSeries(id)).versions[0].tests.state).toBe("passed");
});

test("a missing repository is reported, and `retry` resumes the series once it is restored", async () => {
  const repo = await createTestProject(server, "gone");
  const mboxPath = server.writeFile(createThreadMbox("gone", [repo.createDiff({ cost: "1\n" })]));
  renameSync(repo.path, join(server.directory, "away"));
  await server.runCommand("import", "gone", mboxPath, "--watch");
  expect((await server.waitForSeries("gone-1@example.org")).progress.summary).toContain(repo.path);
  // The import enqueues two plan jobs, and the second could store the error again after `retry` has cleared it.
  await server.waitUntilIdle("gone");
  renameSync(join(server.directory, "away"), repo.path);
  await server.runCommand("retry", "gone-1@example.org");
  expect((await server.waitForSeries("gone-1@example.org")).versions[0].tests.state).toBe("passed");
});
