import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from "vitest";
import { FakeArchiveServer } from "../../support/fake-archive-server";
import { createMail, createMbox, formatPatch } from "../../support/mail-builders";
import {
  createGreetingChange,
  createPlaceholderVersionMails,
  createTestProject,
  createVersionMails,
} from "../../support/project";
import { TestRepository } from "../../support/test-repository";
import { TestServer } from "../../support/test-server";

const server = new TestServer();
beforeAll(() => server.start());
afterAll(() => server.remove());

let archiveServer;
beforeEach(async () => {
  archiveServer = await new FakeArchiveServer().start();
});
afterEach(() => archiveServer.stop());

const createPollingOptions = () => ({
  flags: ["--archive", archiveServer.url, "--commitfest", archiveServer.url, "--poll-seconds", 1],
});
const createCurrentDateFields = () => ({ headers: { Date: new Date().toUTCString() } });
const createSeriesFieldGetter = (name, select) => () =>
  server.fetchSeries(name).then((series) => series && select(series));

test("a new version of a watched thread is built automatically, also after an archive outage", async () => {
  const repo = await createTestProject(server, "polled", createPollingOptions());
  const [firstMail, secondMail] = createVersionMails(
    "polled",
    [repo.createDiff({ cost: "1\n" }), repo.createDiff(createGreetingChange("bye"))],
    createCurrentDateFields(),
  );
  archiveServer.threads = [[firstMail]];
  await server.runCommand("import", "polled", "polled-1@example.org", "--watch");

  archiveServer.responseOverrides = Array(1000).fill((response) => response.writeHead(502).end());
  await expect.poll(createSeriesFieldGetter("polled-1", (series) => series.pollProblem)).toMatch(/returned HTTP 502/);
  archiveServer.threads[0].push(secondMail);
  archiveServer.responseOverrides = [];
  const getState = ({ versions, pollProblem }) => [pollProblem, ...versions.map(({ tests }) => tests.state)];
  await expect.poll(createSeriesFieldGetter("polled-1", getState)).toEqual([null, "passed", "failed"]);
});

test("an inactive thread is polled less often, and an unwatched thread is never polled", async () => {
  await server.runCommand("project", "add", "quiet", ...createPollingOptions().flags);
  const oldDateFields = { headers: { Date: "Mon, 1 Jan 2001 00:00:00 +0000" } };
  archiveServer.threads = [
    createPlaceholderVersionMails("quiet", 1, oldDateFields),
    createPlaceholderVersionMails("busy", 1, createCurrentDateFields()),
    createPlaceholderVersionMails("ignored", 1, createCurrentDateFields()),
  ];
  await server.runCommand("import", "quiet", server.writeFile(createMbox(archiveServer.threads[2])));
  await server.runCommand(
    "import",
    "quiet",
    server.writeFile(createMbox(archiveServer.threads.slice(0, 2).flat())),
    "--watch",
  );
  const countRequests = (name) => archiveServer.requests.filter(({ path }) => path.includes(name)).length;
  await expect.poll(() => countRequests("busy")).toBeGreaterThan(2);
  expect([countRequests("quiet"), countRequests("ignored")]).toEqual([1, 0]);
  await server.runCommand("poll", "quiet");
  await expect.poll(() => countRequests("quiet")).toBe(2);
});

test("following a Commitfest imports its threads and statuses, and retries a mail that the archive lacks", async () => {
  const [firstMail, secondMail] = createPlaceholderVersionMails("open", 2);
  archiveServer.threads = [[firstMail], createPlaceholderVersionMails("closed", 1)];
  const entries = [
    { id: 1, status: "Needs review", last_email_time: "2026-02-02T09:01:00" },
    { id: 2, status: "Withdrawn", last_email_time: null },
  ];
  archiveServer.jsonResponses = {
    "/api/v1/commitfests/needs_ci": { commitfests: { open: { id: 5, name: "March" }, in_progress: null } },
    "/api/v1/commitfests/5/patches": { patches: entries },
    "/api/v1/patches/1/threads": {
      threads: [{ messageid: "open-1@example.org", latest_message_id: "open-2@example.org" }],
    },
    "/api/v1/patches/2/threads": { threads: [{ messageid: "closed-1@example.org" }] },
  };
  await server.runCommand("project", "add", "fest", ...createPollingOptions().flags);
  await server.runCommand("follow", "fest", "commitfest", "--watch");
  const getState = ({ versions, commitfest, watched }) => [versions.length, commitfest[0]?.status, watched];
  await expect.poll(createSeriesFieldGetter("closed-1", getState)).toEqual([1, "Withdrawn", false]);
  await expect.poll(createSeriesFieldGetter("open-1", getState)).toEqual([1, "Needs review", true]);

  archiveServer.threads[0].push(secondMail);
  entries[0].status = "Ready for Committer";
  await expect.poll(createSeriesFieldGetter("open-1", getState)).toEqual([2, "Ready for Committer", true]);
  expect((await server.tryCommand("show", "open-1@example.org")).stdout).toContain("Ready for Committer");
  const searchTitles = async (search) =>
    (await server.runCommand("list", "fest", "--search", search)).map(({ title }) => title);
  await expect.poll(() => searchTitles("commitfest:march is:ready")).toEqual(["About open"]);
  expect(await searchTitles("commitfest:March is:closed")).toEqual(["About closed"]);
});

test("an unreadable Commitfest entry is reported, and does not block other entries", async () => {
  archiveServer.threads = [createPlaceholderVersionMails("later", 1)];
  archiveServer.jsonResponses = {
    "/api/v1/commitfests/needs_ci": { commitfests: { open: { id: 5, name: "March" } } },
    "/api/v1/commitfests/5/patches": {
      patches: [1, 2].map((id) => ({ id, status: "Needs review", last_email_time: null })),
    },
    "/api/v1/patches/1/threads": "garbled",
    "/api/v1/patches/2/threads": { threads: [{ messageid: "later-1@example.org" }] },
  };
  await server.runCommand("project", "add", "garbled", ...createPollingOptions().flags);
  await server.runCommand("follow", "garbled", "commitfest");
  await expect
    .poll(async () => (await server.runCommand("sources", "garbled"))[0].problem)
    .toMatch(/patches\/1\/threads/);
  expect(await server.fetchSeries("later-1")).toBeDefined();
});

test("the archive is not polled for a ref comparison", async () => {
  const repo = await createTestProject(server, "private", {
    flags: ["--archive", `${archiveServer.url}/inbox/`, "--poll-seconds", 1],
  });
  repo.runGit("branch", "unpublished", repo.commit({ cost: "7\n" }));
  await server.runCommand("compare", "private", "main^", "unpublished");
  await server.runCommand(
    "import",
    "private",
    server.writeFile(createMbox(createPlaceholderVersionMails("mailed", 1, createCurrentDateFields()))),
    "--watch",
  );
  await expect
    .poll(() => archiveServer.requests.filter(({ path }) => path.includes("About+mailed")).length)
    .toBeGreaterThan(1);
  expect(archiveServer.requests.filter(({ path }) => path.includes("unpublished"))).toEqual([]);
});

test("a repository's password is sent to its server, and appears in no command line", async () => {
  const repo = new TestRepository(server.directory, { cost: "1\n" });
  repo.runGit("update-server-info");
  const commandLines = [];
  const serveGitRequest = (response) => {
    commandLines.push(...server.listProcesses().map(({ command }) => command));
    if (response.req.headers.authorization !== `Basic ${btoa("reader:p@ss'w$rd")}`)
      return response.writeHead(401, { "www-authenticate": "Basic" }).end();
    readFile(join(repo.path, ".git", response.req.url.split("?")[0])).then(
      (bytes) => response.end(bytes),
      () => response.writeHead(404).end(),
    );
  };
  archiveServer.responseOverrides = Array(1000).fill(serveGitRequest);
  await server.runCommand("project", "add", "locked");
  const body = { repo: archiveServer.url.replace("//", "//reader:p%40ss'w$rd@") };
  expect((await server.callApi("PATCH", "/projects/locked", { body })).body.branch).toBe("main");
  await server.runCommand("compare", "locked", "main", "main");
  expect(commandLines.join()).toContain("remote-http");
  expect(commandLines.join()).not.toContain("w$rd");
});

test("commits that reference a thread mark its series partly committed, and then committed", async () => {
  const repo = await createTestProject(server, "upstream", { flags: ["--poll-seconds", 1] });
  const steps = [{ cost: "the new cost is this\n" }, createGreetingChange("'good morning to all'")];
  const files = steps.map((step, index) => ({
    name: `000${index + 1}.patch`,
    content: formatPatch(`Step ${index}`, repo.createDiff(step)),
  }));
  const mails = [createMail({ id: "upstream", files }), createMail({ id: "thanks", replyTo: "upstream", minute: 5 })];
  repo.commit(steps[0], "Reworded by the committer\n\nDiscussion: https://postgr.es/m/thanks@example.org");
  await server.runCommand("import", "upstream", server.writeFile(createMbox(mails)));
  const fetchCommittedStatus = createSeriesFieldGetter("upstream", (series) => series.committed);
  await expect.poll(fetchCommittedStatus).toMatchObject({ state: "partly", patches: [1] });
  const sha = repo.commit(steps[1], "Greet all\n\nMessage-Id: <upstream@example.org>");
  await expect
    .poll(fetchCommittedStatus)
    .toMatchObject({ state: "committed", commits: expect.arrayContaining([expect.objectContaining({ sha })]) });
});

test("new mail triggers ten builds of a series in a day, and `watch` builds the rest", async () => {
  const repo = await createTestProject(server, "flood");
  const diffs = Array.from({ length: 13 }, (_, cost) => repo.createDiff({ cost: `${cost}\n` }));
  const mails = createVersionMails("flood", diffs);
  await server.runCommand("import", "flood", server.writeFile(mails[0]), "--watch");
  await server.runCommand("import", "flood", server.writeFile(createMbox(mails)));
  const waitForUnbuiltVersions = async () =>
    (await server.waitForSeries("flood-1@example.org")).versions.filter((version) => version.build.state !== "passed");
  const throttledVersions = await waitForUnbuiltVersions();
  expect(throttledVersions.map(({ number }) => number)).toEqual([2, 3]);
  expect(throttledVersions[0].apply.message).toMatch(/Daily quota of automatic builds reached/);
  await server.runCommand("watch", "flood-1@example.org");
  expect(await waitForUnbuiltVersions()).toEqual([]);
});
