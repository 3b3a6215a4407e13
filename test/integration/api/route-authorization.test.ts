import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { OPERATIONS } from "@/lib/api/operations/all";
import { createTestProject, createThreadMbox } from "../../support/project";
import { REPOSITORY_ROOT, TestServer } from "../../support/test-server";
import { createSignedInUser } from "../../support/users";

const READER_ROLES = ["reader", "reviewer", "admin"];
const USER_ROLES = ["guest", ...READER_ROLES];
const ALL_CALLERS = ["anonymous", "runner", "disabled", ...USER_ROLES];
/** All callers for a public project, and READER_ROLES for a private one. */
const PROJECT_READERS = "project readers";

/** The first matching rule lists the allowed callers. Unlisted routes are admin-only. */
const ACCESS_RULES = [
  [
    /^GET \/(api\/v1\/(health|openapi.json|series|counts|feeds\/series)|sign-in|sign-in\/link|sign-up|results|)$/,
    ALL_CALLERS,
  ],
  [/ \/api\/v1\/leases/, ["runner"]],
  [/ \/api\/v1\/projects\/\[project\]\/git\//, ["runner", ...READER_ROLES]],
  [/ (\/api\/v1)?\/account|\/(inbox|subscribers|visits)$|^GET \/api\/v1\/projects$/, USER_ROLES],
  [/^GET .*\/(reviews?|performance\/edit|sources|runners|import|metrics)(\/|$)/, ["reviewer", "admin"]],
  [
    /^GET (\/api\/v1)?\/(series|runs|events|projects\/\[project\](\/(series|benchmarks|measures|effects|base-history))?$)/,
    PROJECT_READERS,
  ],
  [
    / \/api\/v1\/(series|runs)\/|^POST \/api\/v1\/projects\/\[project\]\/(mail|links|comparisons)$/,
    ["reviewer", "admin"],
  ],
  [/./, ["admin"]],
];

const ROUTES = globSync("**/{route.ts,page.tsx}", { cwd: join(REPOSITORY_ROOT, "app") })
  .filter((file) => !file.includes("[..."))
  .flatMap((file) => {
    const source = readFileSync(join(REPOSITORY_ROOT, "app", file), "utf8");
    const methods = file.endsWith("page.tsx") ? ["GET"] : source.match(/(?<=export const )[A-Z]+\b/g);
    return methods.map((method) => `${method} /${file.replace(/\/?[^/]+$/, "")}`);
  });

const server = new TestServer();
const headersByCaller = { anonymous: {} };
const pathParamsByProject = {};

beforeAll(async () => {
  await server.start("--no-worker");
  for (const [name, flags] of Object.entries({ open: ["--public"], secret: [] })) {
    const repo = await createTestProject(server, name, { flags });
    const { id } = (
      await server.runCommand(
        "import",
        name,
        server.writeFile(createThreadMbox(name, [repo.createDiff({ cost: `${name}\n` })])),
        "--watch",
      )
    ).series[0];
    const fetchSeries = () => server.fetchSeries(`${name}-1`);
    await vi.waitUntil(async () => (await fetchSeries()).versions[0].build.run, { timeout: 90_000, interval: 100 });
    const { versions } = await fetchSeries();
    const [mail] = (await server.callApi("GET", `/series/${id}/mails`)).body.items;
    pathParamsByProject[name] = {
      project: name,
      series: id,
      run: versions[0].build.run,
      version: 1,
      attachment: 1,
      patch: versions[0].patches[0].id,
      mailId: mail.id,
    };
  }
  headersByCaller.runner = { authorization: `Bearer ${(await server.runCommand("worker", "token", "box")).token}` };
  for (const role of USER_ROLES) headersByCaller[role] = (await createSignedInUser(server, role, role)).headers;
  headersByCaller.disabled = (await createSignedInUser(server, "former", "admin")).headers;
  await server.runCommand("user", "role", "former@example.org", "none");
});
afterAll(() => server.remove());

async function requestRoute(route, caller, pathParams) {
  const [method, pattern] = route.split(" ");
  const path = pattern
    .replace("mails/[mail]", "mails/[mailId]")
    .replace(/\[(\w+)\]/g, (_, name) => pathParams[name] ?? 999);
  const query = path.endsWith("/events") ? `series=${pathParams.series}` : "path=cost&measure=Cost";
  const response = await fetch(`${server.url}${path}?${query}`, {
    method,
    headers: headersByCaller[caller],
    body: method === "GET" ? undefined : "{}",
    redirect: "manual",
  });
  const isEventStream = response.headers.get("content-type") === "text/event-stream";
  const text = isEventStream ? String(await response.body.cancel()) : await response.text();
  const isDenied = [401, 403].includes(response.status) || /^\/sign-in\?next/.test(response.headers.get("location"));
  return { status: response.status, text, isDenied };
}

test("route discovery finds pages, API routes, downloads and git endpoints", () => {
  const sampleRoutes = [
    "GET /people",
    "DELETE /api/v1/sign-up",
    "GET /api/v1/series/[series]/versions/[version]/mbox",
    "POST /api/v1/projects/[project]/git/git-upload-pack",
  ];
  expect(ROUTES).toEqual(expect.arrayContaining(sampleRoutes));
});

test.each(ROUTES)("%s allows exactly the authorized callers", async (route) => {
  const [, rule] = ACCESS_RULES.find(([pattern]) => pattern.test(route));
  for (const [name, pathParams] of Object.entries(pathParamsByProject)) {
    const allowedCallers = [];
    for (const caller of ALL_CALLERS) {
      const { status, text, isDenied } = await requestRoute(route, caller, pathParams);
      expect(status, `${caller} on ${name}`).toBeLessThan(500);
      if (!READER_ROLES.includes(caller)) expect(text, `${caller} on ${name}`).not.toMatch(/About secret|secret-1@/);
      if (!isDenied) allowedCallers.push(caller);
    }
    const isPrivate = name === "secret" && /\[(series|run|project)\]|events$/.test(route);
    const expectedCallers = Array.isArray(rule) ? rule : isPrivate ? READER_ROLES : ALL_CALLERS;
    expect(allowedCallers, name).toEqual(expectedCallers.filter((caller) => caller !== "guest" || !isPrivate));
  }
});

test("the operation table lists exactly the API routes, with their actual access levels", () => {
  const callersByAccessLevel = {
    anyone: ALL_CALLERS,
    reader: PROJECT_READERS,
    account: USER_ROLES,
    reviewer: ["reviewer", "admin"],
    admin: ["admin"],
    runner: ["runner"],
    git: ["runner", ...READER_ROLES],
  };
  const declaredAccess = Object.entries(OPERATIONS).map(([key, { access }]) => [
    key.replace(" ", " /api/v1").replace(/\{(\w+)\}/g, "[$1]"),
    callersByAccessLevel[access],
  ]);
  const expectedAccess = ROUTES.filter((route) => route.includes("/api/")).map((route) => [
    route,
    ACCESS_RULES.find(([pattern]) => pattern.test(route))[1],
  ]);
  expect(Object.fromEntries(declaredAccess)).toEqual(Object.fromEntries(expectedAccess));
});

test("each route handler uses the operation that matches its method and path", () => {
  for (const file of globSync("**/route.ts", { cwd: join(REPOSITORY_ROOT, "app/api/v1") })) {
    const source = readFileSync(join(REPOSITORY_ROOT, "app/api/v1", file), "utf8");
    const handlers = [...source.matchAll(/export const (\w+) = \w+\(\s*"(.*?)"/g)];
    expect(
      handlers.map(([, method]) => method),
      file,
    ).toEqual(source.match(/(?<=export const )[A-Z]+\b/g));
    for (const [, method, key] of handlers)
      expect(key).toBe(`${method} /${file.replace("/route.ts", "").replace(/\[(\w+)\]/g, "{$1}")}`);
  }
});
