import { once } from "node:events";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { createFinishedSeries, createThreadMbox } from "../../support/project";
import { TestServer } from "../../support/test-server";

const server = new TestServer({ SOME_SETTING: "top-secret", PATCHBENCH_MEMORY_GIB: "1" });
const secretFilePath = join(server.directory, "secret");
const cacheEntriesDirectory = join(server.env.PATCHBENCH_CACHE, "entries");
beforeAll(() => {
  writeFileSync(secretFilePath, "ok - top-secret\n", { mode: 0o644 });
  return server.start();
});
afterAll(() => server.remove());

const BASE_FILES = { build: "echo base >built\n", check: "echo ok - $(cat built) >report\n" };
let projectCount = 0;

/** Imports a patch that replaces the build script, and returns its version with the build log. */
async function runPatchedBuildScript(buildScript, { timeout = 120, ...otherFiles } = {}) {
  const name = `guard${++projectCount}`;
  const recipe = `[build.default]\nrun = "sh build"\ntimeout = ${timeout}\n[test.unit]\nrun = "sh check"\nreport = "report"`;
  const series = await createFinishedSeries(
    server,
    name,
    (repo) => [repo.createDiff({ build: `${buildScript}\n`, ...otherFiles })],
    {
      recipe,
      files: BASE_FILES,
    },
  );
  const [version] = series.versions;
  return { ...version, name, series, log: (await server.callApi("GET", `/runs/${version.build.run}`)).body.log };
}

test("a patch cannot read a file outside the sandbox", async () => {
  const { log } = await runPatchedBuildScript(
    `cat ${secretFilePath}; ls ${server.env.PATCHBENCH_DATA} ${cacheEntriesDirectory}`,
  );
  expect(log.match(/No such file/g)).toHaveLength(3);
  expect(log).not.toContain("top-secret");
});

test("a patch cannot read the runner's token or environment", async () => {
  const runner = server.listProcesses().find(({ command }) => command.includes("worker\0run"));
  const [token] = /(?<=PATCHBENCH_TOKEN=)\w+/.exec(readFileSync(`/proc/${runner.pid}/environ`, "utf8"));
  const { log } = await runPatchedBuildScript("env; cat /proc/*/environ /proc/*/cmdline; git config --list; true");
  expect(log).toContain("JOBS=");
  expect(log).not.toMatch(new RegExp(`${token}|top-secret`));
});

test("a patch cannot connect to a listener on the host's loopback", async () => {
  let connectionCount = 0;
  const listener = createServer((socket) => socket.end(String(++connectionCount))).listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { log } = await runPatchedBuildScript(`bash -c 'echo >/dev/tcp/127.0.0.1/${listener.address().port}'`);
  listener.close();
  expect([log, connectionCount]).toEqual([expect.stringContaining("Connection refused"), 0]);
});

test("a patch cannot change the cached base, and is not root on the host", async () => {
  const { name, series, tests } = await runPatchedBuildScript("echo tampered >built; touch mark");
  expect(tests.added).toEqual(["unit/tampered"]);
  const markerFileStats = readdirSync(cacheEntriesDirectory).flatMap(
    (entry) => statSync(join(cacheEntriesDirectory, entry, "content/src/mark"), { throwIfNoEntry: false }) ?? [],
  );
  expect(markerFileStats.map(({ uid }) => uid === 0)).toEqual([false]);
  await server.runCommand(
    "import",
    name,
    server.writeFile(createThreadMbox("after", [series.repo.createDiff({ build: "true\n" })])),
    "--watch",
  );
  expect((await server.waitForSeries("after-1@example.org")).versions[0].tests).toMatchObject({ passed: 1, added: [] });
});

test("a symlink in a patch's output is not followed outside the sandbox", async () => {
  const { series, tests } = await runPatchedBuildScript("true", { check: `ln -s ${secretFilePath} report\n` });
  expect(tests).toMatchObject({ state: "error", message: expect.stringContaining("wrote no report") });
  expect(JSON.stringify([series, await server.callApi("GET", `/series/${series.id}/versions/1/tests`)])).not.toContain(
    "top-secret",
  );
});

test.each([
  ["endless output", "yes", {}, "printed over 64 MiB"],
  ["endless processes", "while :; do sleep 4321 & done", {}, "started over 2048 processes"],
  [
    "a great use of memory",
    `perl -e 'push @a, "x" x 1e7 . $_ for 1..130; sleep 60'`,
    {},
    "took over 1024 MiB of memory",
  ],
  ["a hang", "setsid sleep 4321 & sleep 4321", { timeout: 10 }, "ran for over 10 s"],
])("%s is terminated, and leaves no process", async (_, script, options, expectedMessage) => {
  const { build, log } = await runPatchedBuildScript(
    script.replaceAll("sleep 4321", `MARK=${server.directory}/sleeper sleep 4321`),
    options,
  );
  expect(build).toMatchObject({ state: "failed", message: expect.stringContaining(expectedMessage) });
  expect(log.length).toBeLessThan(4.2e6);
  // The number alone would also match a port such as 54321 in the runner's command line.
  const sleepCommandLine = ["sleep", "4321"].join("\0");
  await expect
    .poll(() => server.listProcesses().filter(({ command }) => command.includes(sleepCommandLine)))
    .toEqual([]);
});
