import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, expect, test } from "vitest";
import { decryptSecret } from "@/lib/util/secret-encryption";
import { FakeArchiveServer } from "../../support/fake-archive-server";
import { DovecotServer } from "../../support/mail-servers";
import { createPlaceholderVersionMails } from "../../support/project";
import { TestRepository } from "../../support/test-repository";
import { TestServer } from "../../support/test-server";
import { createSignedInUser } from "../../support/users";

const REPOSITORY_PASSWORD = "repository-password";
const [server, restoredServer] = [new TestServer(), new TestServer()];
const [dovecot, archiveServer] = [new DovecotServer(), new FakeArchiveServer()];
const backupPath = join(server.directory, "backup");
let [repositoryUrl, secretKey, reviewer, feedUrl] = [];

const followMailbox = (targetServer) =>
  targetServer.spawnCommand(["follow", "p", dovecot.url], { env: { PATCHBENCH_IMAP_PASSWORD: dovecot.password } });

async function expectSourceErrors(targetServer, expectedErrors) {
  await targetServer.queryDatabase(`update "Source" set "checkedAt" = null`);
  const fetchErrors = async () =>
    (await targetServer.callApi("GET", "/projects/p/sources")).body.map(({ checkedAt, problem }) =>
      checkedAt ? problem : "unchecked",
    );
  await expect.poll(fetchErrors).toEqual(expectedErrors);
}

async function createBackupSql() {
  await server.runCommand("backup", backupPath);
  return (await execa("pg_restore", ["--file=-", backupPath])).stdout;
}

/** The table, column and row condition of the mailbox password and the two signing secrets. */
const SECRET_COLUMNS = [
  ['"Source"', "password", "password is not null"],
  ['"User"', '"feedSecret"', "email = 'reviewer@example.org'"],
  ['"Setting"', "value", "name = 'session-secret'"],
];

async function loadDecryptedSecret([table, column, condition]) {
  const [{ stored }] = await server.queryDatabase(`select ${column} as stored from ${table} where ${condition}`);
  return decryptSecret(stored);
}

beforeAll(async () => {
  await Promise.all([server.start("--no-worker"), dovecot.start(), archiveServer.start()]);
  const repository = new TestRepository(server.directory, { cost: "1\n" });
  repository.runGit("update-server-info");
  archiveServer.responseOverrides = Array(10_000).fill((response) => {
    if (response.req.headers.authorization !== `Basic ${btoa(`reader:${REPOSITORY_PASSWORD}`)}`)
      return response.writeHead(401, { "www-authenticate": "Basic" }).end();
    readFile(join(repository.path, ".git", response.req.url.split("?")[0])).then(
      (bytes) => response.end(bytes),
      () => response.writeHead(404).end(),
    );
  });
  repositoryUrl = archiveServer.url.replace("//", `//reader:${REPOSITORY_PASSWORD}@`);
  await server.runCommand("project", "add", "p", "--repo", repositoryUrl, "--poll-seconds", 1);
  await dovecot.deliver(createPlaceholderVersionMails("t", 1));
  await followMailbox(server);
  reviewer = await createSignedInUser(server, "reviewer");
  feedUrl = (await reviewer.callApi("GET", "/account/inbox")).body.feed;
  secretKey = readFileSync(join(server.env.PATCHBENCH_DATA, "secret.key"), "utf8").trim();
  process.env.PATCHBENCH_SECRET_KEY = secretKey;
  for (const targetServer of [server, restoredServer]) targetServer.env.PATCHBENCH_SECRET_KEY = undefined;
});
afterAll(() => Promise.all([server.remove(), restoredServer.remove(), dovecot.remove(), archiveServer.stop()]));

async function expectNoSecretInBackup() {
  const secrets = [REPOSITORY_PASSWORD, secretKey, ...(await Promise.all(SECRET_COLUMNS.map(loadDecryptedSecret)))];
  expect(secrets).toContain(dovecot.password);
  const dump = await createBackupSql();
  expect(dump).toContain(dovecot.url);
  expect(secrets.filter((secret) => dump.includes(secret))).toEqual([]);
}

test("stored passwords work, and a backup contains neither the passwords nor the key", async () => {
  await expectSourceErrors(server, [null, null]);
  await expectNoSecretInBackup();
});

test("plaintext secrets from an earlier release are encrypted at startup, and sessions and feeds stay valid", async () => {
  for (const [table, column, condition] of SECRET_COLUMNS)
    await server.queryDatabase(
      `update ${table} set ${column} = '${await loadDecryptedSecret([table, column, condition])}' where ${condition}`,
    );
  await server.queryDatabase(`update "Project" set repo = '${repositoryUrl}'`);
  await server.stop();
  await server.start("--no-worker", "--port", new URL(server.url).port);
  await expectSourceErrors(server, [null, null]);
  await expectNoSecretInBackup();
  expect([(await reviewer.callApi("GET", "/account")).status, (await fetch(feedUrl)).status]).toEqual([200, 200]);
});

test("a restore without the key lists the secrets to enter again, and restores all other data", async () => {
  const [repositoryError, mailboxError] = [
    /repository .* `patchbench project set/,
    /mailbox .* `patchbench follow p /,
  ].map((pattern) => expect.stringMatching(pattern));
  const { warnings } = await restoredServer.runCommand("restore", backupPath);
  expect(warnings).toEqual([repositoryError, mailboxError, expect.stringContaining("feed URLs")]);
  await restoredServer.start("--no-worker");
  expect((await restoredServer.fetchSeries("t-1")).versions).toHaveLength(1);
  await expectSourceErrors(restoredServer, [mailboxError, repositoryError]);

  await restoredServer.runCommand("project", "set", "p", "--repo", repositoryUrl);
  await expectSourceErrors(restoredServer, [mailboxError, null]);
});

test("with the original key in PATCHBENCH_SECRET_KEY, a restored server decrypts both old and new secrets", async () => {
  await restoredServer.stop();
  restoredServer.env.PATCHBENCH_SECRET_KEY = secretKey;
  await restoredServer.start("--no-worker");
  await expectSourceErrors(restoredServer, [null, null]);
  expect((await fetch(feedUrl.replace(server.url, restoredServer.url))).status).toBe(200);
});
