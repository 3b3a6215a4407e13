import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { createStatements, getChangedLines, joinLines } from "../../support/diff-lines";
import { TestRepository } from "../../support/test-repository";
import { TestServer } from "../../support/test-server";
import { BASE_SOURCE_LINES, createSourceWithProbe, TestThread } from "../../support/test-thread";

const server = new TestServer();
beforeAll(() => server.start("--no-worker"));
afterAll(() => server.remove());

const FIXED_SNAPSHOT_LINE = "\tsnapshot = GetTransactionSnapshot();";
const AUTHOR_CHANGED_LINES = ["-\tsnapshot = GetLatestSnapshot();", `+${FIXED_SNAPSHOT_LINE}`];

describe.each([
  ["with a repository", true],
  ["without a repository", false],
])("%s", (_, hasRepo) => {
  const createThread = (name, files) => TestThread.create(server, `${name}-${hasRepo}`, { hasRepo, files });

  test("a version diff shows only the author's changes, across a rebase and a squash, in either direction", async () => {
    const thread = await createThread("rebased");
    await thread.sendVersion({
      "Add a probe": { "a.c": createSourceWithProbe() },
      "Add a test": { "test.sql": joinLines(createStatements("select", 5)) },
    });
    const upstreamLines = [...createStatements("new", 7), ...BASE_SOURCE_LINES.with(5, "\tupstream();")];
    thread.repo.commit({ "a.c": joinLines(upstreamLines), "other.c": "int other;\n" });
    await thread.sendVersion({
      "Add a probe": {
        "a.c": createSourceWithProbe(FIXED_SNAPSHOT_LINE, undefined, upstreamLines),
        "test.sql": joinLines(createStatements("select", 5)),
      },
    });

    const { files, pairs } = await thread.fetchSeriesResource("/versions/2/changes?against=1");
    expect(getChangedLines(files)).toEqual(AUTHOR_CHANGED_LINES);
    expect(files[0].lines.find(({ kind }) => kind === "added").newNumber).toBe(32);
    expect(pairs).toMatchObject([{ before: [1, 2], after: [1], code: "changed" }]);
    expect(getChangedLines([{ lines: pairs[0].message }])).toContain("-Add a test");
    expect(getChangedLines((await thread.fetchSeriesResource("/versions/2/changes?against=1&patch=1")).files)).toEqual(
      AUTHOR_CHANGED_LINES,
    );
    expect(getChangedLines((await thread.fetchSeriesResource("/versions/1/changes?against=2")).files)).toEqual([
      `-${FIXED_SNAPSHOT_LINE}`,
      "+\tsnapshot = GetLatestSnapshot();",
    ]);
  });

  test("a rebase with a conflict shows the author's lines without conflict markers", async () => {
    const thread = await createThread("conflict");
    await thread.sendVersion({ Change: { "a.c": joinLines(BASE_SOURCE_LINES.toSpliced(8, 0, "\tcheck(old);")) } });
    const upstreamLines = BASE_SOURCE_LINES.with(7, "\tupstream();").with(25, "\telsewhere();");
    thread.repo.commit({ "a.c": joinLines(upstreamLines) });
    await thread.sendVersion({ Change: { "a.c": joinLines(upstreamLines.toSpliced(8, 0, "\tcheck(new);")) } });
    expect(getChangedLines((await thread.fetchSeriesResource("/versions/2/changes?against=1")).files)).toEqual([
      "-\tcheck(old);",
      "+\tcheck(new);",
    ]);
  });

  test("`git am` accepts the mbox and produces the same tree", async () => {
    const files = {
      "a.c": joinLines(BASE_SOURCE_LINES),
      "dos.txt": "one\r\n",
      "old.txt": joinLines(createStatements("kept", 9)),
    };
    const thread = await createThread("mbox", files);
    const patches = {
      "Add a probe, für alle": { "a.c": createSourceWithProbe(), "new.txt": "From here on\nno newline" },
      "Keep carriage returns": { "dos.txt": "one\r\ntwo\r\n" },
      Rename: { "old.txt": null, "dir/é b.txt": files["old.txt"] },
    };
    await thread.sendVersion(patches);
    const clone = new TestRepository(server.directory, files);
    clone.runGit("am", server.writeFile(await thread.fetchSeriesResource("/versions/1/mbox")));
    for (const patchFiles of Object.values(patches)) thread.repo.commit(patchFiles);
    expect(clone.runGit("rev-parse", "HEAD^{tree}")).toBe(thread.repo.runGit("rev-parse", "HEAD^{tree}"));
    expect(clone.runGit("log", "-3", "--reverse", "--format=%an: %s: %b")).toBe(
      Object.keys(patches)
        .map((subject) => `Author: ${subject}: Why it changes.\n\n`)
        .join(""),
    );
  });
});

test("a patch that was committed upstream does not appear in the version diff", async () => {
  const thread = await TestThread.create(server, "committed");
  const [firstPatch, secondPatch] = [
    { "b.c": joinLines(createStatements("first", 5)) },
    { "a.c": createSourceWithProbe() },
  ];
  await thread.sendVersion({ First: firstPatch, Second: secondPatch });
  thread.repo.commit(firstPatch);
  await thread.sendVersion({ Second: secondPatch });
  expect((await thread.fetchSeriesResource("/versions/2/changes?against=1")).files).toEqual([]);
});

test("context lines are read from git, but only for files that the series changes", async () => {
  const thread = await TestThread.create(server, "context", {
    files: { "a.c": joinLines(BASE_SOURCE_LINES), secret: "hidden\n" },
  });
  await thread.sendVersion({
    One: { "a.c": createSourceWithProbe() },
    Two: { "a.c": createSourceWithProbe(FIXED_SNAPSHOT_LINE) },
  });
  expect(joinLines(await thread.fetchSeriesResource("/versions/1/file?path=a.c"))).toBe(
    createSourceWithProbe(FIXED_SNAPSHOT_LINE),
  );
  expect(joinLines(await thread.fetchSeriesResource("/versions/1/file?path=a.c&patch=1"))).toBe(
    createSourceWithProbe(),
  );
  expect((await server.callApi("GET", `/series/${thread.id}/versions/1/file?path=secret`)).status).toBe(404);
});

test("a file's key, which stores its seen state, changes only when its diff changes", async () => {
  const thread = await TestThread.create(server, "seen");
  await thread.sendVersion({ Change: { "a.c": createSourceWithProbe(), "b.c": "int b;\n" } });
  await thread.sendVersion({ Change: { "a.c": createSourceWithProbe(FIXED_SNAPSHOT_LINE), "b.c": "int b;\n" } });
  const [firstChanges, secondChanges] = await Promise.all(
    [1, 2].map((versionNumber) => thread.fetchSeriesResource(`/versions/${versionNumber}/changes`)),
  );
  expect(firstChanges.files.map(({ key }, index) => key === secondChanges.files[index].key)).toEqual([false, true]);
});
