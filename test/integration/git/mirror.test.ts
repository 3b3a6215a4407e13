import { chmodSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { execa, execaSync } from "execa";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ADVISORY_LOCK_NAMESPACES } from "@/lib/db/client";
import { createThreadMbox, PROJECT_FILES } from "../../support/project";
import { TestRepository } from "../../support/test-repository";
import { TestServer } from "../../support/test-server";

const server = new TestServer();
const diskFullFlagPath = join(server.directory, "disk-full");
// While the flag file exists, every file write by `git apply` fails.
const gitWrapperPath = server.writeFile(
  `#!/bin/sh
trap '' XFSZ
[ "$3" = apply ] && [ -e ${diskFullFlagPath} ] && ulimit -f 0
exec ${execaSync("sh", ["-c", "command -v git"]).stdout} "$@"
`,
  "bin/git",
);
chmodSync(gitWrapperPath, 0o755);
server.env.PATH = `${dirname(gitWrapperPath)}:${process.env.PATH}`;
beforeAll(() => server.start("--no-worker"));
afterAll(() => server.remove());

const createProjectForRepository = async (name, repo, fields) =>
  (await server.callApi("POST", "/projects", { body: { name, repo: repo.path, ...fields } })).body;
const pollSources = (name) => server.callApi("POST", `/projects/${name}/poll`);
const fetchApplyResult = async (name) => (await server.fetchSeries(`${name}-1`)).versions[0].apply;

/** Holds the mirror's lock during `modify`, since the server may still be refreshing the mirror. */
async function updateMirrorUnderLock(name, modify) {
  const client = await server.connectToDatabase();
  try {
    const [{ id }] = (await client.query(`select id from "Project" where name = $1`, [name])).rows;
    await client.query("select pg_advisory_lock($1::int, $2::int)", [ADVISORY_LOCK_NAMESPACES.mirror, id]);
    modify(join(server.env.PATCHBENCH_DATA, "repos", `${id}.git`));
  } finally {
    await client.end();
  }
}

async function importAndApplyDiff(project, name, diff) {
  await server.runCommand("import", project, server.writeFile(createThreadMbox(name, [diff])), "--watch");
  await expect.poll(async () => (await fetchApplyResult(name)).state).not.toBe("pending");
  return fetchApplyResult(name);
}

/** Creates a clone with a private branch checked out, a private tag on another, and a remote-only back branch. */
function createClone() {
  const upstream = new TestRepository(server.directory, PROJECT_FILES);
  upstream.runGit("branch", "REL_16_STABLE");
  upstream.commit({ notes: "one\n" });
  const clone = new TestRepository(server.directory, {});
  rmSync(clone.path, { recursive: true });
  upstream.runGit("clone", "--quiet", ".", clone.path);
  clone.runGit("checkout", "-qb", "private-idea");
  const privateCommit = clone.commit({ secret: "a private idea\n" });
  clone.runGit("tag", "private-tag");
  clone.runGit("checkout", "-qb", "work", "main");
  return { upstream, clone, privateCommit, workCommit: clone.commit({ cost: "7\n" }) };
}

function runGitClient(project, command, ...args) {
  const directory = mkdtempSync(join(server.directory, "reader-"));
  const url = `${server.url}/api/v1/projects/${project}/git`;
  const runGit = (...gitArgs) => execa("git", gitArgs, { cwd: directory, reject: false });
  return runGit("init", "--bare").then(() =>
    runGit("-c", `http.extraHeader=Authorization: Bearer ${server.token}`, command, url, ...args),
  );
}
const canFetchCommit = async (project, commit) => !(await runGitClient(project, "fetch", commit)).failed;
const listServedBranches = async (project) =>
  (await runGitClient(project, "ls-remote")).stdout.match(/(?<=refs\/(heads|tags)\/).*/g);

test("only a clone's remote-tracking branches and explicitly compared refs are mirrored", async () => {
  const { upstream, clone, privateCommit, workCommit } = createClone();
  expect((await createProjectForRepository("clone", clone)).branch).toBe("main");
  const { base, commit } = await importAndApplyDiff("clone", "clone", upstream.createDiff({ notes: "two\n" }));
  expect(base).toBe(upstream.readHeadCommit());
  expect(await listServedBranches("clone")).toEqual(["REL_16_STABLE", "main"]);
  expect(await Promise.all([commit, workCommit, privateCommit].map((sha) => canFetchCommit("clone", sha)))).toEqual([
    true,
    false,
    false,
  ]);

  const compareRef = (ref) =>
    server.callApi("POST", "/projects/clone/comparisons", { body: { base: "main", refs: [ref] } });
  expect((await compareRef("work")).body.versions[0].patches).toMatchObject([{ files: ["cost"] }]);
  expect((await compareRef("HEAD@{2}")).status).toBe(400);
  expect(await Promise.all([workCommit, privateCommit].map((sha) => canFetchCommit("clone", sha)))).toEqual([
    true,
    false,
  ]);

  const conflictingCommit = upstream.commit({ notes: "three\n" });
  clone.runGit("fetch", "--quiet");
  await pollSources("clone");
  await expect.poll(async () => (await fetchApplyResult("clone")).needsRebase?.commit).toBe(conflictingCommit);
  expect((await createProjectForRepository("back", clone, { branch: "REL_16_STABLE" })).branch).toBe("REL_16_STABLE");
  expect(JSON.stringify(await createProjectForRepository("work", clone, { branch: "work" }))).toMatch(
    /has no branch origin\/work/,
  );
});

test("a clone's private branches are purged from the mirror, and the error asks for an upstream branch", async () => {
  const { upstream, clone, privateCommit, workCommit } = createClone();
  // Without a remote, all refs of the clone are mirrored, as an older release did for every clone.
  clone.runGit("remote", "remove", "origin");
  await createProjectForRepository("old", clone);
  expect((await importAndApplyDiff("old", "old", upstream.createDiff({ notes: "two\n" }))).base).toBe(workCommit);
  await updateMirrorUnderLock("old", (gitDir) => {
    clone.runGit("remote", "add", "--fetch", "origin", upstream.path);
    rmSync(join(gitDir, "patchbench-source.json"));
  });

  expect(await Promise.all([workCommit, privateCommit].map((sha) => canFetchCommit("old", sha)))).toEqual([
    false,
    false,
  ]);
  expect(await listServedBranches("old")).toEqual(["REL_16_STABLE", "main"]);
  await expect
    .poll(async () => (await fetchApplyResult("old")).message)
    .toMatch(/no branch origin\/work.*project set old --branch/);
  await server.callApi("PATCH", "/projects/old", { body: { branch: "main" } });
  await expect.poll(() => fetchApplyResult("old")).toMatchObject({ state: "applied", base: upstream.readHeadCommit() });

  clone.runGit("remote", "remove", "origin");
  await pollSources("old");
  await expect
    .poll(async () => JSON.stringify((await server.callApi("GET", "/projects/old/sources")).body))
    .toMatch(/no longer has/);
  expect(await canFetchCommit("old", privateCommit)).toBe(false);
});

test("after a force push, the new tip is the base, and a version on the dropped commit is checked against it", async () => {
  const repo = new TestRepository(server.directory, PROJECT_FILES);
  const droppedCommit = repo.commit({ dropped: "one\n" });
  await createProjectForRepository("forced", repo);
  expect((await importAndApplyDiff("forced", "before", repo.createDiff({ dropped: "two\n" }))).base).toBe(
    droppedCommit,
  );
  repo.runGit("reset", "--quiet", "--hard", "HEAD^");
  const tip = repo.commit({ other: "one\n" });
  expect(await importAndApplyDiff("forced", "after", repo.createDiff({ cost: "1\n" }))).toMatchObject({
    base: tip,
    baseReason: "the tip of main",
  });
  await pollSources("forced");
  await expect
    .poll(() => fetchApplyResult("before"))
    .toMatchObject({ base: droppedCommit, baseReason: expect.stringMatching(/dropped/), needsRebase: { commit: tip } });
});

test.each([
  ["overwritten", () => true, (path) => writeFileSync(path, "garbage")],
  ["deleted", () => true, (path) => rmSync(path)],
  [
    "packed",
    (path) => path.endsWith(".pack"),
    (path) => writeFileSync(path, Buffer.alloc(statSync(path).size), { flag: "r+" }),
  ],
])("a mirror with corrupt objects (%s) is cloned again", async (name, shouldCorrupt, corruptFile) => {
  const repo = new TestRepository(server.directory, PROJECT_FILES);
  if (name === "packed") repo.runGit("gc", "--quiet");
  await createProjectForRepository(name, repo);
  const { commit } = await importAndApplyDiff(name, `${name}-first`, repo.createDiff({ cost: "1\n" }));
  await updateMirrorUnderLock(name, (gitDir) => {
    const entries = readdirSync(join(gitDir, "objects"), { recursive: true, withFileTypes: true });
    const paths = entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name));
    for (const path of paths.filter(shouldCorrupt)) {
      chmodSync(path, 0o644);
      corruptFile(path);
    }
  });
  expect((await importAndApplyDiff(name, `${name}-second`, repo.createDiff({ cost: "2\n" }))).state).toBe("applied");
  await expect.poll(() => canFetchCommit(name, commit)).toBe(true);
});

test("a failed write to the mirror is an error, which the next poll clears", async () => {
  const repo = new TestRepository(server.directory, PROJECT_FILES);
  await createProjectForRepository("full", repo);
  writeFileSync(diskFullFlagPath, "");
  expect(await importAndApplyDiff("full", "blocked", repo.createDiff({ cost: "2\n" }))).toMatchObject({
    state: "error",
    message: expect.stringMatching(/File too large/),
  });
  await server.queryDatabase("delete from pgboss.job where name = 'plan'");
  rmSync(diskFullFlagPath);
  await pollSources("full");
  await expect.poll(async () => (await fetchApplyResult("blocked")).state).toBe("applied");
});
