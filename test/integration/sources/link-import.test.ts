import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from "vitest";
import { FakeArchiveServer } from "../../support/fake-archive-server";
import { createMail, createMbox } from "../../support/mail-builders";
import { createPlaceholderVersionMails } from "../../support/project";
import { TestServer } from "../../support/test-server";

const server = new TestServer({ PATCHBENCH_FETCH_TIMEOUT: "3" });
beforeAll(() => server.start("--no-worker"));
afterAll(() => server.remove());

const SPECIAL_CHARACTER_MESSAGE_ID = "a+b=c/d-2@example.org";
const THREAD_MAILS = createPlaceholderVersionMails("a+b=c/d", 3);
let archiveServer;
let project;
let projectCount = 0;

beforeEach(async () => {
  archiveServer = await new FakeArchiveServer().start();
  archiveServer.threads.push(THREAD_MAILS);
  project = `p${++projectCount}`;
  const body = {
    name: project,
    archive: `${archiveServer.url}/list/devel/`,
    commitfest: archiveServer.url,
    hackorum: archiveServer.url,
  };
  await server.callApi("POST", "/projects", { body });
});
afterEach(() => archiveServer.stop());

const importLink = (link = SPECIAL_CHARACTER_MESSAGE_ID) => server.tryCommand("import", project, link, "--json");
const parseVersionCounts = ({ stdout }) => JSON.parse(stdout).series.map(({ versions }) => versions);
const createFailureMatcher = (expectedError) => ({
  failed: true,
  stdout: "",
  stderr: expect.stringMatching(expectedError),
});

test.each([
  SPECIAL_CHARACTER_MESSAGE_ID,
  `<${SPECIAL_CHARACTER_MESSAGE_ID}>`,
  `https://www.postgresql.org/message-id/${encodeURIComponent(SPECIAL_CHARACTER_MESSAGE_ID)}`,
  `https://www.postgresql.org/message-id/flat/${encodeURIComponent(SPECIAL_CHARACTER_MESSAGE_ID)}#0123abcd`,
  `https://postgr.es/m/${SPECIAL_CHARACTER_MESSAGE_ID}`,
  "https://commitfest.postgresql.org/patch/41/",
  "https://commitfest.postgresql.org/52/41/",
  "https://hackorum.dev/topics/7",
])("%s imports the whole thread from the project's archive", async (link) => {
  archiveServer.jsonResponses["/api/v1/patches/41/threads"] = {
    threads: [{ messageid: SPECIAL_CHARACTER_MESSAGE_ID }],
  };
  archiveServer.jsonResponses["/topics/7/summary"] = {
    patchsets: [{ external_message_id: SPECIAL_CHARACTER_MESSAGE_ID }],
  };
  expect(parseVersionCounts(await importLink(link))).toEqual([3]);
  expect(archiveServer.requests.at(-1).headers["user-agent"]).toMatch(/^Patchbench/);
});

test.each([
  ["absent@example.org", /has no mail absent@example.org/],
  ["https://commitfest.postgresql.org/patch/9/", /has no entry 9/],
  ["https://example.org/about", /No mail found for/],
])("%s is rejected with a specific error", async (link, expectedError) => {
  expect(await importLink(link)).toMatchObject({ ...createFailureMatcher(expectedError), exitCode: 2 });
});

test("a hidden mail is not stored, and the rest of its thread is imported", async () => {
  archiveServer.hiddenMessageIds.add(SPECIAL_CHARACTER_MESSAGE_ID);
  expect(await importLink()).toMatchObject(createFailureMatcher(/may have hidden/));
  expect(JSON.parse((await importLink("a+b=c/d-1@example.org")).stdout).mails).toBe(2);
});

test("no request goes to the host in a link, or to another host in a redirect", async () => {
  const otherServer = await new FakeArchiveServer().start();
  try {
    expect(
      parseVersionCounts(
        await importLink(`${otherServer.url}/message-id/${encodeURIComponent(SPECIAL_CHARACTER_MESSAGE_ID)}`),
      ),
    ).toEqual([3]);
    archiveServer.responseOverrides.push((response) =>
      response.writeHead(302, { location: `${otherServer.url}/message-id/mbox/x` }).end(),
    );
    expect(await importLink()).toMatchObject(createFailureMatcher(/not a host of this project/));
    expect(otherServer.requests).toEqual([]);
  } finally {
    otherServer.stop();
  }
});

test("a redirect loop ends with an error", async () => {
  archiveServer.responseOverrides = Array(20).fill((response) => response.writeHead(301, { location: "/again" }).end());
  expect(await importLink()).toMatchObject(createFailureMatcher(/redirected or refused 6 requests/));
});

test("a request is retried after a short Retry-After", async () => {
  archiveServer.responseOverrides.push((response) => response.writeHead(429, { "retry-after": "1" }).end());
  expect(parseVersionCounts(await importLink())).toEqual([3]);
  expect(archiveServer.requests[1].time - archiveServer.requests[0].time).toBeGreaterThanOrEqual(1000);
});

test("a long Retry-After blocks later requests", async () => {
  archiveServer.responseOverrides.push((response) => response.writeHead(429, { "retry-after": "3600" }).end());
  for (const _ of [1, 2]) expect(await importLink()).toMatchObject(createFailureMatcher(/is busy. Try again after/));
  expect(archiveServer.requests).toHaveLength(1);
});

const TRUNCATED_MBOX = createMbox(THREAD_MAILS).slice(0, -200);

test.each([
  ["sends no response", () => {}, /No response from .*timed out after 3 s/],
  ["responds with 500", (response) => response.writeHead(500).end("Sorry"), /returned HTTP 500/],
  ["responds with HTML", (response) => response.end("<html>Are you a robot?</html>"), /other than mail/],
  ["stalls", (response) => response.write(TRUNCATED_MBOX), /cut off by .*timed out after 3 s/],
  ["closes the connection", (response) => response.write(TRUNCATED_MBOX, () => response.destroy()), /cut off by/],
])(
  "an archive that %s leaves no partial mail, and the next import is complete",
  async (_, responseOverride, expectedError) => {
    archiveServer.responseOverrides.push(responseOverride);
    expect(await importLink()).toMatchObject(createFailureMatcher(expectedError));
    const imported = JSON.parse((await importLink()).stdout);
    expect(imported).toMatchObject({ mails: 3, warnings: [], series: [{ versions: 3 }] });
    expect((await server.callApi("GET", `/series/${imported.series[0].id}`)).body.sidePatches).toEqual([]);
  },
);

test("a host receives one request at a time", async () => {
  const names = ["a", "b", "c", "d"];
  archiveServer.threads.push(...names.map((id) => [createMail({ id })]));
  const responses = await Promise.all(
    names.map((id) => server.callApi("POST", `/projects/${project}/links`, { body: { link: `${id}@example.org` } })),
  );
  expect(responses.map(({ body }) => body.added)).toEqual([1, 1, 1, 1]);
  expect(archiveServer.maxConcurrentRequests).toBe(1);
});

test("the error for a project without an archive explains how to set one", async () => {
  await server.runCommand("project", "add", "bare");
  expect(await server.tryCommand("import", "bare", SPECIAL_CHARACTER_MESSAGE_ID)).toMatchObject(
    createFailureMatcher(/project set bare --archive/),
  );
});
