import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { FakeArchiveServer } from "../../support/fake-archive-server";
import { createMail, formatPatch } from "../../support/mail-builders";
import { createNotes, createPlaceholderVersionMails } from "../../support/project";
import { TestRepository } from "../../support/test-repository";
import { TestServer } from "../../support/test-server";

const server = new TestServer();
beforeAll(() => server.start("--no-worker"));
afterAll(() => server.remove());

const FEATURE_LINES = { 10: "a cache", 11: "its size", 12: "its eviction" };
const pollSources = (name) => server.callApi("POST", `/projects/${name}/poll`);
const fetchCommittedStatus = async (name) => (await server.fetchSeries(name)).committed;
const fetchApplyResult = async (name) => (await server.fetchSeries(name)).versions[0].apply;

async function createNotesProject(name) {
  const repo = new TestRepository(server.directory, createNotes());
  await server.callApi("POST", "/projects", { body: { name, repo: repo.path } });
  return repo;
}

function importPatch(project, id, diff, { name = "0001-Add-a-cache.patch", headers, flags = [] } = {}) {
  const files = [{ name, content: formatPatch("Add a cache", diff) }];
  return server.runCommand(
    "import",
    project,
    server.writeFile(createMail({ id, subject: `About ${id}`, files, headers })),
    ...flags,
  );
}

async function fetchSeriesStates(project) {
  return (await server.callApi("GET", `/series?project=${project}&view=all`)).body.items.flatMap(
    ({ states }) => states,
  );
}

test("a series stays open after a related commit, becomes committed, and reopens after a revert", async () => {
  const repo = await createNotesProject("life");
  await importPatch("life", "life", repo.createDiff(createNotes(FEATURE_LINES)));
  const trailer = "Discussion: https://postgr.es/m/flat/life@example.org";
  const typoFix = repo.commit(createNotes({ 25: "a typo less" }), `Fix a typo\n\n${trailer}`);
  await pollSources("life");
  await expect
    .poll(() => server.fetchSeries("life"))
    .toMatchObject({ committed: null, relatedCommits: [{ sha: typoFix }] });

  const sha = repo.commit(
    createNotes({ ...FEATURE_LINES, 12: "edited", 25: "a typo less" }),
    `Cache lookups\n\n${trailer}`,
  );
  await pollSources("life");
  await expect
    .poll(() => fetchCommittedStatus("life"))
    .toMatchObject({ state: "committed", branches: ["main"], commits: [{ sha }] });
  await expect.poll(() => fetchSeriesStates("life")).toContain("committed");

  repo.runGit("revert", "--no-edit", sha);
  await pollSources("life");
  await expect
    .poll(() => fetchCommittedStatus("life"))
    .toMatchObject({ state: "reverted", commits: [{ revertedBy: [{ sha: repo.readHeadCommit() }] }] });
  await expect.poll(() => fetchSeriesStates("life")).toContain("open");

  repo.runGit("reset", "--quiet", "--hard", typoFix);
  await pollSources("life");
  await expect.poll(() => fetchCommittedStatus("life")).toBeNull();
});

test("a commit is matched by content on a back branch, but not on a topic branch", async () => {
  const repo = await createNotesProject("content");
  const [featureDiff, topicDiff] = [
    repo.createDiff(createNotes(FEATURE_LINES)),
    repo.createDiff(createNotes({ 20: "a proposal" })),
  ];
  await importPatch("content", "early", featureDiff);
  repo.runGit("checkout", "-qb", "my-work");
  repo.commit(createNotes({ 20: "a proposal" }), "Add a cache");
  repo.runGit("checkout", "-qb", "REL_17_STABLE", "main");
  const sha = repo.commit(createNotes(FEATURE_LINES), "Reworded by the committer");
  await pollSources("content");
  const expected = { state: "committed", branches: ["REL_17_STABLE"], commits: [{ sha }] };
  await expect.poll(() => fetchCommittedStatus("early")).toMatchObject(expected);
  await importPatch("content", "late", `${featureDiff}\n`);
  await expect.poll(() => fetchCommittedStatus("late")).toMatchObject(expected);
  await importPatch("content", "topic", topicDiff);
  expect(await fetchCommittedStatus("topic")).toBeNull();
});

test("a committed patch is applied to its original base, with or without index lines", async () => {
  const repo = await createNotesProject("sent");
  const [base, diff] = [repo.readHeadCommit(), repo.createDiff(createNotes(FEATURE_LINES))];
  repo.commit(createNotes(FEATURE_LINES), "Cache lookups");
  repo.commit(createNotes({ ...FEATURE_LINES, 25: "later work" }));
  const futureDateHeaders = { Date: new Date(Date.now() + 365 * 86_400_000).toUTCString() };
  await importPatch("sent", "indexed", diff, { flags: ["--watch"] });
  await importPatch("sent", "bare", diff.replace(/^index .*\n/m, ""), { flags: ["--watch"] });
  await importPatch("sent", "redundant", `${diff}\n`, { flags: ["--watch"], headers: futureDateHeaders });
  for (const name of ["indexed", "bare", "redundant"]) {
    await expect.poll(() => fetchApplyResult(name)).toMatchObject({ state: "applied", way: "exact", base });
    await expect.poll(() => fetchCommittedStatus(name)).toMatchObject({ state: "committed" });
  }
});

test("a single patch for a back branch is applied there, and a main-branch commit does not mark it committed", async () => {
  const repo = await createNotesProject("backport");
  const [base, diff] = [repo.readHeadCommit(), repo.createDiff(createNotes(FEATURE_LINES))];
  repo.runGit("branch", "REL_17_STABLE");
  const sha = repo.commit(createNotes(FEATURE_LINES), "Add a cache");
  await pollSources("backport");
  await importPatch("backport", "backport", diff, { name: "0001-Add-a-cache-pg17.patch", flags: ["--watch"] });
  await expect
    .poll(() => fetchApplyResult("backport"))
    .toMatchObject({ base, baseReason: expect.stringContaining("REL_17_STABLE") });
  await expect.poll(() => server.fetchSeries("backport")).toMatchObject({ committed: null, relatedCommits: [{ sha }] });
});

test("an entry becomes dormant when its Commitfest closes, and its status is still updated", async () => {
  const archiveServer = await new FakeArchiveServer().start();
  onTestFinished(() => archiveServer.stop());
  const entry = { id: 1, status: "Needs review", last_email_time: null };
  const commitfests = { open: { id: 5, name: "March" } };
  archiveServer.threads = [createPlaceholderVersionMails("left", 1)];
  archiveServer.jsonResponses = {
    "/api/v1/commitfests/needs_ci": { commitfests },
    "/api/v1/commitfests/5/patches": { patches: [entry] },
    "/api/v1/commitfests/6/patches": { patches: [] },
    "/api/v1/patches/1/threads": { threads: [{ messageid: "left-1@example.org" }] },
  };
  await server.callApi("POST", "/projects", {
    body: { name: "fest", archive: archiveServer.url, commitfest: archiveServer.url, pollSeconds: 1 },
  });
  await server.runCommand("follow", "fest", "commitfest");
  const fetchEntry = async () => (await server.fetchSeries("left-1"))?.commitfest[0];
  await expect.poll(fetchEntry).toMatchObject({ status: "Needs review", isDormant: false });
  entry.status = "Waiting on Author";
  await expect.poll(async () => (await server.fetchSeries("left-1")).turn.who).toBe("author");
  commitfests.open = { id: 6, name: "July" };
  await expect.poll(fetchEntry).toMatchObject({ status: "Waiting on Author", isDormant: true });
  entry.status = "Returned with feedback";
  await expect.poll(fetchEntry).toMatchObject({ status: entry.status });
  await expect.poll(() => fetchSeriesStates("fest")).toContain("closed");
});

test("commit links and mail dates stored by an older release are corrected after an upgrade", async () => {
  const repo = await createNotesProject("stored");
  const headers = { Date: "2 Feb 2036 09:00 +0000", Received: "by example.org; 2 Feb 2026 09:00 +0000" };
  await importPatch("stored", "stored", repo.createDiff(createNotes(FEATURE_LINES)), { headers });
  const sha = repo.commit({ other: "text\n" }, "Fix a typo\n\nDiscussion: https://postgr.es/m/flat/stored@example.org");
  await pollSources("stored");
  await expect.poll(async () => (await server.fetchSeries("stored")).relatedCommits).toHaveLength(1);
  // A scan that is still running or due would overwrite the legacy cursor.
  await server.waitUntilIdle("stored");
  await server.queryDatabase(`
    update "Commit" set "messageIds" = '{flat/stored@example.org}', "isRead" = false where sha = '${sha}';
    update "Mail" set date = '2036-02-02' where "messageId" = 'stored@example.org';
    update "Source" set cursor = '${sha}', "dueAt" = now() + interval '1 hour' from "Project" p where p.id = "projectId" and name = 'stored';
    insert into "Setting" select 'derive-cursor:' || id, '0' from "Project" where name = 'stored'`);
  await server.stop();
  await server.start("--no-worker");
  await pollSources("stored");
  await expect
    .poll(() => server.fetchSeries("stored"))
    .toMatchObject({ relatedCommits: [{ sha }], versions: [{ date: "2026-02-02T09:00:00.000Z" }] });
});
