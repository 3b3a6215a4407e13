import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { listPostgresInstalls } from "@/bin/postgres-installs";
import { getChangedLines } from "../../support/diff-lines";
import { createMail, createMbox } from "../../support/mail-builders";
import { createFinishedSeries, createGreetingChange } from "../../support/project";
import { TestServer } from "../../support/test-server";

const server = new TestServer();
beforeAll(() => server.start());
afterAll(() => server.remove());

const { bindir } = listPostgresInstalls()[0];
// Only the probes that hang use the short timeout, which could expire for the others on a loaded machine.
const SHELL_RECIPE = `
[build.default]
run = "sh -n program.sh"
[mode.loud]
prepare = "export LOUD=yes"
[mode.short]
timeout = 10`;
// The file `cost` simulates a change to the PostgreSQL server.
const POSTGRES_RECIPE = `
[build.default]
run = "true"
bindir = "${bindir}"
[probe]
prepare = 'PATH=${join(bindir, "../lib/pgxs/src/test/isolation")}:$PATH; export PGOPTIONS="-c random_page_cost=$(cat cost)"'`;

async function runProbe(seriesId, name, script, ...flags) {
  const addedProbe = await server.runCommand("probe", "add", seriesId, server.writeFile(script, name), ...flags);
  await server.waitForSeries(seriesId);
  return (await server.runCommand("probe", "list", seriesId)).find((probe) => probe.id === addedProbe.id);
}

const getProbeStates = ({ versions }) => versions.map(({ state }) => state);

test("a shell probe is same, different or unstable, and a failure is an error only on the base", async () => {
  const createDiffs = (repo) => [
    repo.createDiff(createGreetingChange("bye")),
    repo.createDiff(createGreetingChange("'hello'")),
    repo.createDiff(createGreetingChange("(")),
  ];
  const { id } = await createFinishedSeries(server, "shell", createDiffs, { recipe: SHELL_RECIPE });
  const greetingProbe = await runProbe(id, "greets.sh", "\uFEFFsh program.sh\r\nsh program.sh | grep -q hello\r\n");
  expect([greetingProbe.bases[0].output, getProbeStates(greetingProbe)]).toEqual([
    "hello\n",
    ["differs", "same", "skipped"],
  ]);
  expect(getChangedLines([{ lines: greetingProbe.versions[0].diff }])).toEqual(["-hello", "+bye", "+[exit status 1]"]);
  expect((await server.runCommand("show", id)).versions.map(({ probes }) => probes[0].sameAsBase)).toEqual([
    false,
    true,
    null,
  ]);

  expect(getProbeStates(await runProbe(id, "clock.sh", "date +%N"))).toEqual(["unstable", "unstable", "skipped"]);
  const hangingProbe = await runProbe(id, "hangs.sh", "sh program.sh | grep hello || sleep 99", "--under", "short");
  expect(hangingProbe.versions[0]).toMatchObject({ state: "differs", message: "The probe ran for over 10 s." });
  expect(getProbeStates(await runProbe(id, "always-hangs.sh", "sleep 99", "--under", "short")).slice(0, 2)).toEqual([
    "error",
    "error",
  ]);
  expect((await runProbe(id, "mode.sh", "echo $LOUD", "--under", "loud")).bases[0].output).toBe("yes\n");
  expect((await runProbe(id, "needs.sql", "select 1")).versions[0]).toMatchObject({
    state: "error",
    message: expect.stringMatching(/has no initdb/),
  });
  expect(getProbeStates(await runProbe(id, "typo.sh", "no-such-program")).slice(0, 2)).toEqual(["error", "error"]);
  expect(getProbeStates(await runProbe(id, "long.sh", "seq 100000; sh program.sh")).slice(0, 2)).toEqual([
    "differs",
    "same",
  ]);
});

test("SQL, isolation and shell probes each get a new server", async () => {
  const createDiffs = (repo) => [repo.createDiff({ cost: "25\n" }), repo.createDiff(createGreetingChange("bye"))];
  const { id } = await createFinishedSeries(server, "servers", createDiffs, { recipe: POSTGRES_RECIPE });
  const spec = `setup { create table t (n int); insert into t values (1); }
    teardown { drop table t; }
    session one
    step lock { begin; update t set n = current_setting('random_page_cost')::int; }
    step end { commit; }
    session two
    step wait { select n from t for update; }
    permutation lock wait end`;
  const scripts = {
    "cost.sql": ["create table t (); select 1 / 0;\nshow random_page_cost", /ERROR: {2}division by zero/],
    "cost.spec": [spec, /<waiting \.\.\.>/],
    "cost.sh": ["psql -Atc 'show random_page_cost'", /^100\n$/],
  };
  for (const [name, [script, expectedOutput]] of Object.entries(scripts)) {
    const probe = await runProbe(id, name, script);
    expect([probe.bases[0].output, getProbeStates(probe)], name).toEqual([
      expect.stringMatching(expectedOutput),
      ["differs", "same"],
    ]);
  }
});

test("a server crash is reported first, with its backtrace, unless the base also crashes", async () => {
  const createDiffs = (repo) => [repo.createDiff({ cost: "25\n" }), repo.createDiff(createGreetingChange("bye"))];
  const { id } = await createFinishedSeries(server, "crashes", createDiffs, { recipe: POSTGRES_RECIPE });
  // The program's parent is the backend. It is signalled only once it sleeps, so its stack is deterministic.
  const waitForBackend = "cat; until grep -q ^State:.S /proc/$PPID/status; do sleep 0.01; done";
  const createCrashScript = (condition, signal = "SEGV") =>
    `select 'PANIC: only data';\ncopy (select) to program '${waitForBackend}; if ${condition}; then kill -${signal} $PPID; fi';`;
  const { versions } = await runProbe(id, "crash.sql", createCrashScript("grep -q 25 /work/src/cost"));
  expect(versions).toMatchObject([
    { state: "differs", crash: expect.stringMatching(/^Backtrace after signal 11:\n.* at DoCopy\n.*signal 11/s) },
    { state: "same", crash: null },
  ]);
  expect((await server.tryCommand("probe", "list", id)).stdout).toMatch(
    /^Probe \d+: crash.sql\n +Crash on version 1:\n +Backtrace/,
  );

  const killedProbe = await runProbe(id, "killed.sql", createCrashScript("grep -q 25 /work/src/cost", "KILL"));
  expect(killedProbe.versions.map(({ crash }) => crash)).toEqual([
    expect.stringMatching(/terminated by signal 9/),
    null,
  ]);

  const baseCrashProbe = await runProbe(id, "shared.sql", createCrashScript("true"));
  expect(baseCrashProbe.versions[0]).toMatchObject({
    crash: null,
    message: expect.stringMatching(/^The base crashes:\nBacktrace/),
  });
});

test("an attached script runs only at a reviewer's request, and is deleted with its mail", async () => {
  const { id } = await createFinishedSeries(
    server,
    "mailed",
    (repo) => [repo.createDiff(createGreetingChange("bye"))],
    { recipe: SHELL_RECIPE },
  );
  const files = [
    { name: "try.sh.txt", content: "sh program.sh" },
    { name: "notes.md", content: "Notes" },
  ];
  await server.runCommand(
    "import",
    "mailed",
    server.writeFile(createMbox([createMail({ id: "script", replyTo: "mailed-1", files })])),
    "--watch",
  );
  expect((await server.waitForSeries(id)).probes).toEqual([]);

  const concern = await server.runCommand("concern", "add", id, "--title", "Greeting");
  const createProbeArgs = (number) => [
    "probe",
    "add",
    id,
    "--mail",
    "script@example.org",
    "--attachment",
    number,
    "--concern",
    concern.id,
  ];
  expect(await server.tryCommand(...createProbeArgs(2))).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/\.sql, \.spec or \.sh/),
  });
  await server.runCommand(...createProbeArgs(1));
  expect(await server.waitForSeries(id)).toMatchObject({
    probes: [{ concern: concern.id }],
    versions: [{ probes: [{ state: "differs" }] }],
  });
  await server.runCommand("remove", "mailed", "script@example.org");
  expect(await server.runCommand("probe", "list", id)).toEqual([]);
});
