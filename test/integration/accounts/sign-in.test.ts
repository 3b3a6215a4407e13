import { once } from "node:events";
import { request } from "node:http";
import { afterAll, beforeAll, expect, test } from "vitest";
import { LIMITS } from "@/lib/config/limits";
import { ExternalDatabase } from "../../support/external-processes";
import { createMail, createMbox } from "../../support/mail-builders";
import { createPlaceholderVersionMails } from "../../support/project";
import { TestServer } from "../../support/test-server";
import { submitSignInLink } from "../../support/users";

const PASSWORD = "a long password";
const server = new TestServer();
let database;
let clientCount = 1;

beforeAll(async () => {
  database = await ExternalDatabase.start(server);
  await server.start("--no-worker");
});
afterAll(async () => {
  await server.stop();
  await database.stop();
  await server.remove();
});

/** Each request comes from another loopback address, so the limit per client address never applies. */
async function postAuthRequest(path, body) {
  const headers = { "content-type": "application/json", origin: server.url };
  const options = { method: "POST", headers, localAddress: `127.0.0.${++clientCount}` };
  const [response] = await once(
    request(`${server.url}/api/auth/${path}`, options).end(JSON.stringify(body)),
    "response",
  );
  return { status: response.resume().statusCode, cookie: response.headers["set-cookie"]?.[0].split(";")[0] };
}

const signIn = async (email, password = PASSWORD) =>
  (await postAuthRequest("sign-in/email", { email, password })).status;
const callApiWithCookie = (cookie, method, path, body) =>
  server.callApi(method, path, { token: null, headers: { cookie, origin: server.url }, body });
const setPassword = (cookie, password = PASSWORD) =>
  callApiWithCookie(cookie, "POST", "/account/password", { password });
const createInvitation = async (email) => (await server.callApi("POST", "/people", { body: { email } })).body.link;
const createSignInLink = async (email) => (await server.callApi("POST", `/people/${email}/links`)).body.link;

async function signUp(email) {
  await server.callApi("POST", "/sign-up");
  return (await postAuthRequest("sign-up/email", { name: "Stranger", email, password: PASSWORD })).cookie;
}

// Must be the first test: it needs the first request with a cookie that the web process receives.
test("sign-in recovers if the database was down during the first request with a cookie", async () => {
  await database.stop();
  expect((await callApiWithCookie("unrelated=1", "GET", "/account")).status).toBe(500);
  await database.start();
  await expect.poll(async () => (await callApiWithCookie("unrelated=1", "GET", "/account")).status).toBe(401);
  expect((await callApiWithCookie(await submitSignInLink(server.signInLink), "GET", "/account")).body.role).toBe(
    "admin",
  );
});

test("only the newest link works, once, and setting a password revokes it", async () => {
  const email = "invited@example.org";
  const [firstLink, secondLink] = [await createInvitation(email), await createSignInLink(email)];
  expect(await submitSignInLink(firstLink)).toBeUndefined();
  const cookies = (await Promise.all([1, 2, 3].map(() => submitSignInLink(secondLink)))).filter(Boolean);
  expect(cookies).toHaveLength(1);
  const unusedLink = await createSignInLink(email);
  expect((await setPassword(cookies[0])).status).toBe(200);
  expect([await submitSignInLink(firstLink), await submitSignInLink(unusedLink)]).toEqual([undefined, undefined]);
  expect(await (await fetch(firstLink)).text()).toContain("has been used or replaced");
});

test("an expired link is rejected", async () => {
  const link = await createInvitation("late@example.org");
  await server.queryDatabase(`update "Verification" set "expiresAt" = now() - interval '1 second'`);
  expect(await submitSignInLink(link)).toBeUndefined();
});

test("a GET or a cross-origin POST of a link neither signs in nor consumes the link", async () => {
  const link = await createInvitation("previewed@example.org");
  const { searchParams } = new URL(link);
  const endpoint = `${server.url}/api/auth/sign-in/link`;
  const responses = [
    await fetch(link),
    await fetch(link, { method: "HEAD" }),
    await fetch(`${endpoint}?${searchParams}`, { redirect: "manual" }),
    await fetch(`${server.url}/api/auth/magic-link/verify?${searchParams}`, { redirect: "manual" }),
    await fetch(endpoint, { method: "POST", headers: { origin: "https://elsewhere.example" }, body: searchParams }),
  ];
  expect(responses.map(({ status }) => status)).toEqual([200, 200, 404, 302, 403]);
  expect(responses.flatMap(({ headers }) => headers.getSetCookie())).toEqual([]);
  expect(await submitSignInLink(link)).toMatch(/session_token/);
});

test("a sign-up password remains valid after a link is used, until a new password is set", async () => {
  const email = "signed-up@example.org";
  await signUp(email);
  const cookie = await submitSignInLink(await createSignInLink(email));
  expect(await signIn(email)).toBe(200);
  await setPassword(cookie, "another password");
  expect([await signIn(email), await signIn(email, "another password")]).toEqual([401, 200]);
});

test("failed password attempts are limited per account, across client addresses", async () => {
  const [email, limit] = ["guessed@example.org", LIMITS.passwordAttemptsPerAccount];
  await signUp(email);
  await signUp("bystander@example.org");
  const statuses = await Promise.all(
    Array.from({ length: limit + 2 }, (_, index) => signIn(index % 2 ? email.toUpperCase() : email, "wrong")),
  );
  expect(statuses.sort()).toEqual([...Array(limit).fill(401), 429, 429]);
  expect([await signIn(email), await signIn("bystander@example.org")]).toEqual([429, 200]);

  await server.queryDatabase(`update "RateLimit" set "lastRequest" = "lastRequest" - 15 * 60000`);
  expect(await signIn(email, "wrong")).toBe(401);
  await server.queryDatabase(`update "RateLimit" set count = ${limit} where key like 'account:%'`);
  expect(await signIn(email)).toBe(429);
  await submitSignInLink(await createSignInLink(email));
  expect(await signIn(email)).toBe(200);
});

test("a guest sees only public projects in lists, notifications and feeds, until an admin changes the role", async () => {
  const cookie = await signUp("stranger@example.org");
  await callApiWithCookie(cookie, "PATCH", "/account", { addresses: ["author@example.org"] });
  for (const name of ["open", "secret"]) {
    await server.callApi("POST", "/projects", { body: { name, public: name === "open" } });
    const headers = { Date: new Date().toUTCString() };
    const reply = createMail({ id: `${name}-reply`, replyTo: `${name}-1`, from: "reviewer", headers });
    await server.runCommand(
      "import",
      name,
      server.writeFile(createMbox([...createPlaceholderVersionMails(name, 1, { headers }), reply])),
    );
  }
  await expect.poll(() => server.queryDatabase(`select distinct "seriesId" from "Notification"`)).toHaveLength(2);
  const listPaths = ["/series", "/series?search=about", "/projects", "/account/inbox"];
  const feedUrls = await Promise.all(
    ["/series", "/account/inbox"].map(async (path) => (await callApiWithCookie(cookie, "GET", path)).body.feed),
  );
  const getVisibleProjects = async () => {
    const lists = listPaths.map(async (path) => JSON.stringify((await callApiWithCookie(cookie, "GET", path)).body));
    const feeds = feedUrls.map(async (url) => (await fetch(url)).text());
    return (await Promise.all([...lists, ...feeds])).map((text) =>
      [...new Set(text.match(/(?<=About |"name":")(open|secret)/g))].sort(),
    );
  };
  expect(await getVisibleProjects()).toEqual(Array(6).fill(["open"]));
  const [privateResponse, missingResponse] = await Promise.all(
    ["secret-1@example.org", 999].map((id) => callApiWithCookie(cookie, "GET", `/series/${id}`)),
  );
  expect([privateResponse.status, privateResponse.body]).toEqual([403, missingResponse.body]);

  await server.runCommand("user", "role", "stranger@example.org", "reader");
  expect(await getVisibleProjects()).toEqual(Array(6).fill(["open", "secret"]));
});
