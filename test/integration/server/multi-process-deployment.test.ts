import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { isOnPath } from "@/cli/doctor/system-dependencies";
import { findFreePort } from "@/cli/serve/sockets";
import { ExternalDatabase, killProcessTree, startExternalRunner } from "../../support/external-processes";
import { createTestProject, createThreadMbox, PROJECT_RECIPE } from "../../support/project";
import { REPOSITORY_ROOT, TestServer } from "../../support/test-server";
import { createSignedInUser } from "../../support/users";

const PASSWORD = "a long password";
const webServers = [new TestServer(), new TestServer()];
/** Never started: it is a client that reaches both web servers through nginx. */
const proxyClient = new TestServer();
let [database, nginx, runners, ports, repo, reviewer] = [];

const startWebServer = (serverIndex) => webServers[serverIndex].start("--no-worker", "--port", ports[serverIndex]);

/** Writes deploy/nginx.conf without TLS and with the test's ports. */
function writeNginxConfig(port) {
  const siteConfig = readFileSync(join(REPOSITORY_ROOT, "deploy/nginx.conf"), "utf8")
    .replace(/:300([12])/g, (_, serverNumber) => `:${ports[serverNumber - 1]}`)
    .replace(/listen .*/, `listen 127.0.0.1:${port};`)
    .replace(/ssl_certificate.*/g, "")
    .replaceAll("/var/log/nginx", proxyClient.directory);
  const tempPathDirectives = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (name) => `${name}_temp_path ${proxyClient.directory}/${name};`,
  );
  return proxyClient.writeFile(
    `daemon off; pid ${proxyClient.directory}/pid; error_log stderr; events {} http { access_log off; ${tempPathDirectives.join(" ")}\n${siteConfig}\n}`,
  );
}

beforeAll(async () => {
  ports = [await findFreePort(0), await findFreePort(0), await findFreePort(0)];
  proxyClient.url = `http://127.0.0.1:${ports[2]}`;
  database = await ExternalDatabase.start(proxyClient);
  const settings = {
    PATCHBENCH_ORIGIN: proxyClient.url,
    PATCHBENCH_LOG_LEVEL: "debug",
    DATABASE_URL: proxyClient.env.DATABASE_URL.replace("@", ":database-secret@"),
  };
  for (const webServer of webServers) webServer.env = { ...proxyClient.env, ...settings };
  // Start both concurrently, on an empty database.
  await Promise.all([0, 1].map(startWebServer));
  nginx = execa("/usr/sbin/nginx", ["-e", "stderr", "-c", writeNginxConfig(ports[2])], { reject: false });
  proxyClient.token = webServers[1].token;
  Object.assign(proxyClient.env, { PATCHBENCH_URL: proxyClient.url, PATCHBENCH_TOKEN: proxyClient.token });
  await vi.waitFor(() => proxyClient.callApi("GET", "/health"), 60_000);
  runners = await Promise.all(["one", "two", "three"].map((name) => startExternalRunner(proxyClient, name)));
  repo = await createTestProject(proxyClient, "p", { recipe: PROJECT_RECIPE.replace('run = "', 'run = "sleep 1; ') });
  reviewer = await createSignedInUser(proxyClient, "reviewer");
  await reviewer.callApi("POST", "/account/password", { password: PASSWORD });
});
afterAll(async () => {
  await Promise.all((runners ?? []).map((runner) => runner.stop()));
  nginx?.kill();
  await Promise.all([nginx, ...webServers.map((webServer) => webServer.remove())]);
  await database?.stop();
  await proxyClient.remove();
});

const signIn = (url, password, headers) =>
  fetch(`${url}/api/auth/sign-in/email`, {
    method: "POST",
    headers: { "content-type": "application/json", origin: url, ...headers },
    body: JSON.stringify({ email: "reviewer@example.org", password }),
  });

test("three runners share the work, and neither stopping nor killing a web process loses any", async () => {
  const diffs = Array.from({ length: 9 }, (_, index) => repo.createDiff({ cost: `${index}\n` }));
  await proxyClient.runCommand("import", "p", proxyClient.writeFile(createThreadMbox("t", diffs)), "--watch");
  const countDoneRuns = async () =>
    (await proxyClient.queryDatabase(`select count(*)::int from "Run" where state = 'done'`))[0].count;
  await expect.poll(countDoneRuns).toBeGreaterThan(1);
  const serverExit = webServers[0].stop();
  for (let attempt = 0; attempt < 10; attempt++)
    expect((await proxyClient.callApi("GET", "/series/1")).status).toBe(200);
  await serverExit;
  await proxyClient.runCommand("concern", "add", 1, "--title", "While one is down");
  await startWebServer(0);
  killProcessTree(webServers[1].process.pid);
  await webServers[1].process;
  const series = await proxyClient.waitForSeries(1);
  expect(series.versions.map(({ tests }) => tests.state)).toEqual(Array(9).fill("passed"));
  expect(series.concerns).toHaveLength(1);
  expect((await proxyClient.queryDatabase(`select distinct runner from "Run"`)).length).toBeGreaterThan(1);
  expect((await proxyClient.runCommand("run", "list")).runners.filter(({ isOnline }) => isOnline)).toHaveLength(3);
  await startWebServer(1);
});

test.each([0, 1])(
  "sign-in, live updates and git fetch work through process %i alone, and across the two",
  async (serverIndex) => {
    const eventResponse = await fetch(`${webServers[serverIndex].url}/api/v1/events?series=1`, {
      headers: reviewer.headers,
    });
    const eventReader = eventResponse.body.getReader();
    await eventReader.read();
    await webServers[1 - serverIndex].callApi("POST", "/series/1/labels", {
      body: { name: `across ${serverIndex}` },
      token: proxyClient.token,
    });
    expect(String(Buffer.from((await eventReader.read()).value))).toContain("changed");
    await eventReader.cancel();

    await webServers[1 - serverIndex].stop();
    const cookie = (await signIn(proxyClient.url, PASSWORD)).headers.getSetCookie()[0].split(";")[0];
    expect(await (await fetch(`${proxyClient.url}/series/1`, { headers: { cookie } })).text()).toContain(
      `across ${serverIndex}`,
    );
    const proxiedReader = (
      await fetch(`${proxyClient.url}/api/v1/events?series=1`, { headers: { cookie } })
    ).body.getReader();
    expect((await proxiedReader.read()).done).toBe(false);
    await proxiedReader.cancel();
    const { commit } = (await proxyClient.fetchSeries("t-1")).versions[serverIndex].apply;
    repo.runGit(
      "fetch",
      `${proxyClient.url.replace("//", `//any:${proxyClient.token}@`)}/api/v1/projects/p/git`,
      commit,
    );
    expect(repo.runGit("show", "FETCH_HEAD:cost")).toBe(`${serverIndex}\n`);
    expect((await webServers[serverIndex].runCommand("show", 1)).url).toBe(`${proxyClient.url}/series/1`);
    await startWebServer(1 - serverIndex);
  },
);

test("the sign-in rate limit is shared by the processes, and ignores spoofed client addresses", async () => {
  const statuses = [];
  for (let attempt = 0; attempt < 12; attempt++) {
    const spoofedHeaders = { "x-forwarded-for": `192.0.2.${attempt}`, "x-patchbench-client": `192.0.2.${attempt}` };
    statuses.push(
      (await signIn(attempt % 3 ? proxyClient.url : webServers[attempt % 2].url, "a wrong password", spoofedHeaders))
        .status,
    );
  }
  expect([statuses[0], ...statuses.slice(10)]).toEqual([401, 429, 429]);
});

test("/metrics reports the queue, run durations, source lag and errors", async () => {
  const { body } = await proxyClient.callApi("GET", "/metrics");
  for (const pattern of [
    /^patchbench_queued_runs\{kind="build"\} 0$/m,
    /^patchbench_run_seconds\{kind="build",percentile="50"\} [1-9]/m,
    /^patchbench_source_lag_seconds\{project="p",kind="commits"\} \d/m,
    /^patchbench_errors_total\{part="request"\} 0$/m,
    /^patchbench_online_runners 3$/m,
  ])
    expect(body).toMatch(pattern);
});

test("logs are JSON lines, and contain no secrets", async () => {
  const { feed } = (await reviewer.callApi("GET", "/account/inbox")).body;
  const { link } = await proxyClient.runCommand("user", "link");
  for (const url of [feed, link]) await fetch(url, { redirect: "manual" });
  await proxyClient.runCommand("backup", join(proxyClient.directory, "backup"));
  const getLogs = () => webServers.map(({ log }) => log).join("");
  await expect.poll(getLogs).toContain("GET /api/v1/backup");
  for (const line of getLogs().trim().split("\n"))
    expect(JSON.parse(line)).toMatchObject({ level: expect.any(String), time: expect.any(String) });
  const secrets = [
    PASSWORD,
    "database-secret",
    proxyClient.token,
    reviewer.headers.cookie.split("=")[1],
    new URL(feed).searchParams.get("key"),
    new URL(link).searchParams.get("token"),
  ];
  const allLogs = getLogs() + readFileSync(join(proxyClient.directory, "patchbench.log"));
  expect(secrets.filter((secret) => allLogs.includes(secret))).toEqual([]);
});

test.runIf(isOnPath("systemd-notify"))("systemd is notified once the server is ready", async () => {
  const standaloneServer = new TestServer();
  standaloneServer.env.NOTIFY_SOCKET = join(standaloneServer.directory, "notify");
  // Node.js does not support Unix datagram sockets.
  const script =
    "import socket, sys; s = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM); s.bind(sys.argv[1]); print(s.recv(99).decode())";
  const notifyListener = execa("python3", ["-c", script, standaloneServer.env.NOTIFY_SOCKET], { timeout: 120_000 });
  try {
    await standaloneServer.start("--no-worker");
    expect((await notifyListener).stdout).toBe("READY=1");
  } finally {
    await standaloneServer.remove();
  }
});

test.runIf(isOnPath("systemd-analyze"))("`systemd-analyze verify` accepts the unit files", async () => {
  const units = globSync("*.{service,timer}", { cwd: join(REPOSITORY_ROOT, "deploy") }).map((name) =>
    proxyClient.writeFile(
      readFileSync(join(REPOSITORY_ROOT, "deploy", name), "utf8").replace(
        "/usr/local/bin/patchbench",
        proxyClient.cliPath,
      ),
      `units/${name}`,
    ),
  );
  expect(units).toHaveLength(4);
  expect(await execa("systemd-analyze", ["verify", ...units], { reject: false })).toMatchObject({
    exitCode: 0,
    stderr: "",
  });
});
