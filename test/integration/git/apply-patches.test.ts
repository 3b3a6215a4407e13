import { afterAll, beforeAll, expect, test } from "vitest";
import { createFileDiff, createMail, createMbox, formatPatch } from "../../support/mail-builders";
import {
  createFinishedSeries,
  createGreetingChange,
  createNotes,
  createTestProject,
  createThreadMbox,
  createVersionMails,
} from "../../support/project";
import { TestServer } from "../../support/test-server";

const server = new TestServer();
beforeAll(() => server.start());
afterAll(() => server.remove());

const NOTES_PROJECT_OPTIONS = { files: createNotes(), recipe: '[build.default]\nrun = "cat notes"' };
const stripIndexLines = (text) => text.replace(/^index .*\n/gm, "");

test("tries an exact apply, a three-way merge and fuzz in order, and stores the rejected hunks", async () => {
  const { id, versions, repo } = await createFinishedSeries(
    server,
    "ways",
    (repo) => {
      const diffs = [
        repo.createDiff(createNotes({ 25: "mine" })),
        repo.createDiff(createNotes({ 10: "mine" })),
        stripIndexLines(repo.createDiff(createNotes({ 10: "mine" }))),
        stripIndexLines(repo.createDiff(createNotes({ 7: "mine", 25: "fits" }))),
      ];
      repo.commit(createNotes({ 7: "theirs" }));
      return diffs;
    },
    NOTES_PROJECT_OPTIONS,
  );
  expect(versions.map(({ apply }) => [apply.way, apply.base])).toEqual(
    ["exact", "three-way", "fuzz", null].map((strategy) => [strategy, repo.readHeadCommit()]),
  );
  expect((await server.callApi("GET", `/runs/${versions[2].build.run}`)).body.log).toContain(
    createNotes({ 7: "theirs", 10: "mine" }).notes,
  );
  const { rejects } = (await server.callApi("GET", `/series/${id}/versions/4/tests`)).body;
  expect(rejects.match(/^[-+]\w.*/gm)).toEqual(["-line 7", "+mine"]);
});

test("a deletion that needs fuzz is not treated as already applied when its reverse applies elsewhere", async () => {
  const removeLastLine = (files) => ({ notes: files.notes.replace("line 30\n", "") });
  const { versions } = await createFinishedSeries(
    server,
    "deletion",
    (repo) => {
      const duplicatedLines = { 20: "line 9", 21: "line 11" };
      repo.commit(createNotes(duplicatedLines));
      const diffs = [
        { notes: createNotes(duplicatedLines).notes.replace("line 10\n", "") },
        removeLastLine(createNotes(duplicatedLines)),
      ].map((files) => stripIndexLines(repo.createDiff(files)));
      repo.commit(createNotes({ ...duplicatedLines, 7: "theirs", 27: "theirs" }));
      return diffs;
    },
    NOTES_PROJECT_OPTIONS,
  );
  expect(versions.map(({ apply }) => [apply.state, apply.way])).toEqual(Array(2).fill(["applied", "fuzz"]));
});

test("the pinned tip advances only for a version that needs the latest tip", async () => {
  const { repo, versions } = await createFinishedSeries(
    server,
    "pin",
    (repo) => [repo.createDiff(createNotes({ 1: "a" }))],
    NOTES_PROJECT_OPTIONS,
  );
  const importAndGetBase = async (name, diff) => {
    await server.runCommand("import", "pin", server.writeFile(createThreadMbox(name, [diff])), "--watch");
    return (await server.waitForSeries(`${name}-1@example.org`)).versions[0].apply.base;
  };
  const latestTip = repo.commit({ fresh: "1\n" });
  await importAndGetBase("nowhere", createFileDiff("absent", ["b"], { removed: ["a"] }));
  expect(await importAndGetBase("old", repo.createDiff(createNotes({ 1: "b" })))).toBe(versions[0].apply.base);
  expect(await importAndGetBase("fresh", repo.createDiff({ fresh: "2\n" }))).toBe(latestTip);
  expect(await importAndGetBase("later", repo.createDiff(createNotes({ 1: "c" })))).toBe(latestTip);
});

test("uses the base commit that the mail names, or else infers it from blob IDs", async () => {
  const expectedBases = [];
  const { versions } = await createFinishedSeries(
    server,
    "bases",
    (repo) => {
      const diffWithBaseCommit = `${repo.createDiff(createNotes({ 25: "mine" }))}\nbase-commit: ${repo.readHeadCommit()}\n`;
      expectedBases.push(repo.readHeadCommit());
      repo.commit(createNotes({ 1: "theirs" }));
      const outdatedDiff = repo.createDiff(createNotes({ 1: "theirs", 7: "mine" }));
      expectedBases.push(repo.commit({ other: "a\n" }));
      for (const word of ["theirs", "again"]) repo.commit(createNotes({ 7: word }));
      return [diffWithBaseCommit, outdatedDiff];
    },
    NOTES_PROJECT_OPTIONS,
  );
  expect(versions.map(({ apply }) => [apply.state, apply.base])).toEqual(
    expectedBases.map((base) => ["applied", base]),
  );
  expect(versions[1].apply.needsRebase).not.toBeNull();
});

test("when the tip advances, the latest version is checked against it and the conflicting commit is reported", async () => {
  const { id, repo, versions } = await createFinishedSeries(
    server,
    "rebase",
    (repo) => [repo.createDiff(createNotes({ 10: "a" })), repo.createDiff(createNotes({ 10: "b" }))],
    NOTES_PROJECT_OPTIONS,
  );
  const fetchRebaseStatuses = async () =>
    (await server.fetchSeries("rebase-1")).versions.map(({ apply }) => apply.needsRebase);
  repo.commit(createNotes({ 25: "harmless" }));
  const commit = repo.commit(createNotes({ 10: "theirs" }), "Reword line ten");
  for (const word of ["one", "two"]) repo.commit(createNotes({ 10: "theirs", 30: word }));
  await server.runCommand("poll", "rebase");
  await expect
    .poll(fetchRebaseStatuses)
    .toEqual([null, { commit, subject: "Reword line ten", message: expect.stringContaining("notes") }]);
  expect((await server.waitForSeries(id)).versions[1]).toMatchObject({
    apply: { base: versions[1].apply.base },
    build: { state: "passed" },
  });
  repo.commit(createNotes({ 30: "two" }), "Revert");
  await server.runCommand("poll", "rebase");
  await expect.poll(fetchRebaseStatuses).toEqual([null, null]);
});

async function runTrial(seriesId, ...flags) {
  await server.runCommand("trial", "add", seriesId, ...flags);
  return (await server.waitForSeries(seriesId)).trials.at(-1);
}

test("a side patch trial runs on top of a version, and leaves the version's results unchanged", async () => {
  const repo = await createTestProject(server, "side");
  const [versionDiff, fixDiff] = repo.createStackedDiffs(
    createGreetingChange("goodbye"),
    createGreetingChange("'hello'"),
  );
  const reply = createMail({
    id: "mend",
    replyTo: "side-1",
    from: "reviewer",
    minute: 9,
    files: [{ name: "mend.diff", content: fixDiff }],
  });
  await server.runCommand(
    "import",
    "side",
    server.writeFile(createMbox([...createVersionMails("side", [versionDiff]), reply])),
  );
  const { id, sidePatches } = await server.fetchSeries("side-1");
  expect(await runTrial(id, "--side-patch", sidePatches[0].id)).toMatchObject({
    title: "with mend.diff",
    tests: { state: "passed", sincePrevious: { fixed: ["unit/greets"] } },
  });
  expect((await server.fetchSeries("side-1")).versions).toMatchObject([{ tests: { state: "failed" } }]);
  await server.runCommand("remove", "side", "mend@example.org");
  expect((await server.waitForSeries(id)).trials).toEqual([]);
});

test("a trial on top of another series does not count that series' failures as new", async () => {
  const repo = await createTestProject(server, "stack");
  const [prerequisiteDiff, dependentDiff] = repo.createStackedDiffs(
    { ...createGreetingChange("goodbye"), fresh: "1\n" },
    { fresh: "2\n", "tests/bye": "goodbye\n" },
  );
  await server.runCommand(
    "import",
    "stack",
    server.writeFile(createThreadMbox("under", [prerequisiteDiff]) + createThreadMbox("over", [dependentDiff])),
  );
  expect(await runTrial("over-1@example.org", "--on", "under-1@example.org")).toMatchObject({
    tests: { state: "passed", alreadyFailing: ["unit/greets"], added: ["unit/bye"] },
  });
  expect((await server.fetchSeries("over-1")).versions[0].apply.state).toBe("conflict");
  expect((await server.tryCommand("trial", "add", "over-1@example.org", "--on", "over-1@example.org")).exitCode).toBe(
    2,
  );
});

test("a patch set for another branch is run on that branch", async () => {
  const repo = await createTestProject(server, "branches");
  repo.runGit("checkout", "-qb", "REL_16_STABLE");
  const base = repo.commit({ cost: "16\n" });
  const createPatchFile = (name, removedLine) => ({
    name,
    content: formatPatch("Cost less", createFileDiff("cost", ["1"], { removed: [removedLine] })),
  });
  await server.runCommand(
    "import",
    "branches",
    server.writeFile(
      createMail({
        id: "branches",
        files: [createPatchFile("v1-0001-a.patch", "100"), createPatchFile("v1-pg16-0001-a.patch", "16")],
      }),
    ),
  );
  expect(await runTrial("branches@example.org", "--branch", "pg16")).toMatchObject({
    apply: { base },
    tests: { state: "passed" },
  });
});
