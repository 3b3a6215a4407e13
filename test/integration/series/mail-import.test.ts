import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import {
  createMail,
  createMbox,
  createPatchAttachment,
  createTopicDiff,
  formatPatch,
} from "../../support/mail-builders";
import { createPlaceholderVersionMails } from "../../support/project";
import { TestServer } from "../../support/test-server";

const server = new TestServer();
beforeAll(() => server.start("--no-worker"));
afterAll(() => server.remove());

let projectCount = 0;
async function createEmptyProject() {
  const name = `p${++projectCount}`;
  await server.callApi("POST", "/projects", { body: { name } });
  return name;
}

function uploadMail(project, body) {
  const headers = { authorization: `Bearer ${server.token}` };
  return fetch(`${server.url}/api/v1/projects/${project}/mail`, { method: "POST", headers, body, duplex: "half" });
}

/** Returns all series of `project` without database-assigned IDs, so that two projects can be compared. */
async function fetchNormalizedSeries(project) {
  const seriesList = [];
  for (let cursor = ""; cursor !== null; ) {
    const { body } = await server.callApi("GET", `/projects/${project}/series?limit=200&after=${cursor}`);
    seriesList.push(...body.items);
    cursor = body.next;
  }
  const text = JSON.stringify(seriesList, (key, value) =>
    ["id", "url", "set", "project"].includes(key) ? undefined : value,
  );
  return JSON.parse(text).sort((left, right) => left.messageIds[0].localeCompare(right.messageIds[0]));
}

const fetchPatchCounts = async (project) =>
  (await fetchNormalizedSeries(project)).map((series) => series.versions.map((version) => version.patches.length));

function writeDirectory(name, files) {
  for (const [path, content] of Object.entries(files)) server.writeFile(content, join(name, path));
  return join(server.directory, name);
}

const [firstMail, secondMail, thirdMail] = createPlaceholderVersionMails("t", 3);
const formatTopicPatch = (tag, topic) => formatPatch(`Change ${topic}`, createTopicDiff(topic), tag);

test.each([
  ["a gzipped mbox", () => [server.writeFile(gzipSync(createMbox([firstMail, secondMail])))], [[1, 1]]],
  [
    ".eml files",
    () => [server.writeFile(secondMail.replaceAll("\n", "\r\n"), "b.eml"), server.writeFile(firstMail, "a.eml")],
    [[1, 1]],
  ],
  [
    "a Maildir",
    () => [
      writeDirectory("maildir", {
        "cur/1:2,S": firstMail,
        "new/2": secondMail,
        "tmp/3": thirdMail,
        "dovecot-uidlist": "3",
      }),
    ],
    [[1, 1]],
  ],
  [
    "a directory of mailboxes",
    () => [writeDirectory("boxes", { "2025/a.gz": gzipSync(firstMail), "2026/b": createMbox([secondMail]) })],
    [[1, 1]],
  ],
  [
    "a directory from git format-patch",
    () => [
      writeDirectory("sent", {
        "0001-a.patch": formatTopicPatch("PATCH 1/2", "a"),
        "0002-b.patch": formatTopicPatch("PATCH 2/2", "b"),
        "v2-0001-a.patch": formatTopicPatch("PATCH v2", "a"),
      }),
    ],
    [[2, 1]],
  ],
  [
    "a directory of bare diffs",
    () => [writeDirectory("bare", { "1.diff": createTopicDiff("a"), "2.diff": createTopicDiff("b") })],
    [[2]],
  ],
])("reads %s", async (_, createSources, expectedPatchCounts) => {
  const project = await createEmptyProject();
  expect(await server.runCommand("import", project, ...createSources())).toMatchObject({ warnings: [], refused: [] });
  expect(await fetchPatchCounts(project)).toEqual(expectedPatchCounts);
  expect((await server.runCommand("import", project, ...createSources())).added).toBe(0);
});

test("reads standard input", async () => {
  const project = await createEmptyProject();
  expect((await server.spawnCommand(["import", project, "-"], { input: firstMail })).stdout).toMatch(
    /Read 1 mail, 1 of them new/,
  );
});

test("reports the files in a directory that are not mail, and imports the rest", async () => {
  const { exitCode, stderr, stdout } = await server.tryCommand(
    "import",
    await createEmptyProject(),
    writeDirectory("mixed", { README: "Hello\n", mail: firstMail }),
  );
  expect([exitCode, stderr, stdout]).toEqual([
    0,
    expect.stringMatching(/README was skipped/),
    expect.stringMatching(/Read 1 mail/),
  ]);
});

test("stores a malformed mail byte for byte with a warning, and imports the other mails", async () => {
  const nestedParts = Array.from(
    { length: 200 },
    (_, depth) => `Content-Type: multipart/mixed; boundary=b${depth}\n\n--b${depth}\n`,
  );
  const malformedMail = createMail({ id: "deep", replyTo: "t-1", content: `${nestedParts.join("")}\nText\n--b0--\n` });
  const { mails, warnings, series } = await server.runCommand(
    "import",
    await createEmptyProject(),
    server.writeFile(createMbox([firstMail, malformedMail, secondMail])),
  );
  expect([mails, warnings, series[0].versions]).toEqual([3, [expect.stringMatching(/deep@example.org.*50/)], 2]);
  const storedMails = (await server.callApi("GET", `/series/${series[0].id}/mails`)).body.items;
  const storedMalformedMail = storedMails.find(({ warnings }) => warnings.length > 0);
  expect((await server.callApi("GET", `/series/${series[0].id}/mails/${storedMalformedMail.id}/raw`)).body).toBe(
    malformedMail,
  );
});

test("reports a mail over the size limit, and imports the other mails", async () => {
  const oversizedMail = createMail({ id: "huge", replyTo: "t-1", body: `${"x".repeat(1023)}\n`.repeat(65 * 1024) });
  const imported = await server.runCommand(
    "import",
    await createEmptyProject(),
    server.writeFile(createMbox([firstMail, oversizedMail, secondMail])),
  );
  expect(imported).toMatchObject({
    warnings: [expect.stringMatching(/huge@example.org.*64 MiB/)],
    series: [{ versions: 2 }],
  });
});

test.each([
  ["file", (text) => text.slice(0, -150)],
  ["gzip file", (text) => gzipSync(text).subarray(0, -60)],
])("a truncated %s is reported, and importing the complete one repairs the series", async (_, truncate) => {
  const [project, referenceProject] = [await createEmptyProject(), await createEmptyProject()];
  const completeMbox = createMbox([firstMail, secondMail, thirdMail]);
  expect((await server.tryCommand("import", project, server.writeFile(truncate(completeMbox)))).stderr).toMatch(
    /cut off/,
  );
  for (const name of [project, referenceProject]) await uploadMail(name, completeMbox);
  expect(await fetchNormalizedSeries(project)).toEqual(await fetchNormalizedSeries(referenceProject));
});

test.each([
  ["in its patch", [createPatchAttachment("v1", 1, "lexer")]],
  ["after its patch", [createPatchAttachment("v1", 1, "lexer"), { name: "runs.csv", content: "1,2\n".repeat(200) }]],
])("a mail that is truncated %s is replaced by the complete one, in one import or in two", async (_, files) => {
  const completeMail = createMail({ id: "cut", files });
  const truncatedMail = `${completeMail.slice(0, completeMail.lastIndexOf("\n", completeMail.length - 150))}\n`;
  for (const imports of [
    [[truncatedMail, completeMail]],
    [[truncatedMail], [completeMail]],
    [[completeMail, truncatedMail]],
  ]) {
    const project = await createEmptyProject();
    for (const mails of imports) await uploadMail(project, createMbox(mails));
    const [{ id }] = await server.runCommand("list", project);
    const { items } = (await server.callApi("GET", `/series/${id}/mails`)).body;
    expect(items).toMatchObject([{ warnings: [], version: 1 }]);
    expect((await server.callApi("GET", `/series/${id}/mails/${items[0].id}/raw`)).body).toBe(completeMail);
  }
});

test("a duplicate Message-ID is still reported after `derive`", async () => {
  const project = await createEmptyProject();
  await uploadMail(
    project,
    createMbox(["a", "b"].map((topic) => createMail({ id: "clash", files: [createPatchAttachment("v1", 1, topic)] }))),
  );
  await server.runCommand("derive", project);
  const { items } = (await server.callApi("GET", "/series/clash@example.org/mails")).body;
  expect(items.flatMap(({ warnings }) => warnings)).toEqual([
    expect.stringContaining("another mail has this Message-ID"),
  ]);
});

test("repeating an import that was killed with its server produces the same state as a clean import", async () => {
  const threads = Array.from({ length: 300 }, (_, number) => createPlaceholderVersionMails(`killed${number}`, 3));
  const file = server.writeFile(createMbox([0, 1, 2].flatMap((version) => threads.map((mails) => mails[version]))));
  const [project, referenceProject] = [await createEmptyProject(), await createEmptyProject()];
  const importProcess = server.spawnCommand(["import", project, "-"]);
  importProcess.stdin.on("error", () => {}).write(readFileSync(file).subarray(0, -1000));
  await expect.poll(() => server.fetchSeries("killed0-1")).toBeDefined();
  await server.stop("SIGKILL");
  importProcess.kill("SIGKILL");
  await expect
    .poll(() => server.listProcesses().filter(({ command }) => !command.includes("bin/postgres")))
    .toEqual([]);
  await server.start("--no-worker");
  const { added } = await server.runCommand("import", project, file);
  expect(added).toBeGreaterThan(0);
  expect(added).toBeLessThan(900);
  await server.runCommand("import", referenceProject, file);
  expect(await fetchNormalizedSeries(project)).toEqual(await fetchNormalizedSeries(referenceProject));
});

const createInlineMail = (id, tag, topic, fields) =>
  createMail({ id, subject: `[PATCH ${tag}] Change ${topic}`, body: createTopicDiff(topic), ...fields });
const MIXED_THREAD_MAILS = [
  ...createPlaceholderVersionMails("t", 3),
  createMail({
    id: "fix",
    replyTo: "t-2",
    from: "reviewer",
    minute: 9,
    files: [{ name: "fix.diff", content: createTopicDiff("typo") }],
  }),
  createMail({
    id: "cited",
    subject: "A new start",
    minute: 20,
    body: "https://postgr.es/m/t-3@example.org",
    files: [createPatchAttachment("v4", 1, "feature")],
  }),
  createMail({ id: "cover", subject: "[PATCH 0/2] Two steps", minute: 30 }),
  createInlineMail("one", "1/2", "one", { replyTo: "cover", minute: 30 }),
  createInlineMail("two", "2/2", "two", { replyTo: "one", minute: 30 }),
  createInlineMail("again", "v2 1/2", "one", { replyTo: "one", minute: 40 }),
  createMail({ id: "cover3", subject: "[PATCH v3 0/2] Two steps", minute: 60 }),
  createInlineMail("loose1", "v3 1/2", "one", { minute: 60 }),
  createInlineMail("loose2", "v3 2/2", "two", { minute: 61 }),
  createMail({ id: "talk", subject: "No patch here", minute: 70 }),
  createMail({ id: null, subject: "No id", minute: 80, files: [createPatchAttachment(null, 1, "nameless")] }),
];

test("mail order, duplicates, batching and concurrent imports do not change the derived series", async () => {
  const referenceProject = await createEmptyProject();
  await uploadMail(referenceProject, createMbox(MIXED_THREAD_MAILS));
  expect((await fetchPatchCounts(referenceProject)).map(String).sort()).toEqual(["1", "1,1,1,1", "2,2,2"]);
  const expected = await fetchNormalizedSeries(referenceProject);

  const mailSequences = fc.subarray(MIXED_THREAD_MAILS).chain((repeats) =>
    fc.shuffledSubarray([...MIXED_THREAD_MAILS, ...repeats], {
      minLength: MIXED_THREAD_MAILS.length + repeats.length,
    }),
  );
  const property = fc.asyncProperty(
    mailSequences,
    fc.integer({ min: 1, max: 6 }),
    fc.boolean(),
    async (mails, batchSize, isConcurrent) => {
      const project = await createEmptyProject();
      const uploads = [];
      for (let offset = 0; offset < mails.length; offset += batchSize) {
        uploads.push(uploadMail(project, createMbox(mails.slice(offset, offset + batchSize))));
        if (!isConcurrent) await uploads.at(-1);
      }
      for (const { status } of await Promise.all(uploads)) expect(status).toBe(200);
      expect(await fetchNormalizedSeries(project)).toEqual(expected);
    },
  );
  await fc.assert(property, { numRuns: fc.readConfigureGlobal().numRuns / 4 });
});
