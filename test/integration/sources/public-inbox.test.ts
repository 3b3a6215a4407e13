import { afterAll, beforeAll, expect, test } from "vitest";
import { createFileDiff, createMail, createTopicDiff } from "../../support/mail-builders";
import { PublicInboxServer } from "../../support/mail-servers";
import { TestServer } from "../../support/test-server";

const server = new TestServer();
const inbox = new PublicInboxServer();
beforeAll(() => Promise.all([server.start("--no-worker"), inbox.start()]));
afterAll(() => Promise.all([server.remove(), inbox.remove()]));

/** Creates a cover letter and two patch mails in a new thread. */
function createInlineSeriesMails(
  name,
  version,
  patches = [createTopicDiff("first", version), createTopicDiff("second", version)],
) {
  const id = `${name}-v${version}`;
  const headers = { Date: new Date(Date.now() - 60_000 * (10 - version)).toUTCString() };
  const formatSubject = (part) =>
    `[PATCH v${version} ${part}/2] ${name}: ${part ? `step ${part}` : "don't wait (twice)"}`;
  const parts = patches.map((body, index) =>
    createMail({ id: `${id}-${index}`, replyTo: id, subject: formatSubject(index + 1), body, headers }),
  );
  return [createMail({ id, subject: formatSubject(0), body: "From here on\n>From there", headers }), ...parts];
}

const createInboxProject = (name) =>
  server.runCommand("project", "add", name, "--archive", inbox.url, "--poll-seconds", 1);
const createVersionLabelsGetter = (name) => async () =>
  (await server.fetchSeries(name))?.versions.map((version) => version.complete && version.label);

test("a link to one patch mail imports its thread byte for byte", async () => {
  await inbox.deliver(
    createInlineSeriesMails("a+b", 1, [createTopicDiff("first"), createFileDiff("NEWS", ["From now on"])]),
  );
  await createInboxProject("linked");
  const { series } = await server.runCommand(
    "import",
    "linked",
    "https://lore.kernel.org/all/a+b-v1-1@example.org/T/#u",
  );
  const mails = (await server.callApi("GET", `/series/${series[0].id}/mails`)).body.items;
  expect(mails.map(({ messageId }) => messageId)).toEqual(
    ["", "-0", "-1"].map((suffix) => `a+b-v1${suffix}@example.org`),
  );
  expect(mails[0].text.trim()).toBe("From here on\n>From there");
  expect((await fetch(mails[0].archiveUrl)).status).toBe(200);
  expect((await server.tryCommand("import", "linked", "absent@example.org")).stderr).toMatch(/has no mail absent/);
});

test("a watched series finds its next version in a new thread", async () => {
  await inbox.deliver(createInlineSeriesMails("polled", 1));
  await createInboxProject("polled");
  await server.runCommand("import", "polled", "polled-v1@example.org", "--watch");
  await inbox.deliver([...createInlineSeriesMails("polled", 2), ...createInlineSeriesMails("unrelated", 1)]);
  await expect.poll(createVersionLabelsGetter("polled-v1")).toEqual(["v1", "v2"]);
  // The background import refreshes the summaries only after it has stored the versions.
  await expect.poll(() => server.runCommand("list", "polled")).toHaveLength(1);
});

test("following an archive imports the whole list", async () => {
  await inbox.deliver(createInlineSeriesMails("whole", 1));
  await createInboxProject("whole");
  await server.runCommand("follow", "whole", "archive");
  await expect.poll(createVersionLabelsGetter("whole-v1")).toEqual(["v1"]);
  await inbox.deliver(createInlineSeriesMails("whole", 2));
  await expect.poll(createVersionLabelsGetter("whole-v1")).toEqual(["v1", "v2"]);
  expect(await server.runCommand("sources", "whole")).toMatchObject([{ kind: "archive", problem: null }]);
});

test("a wrong inbox URL is reported, and older mail is imported once the URL is corrected", async () => {
  await inbox.deliver(createInlineSeriesMails("mistyped", 1));
  await server.runCommand(
    "project",
    "add",
    "mistyped",
    "--archive",
    inbox.url.replace(/\/?$/, "s/"),
    "--poll-seconds",
    1,
  );
  await server.runCommand("follow", "mistyped", "archive");
  await expect
    .poll(async () => (await server.runCommand("sources", "mistyped"))[0].problem)
    .toMatch(/is not a public-inbox/);
  expect(
    await server.queryDatabase(
      `select from "Source" where error is not null and cursor::timestamptz < now() - interval '29 days'`,
    ),
  ).toHaveLength(1);
  await server.runCommand("project", "set", "mistyped", "--archive", inbox.url);
  await expect.poll(() => server.runCommand("list", "mistyped", "--search", "mistyped")).toHaveLength(1);
});
