import { once } from "node:events";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Settings } from "@/cli/serve/settings";
import { createMail, createMbox, formatPatch } from "../../support/mail-builders";
import { createTestProject } from "../../support/project";
import { REPOSITORY_ROOT, TestServer } from "../../support/test-server";
import { createSignedInUser } from "../../support/users";

const server = new TestServer();
const SCRIPT_MARKUP = `<script>alert(1)</script>`;
const INJECTION_TEXT = `--upload-pack=x'; drop table "Mail"; \u001b[2J\u009b2J ${SCRIPT_MARKUP}`;

beforeAll(async () => {
  await server.start("--no-worker");
  const repo = await createTestProject(server, "p", { flags: ["--public"] });
  const files = [
    {
      name: "v1-0001-a.patch",
      content: formatPatch(INJECTION_TEXT, repo.createDiff({ "--output=x": `${SCRIPT_MARKUP}\n`, ":(top)*": "1\n" })),
    },
    {
      type: "text/html",
      disposition: "inline; filename*=UTF-8''page%0D%0ASet-Cookie%3A%20a%3Db.html",
      content: SCRIPT_MARKUP,
    },
  ];
  const headers = { From: `=?utf-8?b?${Buffer.from(INJECTION_TEXT).toString("base64")}?= <author@example.org>` };
  await server.runCommand(
    "import",
    "p",
    server.writeFile(
      createMbox([createMail({ id: "t-1", subject: INJECTION_TEXT, body: INJECTION_TEXT, files, headers })]),
    ),
    "--watch",
  );
  await server.runCommand(
    "concern",
    "add",
    1,
    `--title=${INJECTION_TEXT}`,
    "--note",
    `${SCRIPT_MARKUP} [a](javascript:alert(1))`,
  );
});
afterAll(() => server.remove());

test("the server listens on loopback, and rejects an unknown Host header", async () => {
  const { port } = new URL(server.url);
  const listenAddresses = ["tcp", "tcp6"].flatMap(
    (table) =>
      readFileSync(`/proc/net/${table}`, "utf8").match(
        new RegExp(`\\w+(?=:${Number(port).toString(16).toUpperCase().padStart(4, "0")} \\w+:0000 0A)`, "g"),
      ) ?? [],
  );
  expect(listenAddresses).toEqual(["0100007F"]);
  const fetchStatusForHost = async (host, path) =>
    (await once(get(server.url + path, { headers: { host } }), "response"))[0].resume().statusCode;
  for (const path of ["/", "/api/v1/series", "/sign-in"])
    expect([
      await fetchStatusForHost(`rebound.example:${port}`, path),
      await fetchStatusForHost("localhost.example", path),
      await fetchStatusForHost("localhost:8080", path),
    ]).toEqual([403, 403, 200]);
});

test("mail text is escaped on every page, and the content security policy allows only nonced scripts", async () => {
  await expect.poll(async () => (await server.fetchSeries("t-1")).versions[0].apply.state).toBe("applied");
  const nonces = new Set();
  const paths = [
    "/",
    "/?search=table",
    ...["", "/thread", "/changes/1", "/concerns", "/correct", "/patches/1"].map((tab) => `/series/1${tab}`),
  ];
  for (const path of paths) {
    const response = await fetch(server.url + path);
    const [html, policy] = [await response.text(), response.headers.get("content-security-policy")];
    const [, nonce] = /^default-src 'none'; script-src 'nonce-(.{24})' 'strict-dynamic';/.exec(policy);
    nonces.add(nonce);
    expect(html).toContain("&lt;script&gt;");
    expect(html).not.toMatch(/href="javascript/);
    expect(
      html.match(/<script[^>]*>/g).filter((tag) => !tag.includes(nonce)),
      path,
    ).toEqual([]);
  }
  expect(nonces.size).toBe(paths.length);
});

test("an attachment, mail or log cannot be rendered as HTML or inject a header", async () => {
  await expect.poll(async () => (await server.fetchSeries("t-1")).versions[0].build.run).toBeTruthy();
  const { run } = (await server.fetchSeries("t-1")).versions[0].build;
  for (const path of [
    "/series/1/mails/1/attachments/2",
    "/series/1/mails/1/raw",
    "/series/1/versions/1/mbox",
    `/runs/${run}`,
    "/feeds/series",
  ]) {
    const { status, headers } = await server.callApi("GET", path, { token: null });
    expect([status, headers.get("x-content-type-options"), headers.get("set-cookie")], path).toEqual([
      200,
      "nosniff",
      null,
    ]);
    expect(headers.get("content-security-policy")).toMatch(/default-src 'none'.*sandbox$/);
    expect(headers.get("content-type")).not.toContain("html");
  }
});

test.each([
  ["show", 1],
  ["show", 1, "--json"],
  ["search", "table"],
  ["list", "p"],
  ["concern", "list", 1],
])("`%s` prints no control characters from mail", async (...args) => {
  const { stdout } = await server.tryCommand(...args);
  expect(stdout).toContain("drop table");
  expect(stdout).not.toMatch(/[^\P{Cc}\n\t]/u);
});

test("a backup contains no token, cookie, sign-in link or password in plaintext", async () => {
  const user = await createSignedInUser(server, "careful");
  await user.callApi("POST", "/account/password", { password: "a long password" });
  const secrets = [
    server.token,
    "a long password",
    decodeURIComponent(user.headers.cookie).split(/[=.]/)[2],
    (await user.callApi("POST", "/account/tokens", { name: "laptop" })).body.token,
    (await server.runCommand("worker", "token", "box")).token,
    new URL((await server.runCommand("user", "link")).link).searchParams.get("token"),
  ];
  const { file } = await server.runCommand("backup", join(server.directory, "backup"));
  const { stdout } = await execa("pg_restore", ["--file=-", file]);
  expect(stdout).toContain("careful@example.org");
  expect(secrets.filter((secret) => stdout.includes(secret))).toEqual([]);
});

test.each([
  ["PATCHBENCH_ORIGIN", "patchbench.example.org/path"],
  ["DATABASE_URL", "mysql://user:secret@host/db"],
  ["PATCHBENCH_LOG_LEVEL", "loud"],
  ["PATCHBENCH_CACHE_GIB", "20G"],
  ["PATCHBENCH_POSTGRES", "/nowhere"],
])("an invalid %s is rejected at startup", async (name, value) => {
  const { exitCode, stderr } = await server.spawnCommand(["serve"], { env: { [name]: value, PATCHBENCH_ORIGN: "x" } });
  expect([exitCode, stderr]).toEqual([
    2,
    expect.stringMatching(new RegExp(`PATCHBENCH_ORIGN is not a Patchbench setting.*\\n.*${name}: `)),
  ]);
  expect(stderr).not.toContain("secret");
});

test("docs/settings.md lists every setting", () => {
  const documentedSettings = readFileSync(join(REPOSITORY_ROOT, "docs/settings.md"), "utf8").match(/(?<=^\| `)\w+/gm);
  expect(documentedSettings.sort()).toEqual(Object.keys(Settings.shape).sort());
});

test("without a sandbox the server runs, and both its log and `doctor` explain why it cannot build", async () => {
  const serverWithoutSandbox = new TestServer();
  mkdirSync(join(serverWithoutSandbox.directory, "path"));
  for (const name of ["git", "sh", "id", "rm", "chown"])
    symlinkSync(`/usr/bin/${name}`, join(serverWithoutSandbox.directory, "path", name));
  serverWithoutSandbox.env.PATH = join(serverWithoutSandbox.directory, "path");
  try {
    await serverWithoutSandbox.start();
    await expect.poll(() => serverWithoutSandbox.log).toMatch(/No sandbox.*bubblewrap[\s\S]*The server keeps running/);
    expect(await serverWithoutSandbox.runCommand("project", "add", "p")).toMatchObject({ name: "p" });
    const getSandboxState = (findings) => findings.find(({ name }) => name === "Sandbox").state;
    expect([
      getSandboxState(await serverWithoutSandbox.runCommand("doctor")),
      getSandboxState(await server.runCommand("doctor")),
    ]).toEqual(["warning", "good"]);
    expect(await serverWithoutSandbox.tryCommand("doctor", "--runner")).toMatchObject({
      exitCode: 1,
      stdout: expect.stringMatching(/✗ Runner +lacks bubblewrap.*\n +(To install|Install)/),
    });
  } finally {
    await serverWithoutSandbox.remove();
  }
});

test("only the auth routes that the pages use are exposed, with a request size limit", async () => {
  const postAuthRequest = async (path, body) =>
    (
      await fetch(`${server.url}/api/auth/${path}`, {
        method: "POST",
        headers: { "content-type": "application/json", origin: server.url },
        body,
      })
    ).status;
  expect([
    await postAuthRequest("sign-in/magic-link", "{}"),
    await postAuthRequest("update-user", "{}"),
    await postAuthRequest("sign-in/email", " ".repeat(3e6)),
  ]).toEqual([404, 404, 413]);
});
