import { afterAll, beforeAll, expect, test } from "vitest";
import { createMbox } from "../../support/mail-builders";
import { DovecotServer } from "../../support/mail-servers";
import { createPlaceholderVersionMails } from "../../support/project";
import { TestServer } from "../../support/test-server";

const server = new TestServer();
const dovecot = new DovecotServer();
beforeAll(() => Promise.all([server.start("--no-worker"), dovecot.start()]));
afterAll(() => Promise.all([server.remove(), dovecot.remove()]));

async function followMailbox(project, { url = dovecot.url, password = dovecot.password, flags = [] } = {}) {
  await server.callApi("POST", "/projects", { body: { name: project, pollSeconds: 1 } });
  return server.spawnCommand(["follow", project, url, ...flags], { env: { PATCHBENCH_IMAP_PASSWORD: password } });
}

async function createMailbox(name) {
  await dovecot.withClient((client) => client.mailboxCreate(name));
  return dovecot.url.replace("INBOX", encodeURIComponent(name));
}

const createVersionCountGetter = (name) => async () => (await server.fetchSeries(`${name}-1`))?.versions.length;
const createSourceErrorGetter = (project) => async () =>
  (await server.callApi("GET", `/projects/${project}/sources`)).body[0].problem;

test("existing and new mail is imported across restarts of either server, and stays unread", async () => {
  const mails = createPlaceholderVersionMails("live", 4);
  await dovecot.deliver(mails.slice(0, 1));
  await followMailbox("live");
  await expect.poll(createVersionCountGetter("live")).toBe(1);
  await dovecot.deliver([mails[1]]);
  await expect.poll(createVersionCountGetter("live")).toBe(2);

  await dovecot.stop();
  await expect.poll(createSourceErrorGetter("live")).toMatch(/Cannot read the mailbox/);
  await dovecot.start();
  await dovecot.deliver([mails[2]]);
  await expect.poll(createVersionCountGetter("live")).toBe(3);

  await server.stop();
  await dovecot.deliver([mails[3]]);
  await server.start("--no-worker");
  await expect.poll(createVersionCountGetter("live")).toBe(4);
  await expect.poll(createSourceErrorGetter("live")).toBe(null);
  expect(await dovecot.withClient((client) => client.status("INBOX", { unseen: true }))).toMatchObject({ unseen: 4 });

  // IMAP uses CRLF line endings and an mbox uses LF, but they are the same mails.
  expect(await server.runCommand("import", "live", server.writeFile(createMbox(mails)))).toMatchObject({
    added: 0,
    warnings: [],
  });
  await server.runCommand("unfollow", "live", "imap");
  expect(await server.runCommand("sources", "live")).toEqual([]);
});

test("a recreated mailbox is read from the beginning", async () => {
  const mails = createPlaceholderVersionMails("anew", 3);
  const url = await createMailbox("Liste à part");
  await dovecot.deliver(mails.slice(0, 2), "Liste à part");
  await followMailbox("anew", { url });
  await expect.poll(createVersionCountGetter("anew")).toBe(2);
  await dovecot.withClient((client) => client.mailboxDelete("Liste à part"));
  await createMailbox("Liste à part");
  await dovecot.deliver([mails[2]], "Liste à part");
  await expect.poll(createVersionCountGetter("anew")).toBe(3);
});

test("--watch watches only series with recent mail", async () => {
  const url = await createMailbox("Watched");
  const headers = { Date: new Date().toUTCString() };
  const oldDateFields = { headers: { Date: "Mon, 1 Jan 2001 00:00:00 +0000" } };
  await dovecot.deliver(
    [
      ...createPlaceholderVersionMails("old", 1, oldDateFields),
      ...createPlaceholderVersionMails("new", 1, { headers }),
    ],
    "Watched",
  );
  await followMailbox("watched", { url, flags: ["--watch"] });
  await expect.poll(async () => (await server.fetchSeries("new-1"))?.watched).toBe(true);
  expect((await server.fetchSeries("old-1")).watched).toBe(false);
});

test("a wrong password or mailbox is reported, and the password is never shown", async () => {
  await followMailbox("locked", { password: "wrong-secret" });
  await expect.poll(createSourceErrorGetter("locked")).toMatch(/Authentication failed/);
  expect((await server.tryCommand("sources", "locked", "--json")).stdout + server.log).not.toContain("wrong-secret");
  await followMailbox("locked", { url: dovecot.url.replace("INBOX", "Nowhere") });
  await expect.poll(createSourceErrorGetter("locked")).toMatch(/Nowhere/);
});
