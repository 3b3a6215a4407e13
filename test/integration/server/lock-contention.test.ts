import { once } from "node:events";
import { chmodSync, existsSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { dirname, join } from "node:path";
import { execaSync } from "execa";
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from "vitest";
import { ADVISORY_LOCK_NAMESPACES } from "@/lib/db/client";
import { ExternalDatabase, killProcessTree } from "../../support/external-processes";
import { createMbox } from "../../support/mail-builders";
import { DovecotServer } from "../../support/mail-servers";
import { createPlaceholderVersionMails, createTestProject } from "../../support/project";
import { TestServer } from "../../support/test-server";

/** Exceeds the size of the connection pool. */
const REQUEST_COUNT = 12;

const server = new TestServer();
const standbyServer = new TestServer();
const dovecot = new DovecotServer();
let database;

const blockFlagPath = join(server.directory, "block-fetch");
const blockedMarkerPath = join(server.directory, "fetch-blocked");
// While the flag file exists, `git fetch` creates the marker file and waits.
const gitWrapperPath = server.writeFile(
  `#!/bin/sh
case " $* " in *" fetch "*)
  while [ -e ${blockFlagPath} ]; do : >${blockedMarkerPath}; sleep 0.1; done
esac
exec ${execaSync("sh", ["-c", "command -v git"]).stdout} "$@"
`,
  "bin/git",
);
chmodSync(gitWrapperPath, 0o755);
server.env.PATH = `${dirname(gitWrapperPath)}:${process.env.PATH}`;

const unblockFetch = () => rmSync(blockFlagPath, { force: true });

beforeAll(async () => {
  database = await ExternalDatabase.start(server);
  standbyServer.env = { ...server.env };
  await Promise.all([server.start("--no-worker"), dovecot.start()]);
});
afterEach(unblockFetch);
afterAll(async () => {
  await Promise.all([server.stop(), standbyServer.stop()]);
  await database?.stop();
  await Promise.all([server.remove(), standbyServer.remove(), dovecot.remove()]);
});

/** Returns one row per connection that holds or waits for the lock whose ID `idQuery` selects. */
const loadLockRows = (namespace, idQuery) =>
  server.queryDatabase(`
    select pid, granted from pg_locks
    where locktype = 'advisory' and classid::int = ${ADVISORY_LOCK_NAMESPACES[namespace]} and objid::int = (${idQuery})
    order by granted desc`);
const loadMirrorLockRows = (project) => loadLockRows("mirror", `select id from "Project" where name = '${project}'`);

const compareBranches = (project) =>
  server.callApi("POST", `/projects/${project}/comparisons`, { body: { base: "main", refs: ["work"] } });

/** Creates a project, and starts a comparison that holds its mirror lock until `unblockFetch` is called. */
async function startBlockedComparison(project) {
  const repo = await createTestProject(server, project);
  await server.waitUntilIdle(project);
  repo.runGit("checkout", "-qb", "work");
  repo.commit({ cost: "7\n" });
  rmSync(blockedMarkerPath, { force: true });
  writeFileSync(blockFlagPath, "");
  const pendingResponse = compareBranches(project);
  await expect.poll(() => existsSync(blockedMarkerPath)).toBe(true);
  await expect.poll(() => loadMirrorLockRows(project)).toMatchObject([{ granted: true }]);
  return { pendingResponse };
}

test("a stalled git remote blocks only the requests that need the mirror", async () => {
  const { pendingResponse } = await startBlockedComparison("stalled");
  const queuedResponses = Array.from({ length: REQUEST_COUNT }, () => compareBranches("stalled"));
  const importResults = await Promise.all(
    Array.from({ length: REQUEST_COUNT }, (_, index) => {
      const mboxPath = server.writeFile(createMbox(createPlaceholderVersionMails(`thread${index}`, 1)));
      return server.runCommand("import", "stalled", mboxPath);
    }),
  );
  expect(importResults.map(({ added }) => added)).toEqual(Array(REQUEST_COUNT).fill(1));
  expect((await server.callApi("GET", "/health")).status).toBe(200);
  expect(await server.fetchSeries("thread0-1")).toBeDefined();
  // At most one connection each for the web process and the background jobs.
  expect((await loadMirrorLockRows("stalled")).length).toBeLessThanOrEqual(2);

  unblockFetch();
  for (const { body } of await Promise.all([pendingResponse, ...queuedResponses]))
    expect(body).toMatchObject({ versions: [{ patches: [{ files: ["cost"] }] }] });
});

test("the server survives the termination of a lock connection, and acquires the lock again", async () => {
  const { pendingResponse } = await startBlockedComparison("terminated");
  const [{ pid }] = await loadMirrorLockRows("terminated");
  await server.queryDatabase(`select pg_terminate_backend(${pid})`);
  await expect.poll(async () => (await loadMirrorLockRows("terminated")).map((row) => row.pid)).not.toContain(pid);
  expect((await server.callApi("GET", "/health")).status).toBe(200);

  unblockFetch();
  expect((await pendingResponse).body.versions).toHaveLength(1);
  expect((await compareBranches("terminated")).body.versions).toHaveLength(1);
});

/** Starts a loopback proxy for Dovecot that counts the connections that it has accepted. */
async function startImapProxy() {
  const proxy = { url: "", connectionCount: 0 };
  const listener = createServer((socket) => {
    proxy.connectionCount++;
    const upstream = connect(dovecot.port, "127.0.0.1");
    socket.on("error", () => upstream.destroy()).pipe(upstream);
    upstream.on("error", () => socket.destroy()).pipe(socket);
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void listener.close());
  proxy.url = dovecot.url.replace(`:${dovecot.port}/`, `:${listener.address().port}/`);
  return proxy;
}

// Must be the last test, since it kills `server`.
test("one process follows a mailbox, and another takes over when it is killed", async () => {
  const proxy = await startImapProxy();
  const mails = createPlaceholderVersionMails("followed", 2);
  const fetchVersionCount = async (testServer) => (await testServer.fetchSeries("followed-1"))?.versions.length;
  await dovecot.deliver([mails[0]]);
  await server.callApi("POST", "/projects", { body: { name: "followed", pollSeconds: 1 } });
  await server.spawnCommand(["follow", "followed", proxy.url], { env: { PATCHBENCH_IMAP_PASSWORD: dovecot.password } });
  await expect.poll(() => fetchVersionCount(server)).toBe(1);

  await standbyServer.start("--no-worker");
  await expect
    .poll(() => loadLockRows("source", `select id from "Source" where kind = 'imap'`))
    .toMatchObject([{ granted: true }, { granted: false }]);
  expect(proxy.connectionCount).toBe(1);

  killProcessTree(server.process.pid);
  await server.process;
  await dovecot.deliver([mails[1]]);
  await expect.poll(() => fetchVersionCount(standbyServer)).toBe(2);
  expect(proxy.connectionCount).toBe(2);
});
