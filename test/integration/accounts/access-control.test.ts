import { execa } from "execa";
import { afterAll, beforeAll, expect, test } from "vitest";
import { FakeRunner } from "../../support/fake-runner";
import { createTestProject, createThreadMbox } from "../../support/project";
import { TestServer } from "../../support/test-server";
import { createSignedInUser, submitSignInLink } from "../../support/users";

const server = new TestServer();
const repos = {};
let reviewer;

beforeAll(async () => {
  await server.start("--no-worker");
  for (const [name, flags] of Object.entries({ open: ["--public"], secret: [] })) {
    repos[name] = await createTestProject(server, name, { flags });
    await server.runCommand(
      "import",
      name,
      server.writeFile(createThreadMbox(name, [repos[name].createDiff({ cost: `${name}\n` })])),
      "--watch",
    );
  }
  reviewer = await createSignedInUser(server, "reviewer");
});
afterAll(() => server.remove());

const postAuthRequest = (path, body) =>
  fetch(`${server.url}/api/auth${path}`, {
    method: "POST",
    headers: { "content-type": "application/json", origin: server.url },
    body: JSON.stringify(body),
  });

test("the series list omits private projects, and runner events reject anonymous requests", async () => {
  const html = await (await fetch(server.url)).text();
  expect(html).toContain("About open");
  expect(html).not.toContain("secret");
  expect(await (await fetch(server.url, { headers: reviewer.headers })).text()).toContain("About secret");
  expect((await server.callApi("GET", "/events?runners=true", { token: null })).status).toBe(401);
});

test("sign-in preserves the URL of a private series, and a reader sees which role is missing", async () => {
  const pagePath = "/series/2/thread?mail=secret-1%40example.org";
  expect(new URL((await fetch(server.url + pagePath)).url).searchParams.get("next")).toBe(pagePath);
  const { headers } = await createSignedInUser(server, "onlooker", "reader");
  expect(await (await fetch(`${server.url}/series/2/review`, { headers })).text()).toContain(
    "Ask an admin for another role",
  );
});

test("cookie and Basic credentials are rejected in cross-origin requests", async () => {
  const createConcern = async (headers) =>
    (await server.callApi("POST", "/series/1/concerns", { token: null, body: { title: "t" }, headers })).status;
  const [origin, authorization] = ["https://elsewhere.example", `Basic ${btoa(`any:${server.token}`)}`];
  expect(await createConcern({ ...reviewer.headers, origin })).toBe(403);
  expect(await createConcern({ authorization, origin })).toBe(403);
  expect(await createConcern(reviewer.headers)).toBe(200);
});

test("the admin's sign-in link works once, and sign-up works only while open and creates a guest", async () => {
  expect(await submitSignInLink(server.signInLink)).toMatch(/session_token/);
  expect(await submitSignInLink(server.signInLink)).toBeUndefined();
  const newUser = { name: "A\u001b[31m stranger", email: "stranger@example.org", password: "long enough to pass" };
  expect((await (await postAuthRequest("/sign-up/email", newUser)).json()).code).toMatch(/SIGN_UP_DISABLED/);
  await server.runCommand("user", "sign-up", "open");
  expect((await postAuthRequest("/sign-up/email", { ...newUser, role: "admin" })).status).toBe(200);
  await server.runCommand("user", "sign-up", "closed");
  expect(await server.runCommand("user", "list")).toContainEqual({
    email: newUser.email,
    name: "A stranger",
    role: "guest",
    isConfirmed: false,
  });
});

test("setting a password through a reset link revokes other sessions", async () => {
  const user = await createSignedInUser(server, "forgetful", "reader");
  const { link } = await server.runCommand("user", "link", "forgetful@example.org");
  const headers = { cookie: await submitSignInLink(link), origin: server.url };
  const password = "a new password";
  expect((await server.callApi("POST", "/account/password", { token: null, headers, body: { password } })).status).toBe(
    200,
  );
  expect((await user.callApi("GET", "/account/tokens")).status).toBe(401);
  expect((await server.callApi("GET", "/account/tokens", { token: null, headers })).status).toBe(200);
  expect((await postAuthRequest("/sign-in/email", { email: "forgetful@example.org", password })).status).toBe(200);
});

test("a personal token authenticates its owner to the API and git until it is revoked", async () => {
  const reader = await createSignedInUser(server, "reader", "reader");
  const { token } = (await reader.callApi("POST", "/account/tokens", { name: "laptop" })).body;
  const fetchStatus = async (method, path) => (await server.callApi(method, path, { token })).status;
  expect([await fetchStatus("GET", "/series/2"), await fetchStatus("POST", "/series/2/watch")]).toEqual([200, 403]);
  expect((await reviewer.callApi("DELETE", "/account/tokens/laptop")).status).toBe(404);

  await expect.poll(async () => (await server.fetchSeries("secret-1")).versions[0].apply.state).toBe("applied");
  const { commit } = (await server.fetchSeries("secret-1")).versions[0].apply;
  const remoteUrl = `${server.url.replace("//", `//reader:${token}@`)}/api/v1/projects/secret/git`;
  const options = { cwd: repos.secret.path, env: { GIT_TERMINAL_PROMPT: "0", GIT_CONFIG_GLOBAL: "/dev/null" } };
  await execa("git", ["fetch", remoteUrl, `${commit}:refs/heads/series`], options);
  expect(repos.secret.runGit("show", "series:cost")).toBe("secret\n");

  await reader.callApi("DELETE", "/account/tokens/laptop");
  expect(await fetchStatus("GET", "/series/2")).toBe(401);
});

test("the first admin's role cannot be changed, and the data directory's token cannot be revoked", async () => {
  expect((await server.tryCommand("user", "role", "admin@patchbench.invalid", "reader")).exitCode).toBe(2);
  expect((await server.tryCommand("token", "revoke", "data folder")).exitCode).toBe(2);
  expect(await server.runCommand("token", "list")).toEqual([]);
});

test("only the runner that holds a lease can renew it, and a revoked token is rejected", async () => {
  const runner = await FakeRunner.register(server, "box");
  const lease = await runner.acquireLease();
  const sendHeartbeat = async (token) =>
    (await server.callApi("POST", `/leases/${lease.id}/heartbeat`, { token, body: {} })).status;
  expect(await sendHeartbeat((await server.runCommand("worker", "token", "other")).token)).toBe(409);
  expect(await sendHeartbeat(runner.token)).toBe(200);
  await server.runCommand("worker", "revoke", "box");
  expect(await sendHeartbeat(runner.token)).toBe(401);
});
