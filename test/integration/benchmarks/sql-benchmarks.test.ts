import { afterAll, beforeAll, expect, test } from "vitest";
import { listPostgresInstalls } from "@/bin/postgres-installs";
import { canUsePerf, runBenchmark } from "../../support/benchmarks";
import { createWatchedSeries } from "../../support/project";
import { TestServer } from "../../support/test-server";

const server = new TestServer();
beforeAll(() => server.start());
afterAll(() => server.remove());

const POSTGRES_RECIPE = `
[build.default]
run = "true"
bindir = "${listPostgresInstalls()[0].bindir}"
regression = "createdb regression && psql -d regression -c 'create table left_by_tests as select 1000 as n'"`;

/** The file `cost` contains 100 on the base and 25 on the version. COST in `toml` loads it into `:cost`. */
async function runSqlBenchmark(name, toml) {
  const { id } = await createWatchedSeries(server, name, (repo) => [repo.createDiff({ cost: "25\n" })], {
    recipe: POSTGRES_RECIPE,
  });
  await runBenchmark(server, id, `name = "${name}"\n${toml.replace("COST", "\\set cost `cat cost`")}`);
  return Object.assign(await server.runCommand("bench", "export", id), { id });
}

test("each sample starts from the state after setup, with the settings of its arm", async () => {
  const results = await runSqlBenchmark(
    "settings",
    `kind = "sql"
    metrics = ["value"]
    database = "regression"
    setup = '''COST
    create table t as select generate_series(1, :cost) union all select n from left_by_tests'''
    before = "set work_mem = '8MB'"
    run = "insert into t values (0); create table u (); select count(*) + current_setting('geqo_effort')::int from t"
    settings = { geqo_effort = 2 }
    variants.known.settings = { geqo_effort = 9 }
    variants.unknown.settings = { no_such_setting = 1 }`,
  );
  expect([...results]).toMatchObject([
    { variant: null, base: 104, value: 29, verdict: "better", rounds: 2, rowsDiffer: false },
    { variant: "known", base: 111, value: 36, evidence: { settings: { geqo_effort: "9" } } },
    { variant: "unknown", verdict: "error", message: expect.stringContaining("no_such_setting") },
  ]);
});

test("buffers are summed over all statements, plans are captured, and differing rows are flagged", async () => {
  const results = await runSqlBenchmark(
    "buffers",
    `kind = "sql"
    metrics = ["buffers"]
    setup = '''COST
    create table t (n int, page char(900)) with (fillfactor = 10);
    insert into t select generate_series(1, :cost), '';
    vacuum analyze t'''
    run = "set work_mem = 1000; select min(n) from t; select {{what}} from t"
    params.what = ["min(n)", "max(n)", "sum(random())", "sum(1 / (n - 50))"]`,
  );
  expect([...results]).toMatchObject([
    { base: 200, value: 50, rowsDiffer: false },
    {
      rowsDiffer: true,
      evidence: { own: { rows: [{ first: "1\n25" }], plan: expect.stringContaining("Seq Scan on t") } },
    },
    { rowsDiffer: false },
    { verdict: "error", message: expect.stringMatching(/^On the baseline arm.*\n.*ERROR: +division by zero$/) },
  ]);
});

test("buffers include temporary tables, utility statements and triggers", async () => {
  // Each row of `t` occupies one block: 100 on the base and 25 on the version. Each trigger call scans `t`.
  const scansOfTable = [
    "copy t to '/dev/null';",
    "create index on t (n) where n < 0;",
    "insert into checked values (1);",
    "insert into checked values (2);",
    "begin; insert into checked values (2); commit;",
    "select min(n) from t;",
    "copy checked from stdin;\n1\n\\.",
  ];
  const statements = ["select min(n) from temporary_copy", "vacuum (disable_page_skipping) t", scansOfTable.join("\n")];
  const [temporary, vacuum, scans] = await runSqlBenchmark(
    "all-work",
    `kind = "sql"
    metrics = ["buffers"]
    setup = '''COST
    create table t (n int, page char(900)) with (fillfactor = 10);
    insert into t select generate_series(1, :cost), '';
    vacuum analyze t;
    create table checked (n int);
    create function scan() returns trigger language plpgsql as 'begin perform min(n) from t; return null; end';
    create trigger immediate after insert on checked for each row when (new.n = 1) execute function scan();
    create constraint trigger deferred after insert on checked initially deferred
      for each row when (new.n = 2) execute function scan()'''
    before = "create temp table temporary_copy with (fillfactor = 10) as table t"
    run = "{{statement}}"
    params.statement = ${JSON.stringify(statements)}`,
  );
  expect(temporary).toMatchObject({ base: 100, value: 25 });
  expect(vacuum.base - vacuum.value).toBeGreaterThanOrEqual(75);
  expect(scans.base - scans.value).toBe(75 * scansOfTable.length);
});

test("a buffer count is an error if statement tracking is disabled", async () => {
  const source = `kind = "sql"
    metrics = ["buffers"]
    before = "set pg_stat_statements.track = 'none'"
    run = "vacuum pg_class"`;
  expect([...(await runSqlBenchmark("uncounted", source))]).toMatchObject([
    { verdict: "error", message: expect.stringContaining("pg_stat_statements") },
  ]);
});

test("a table is absent from the page cache in a cold sample, and present in a warm one", async () => {
  const createSource = (cache) => `kind = "sql"
    cache = "${cache}"
    metrics = ["value"]
    setup = "create table t as select generate_series(1, 100000) n; vacuum freeze t"
    before = '''
    select 'fincore -bno RES /data/live/' || pg_relation_filepath('t') as command \\gset
    \\set cached \`:command\`'''
    run = "select :cached"`;
  const [[cold], [warm]] = [
    await runSqlBenchmark("cold", createSource("cold")),
    await runSqlBenchmark("warm", createSource("warm")),
  ];
  expect([cold.value, warm.value > 3_000_000]).toEqual([0, true]);
});

test("peak memory covers only the backend, and excludes the `before` script", async () => {
  const [{ base, value }] = await runSqlBenchmark(
    "memory",
    `kind = "sql"
    metrics = ["peak-memory"]
    before = '''COST
    select length(repeat(' ', 150 * 1024 * 1024 + n)) from generate_series(0, 0) n'''
    run = "select length(repeat(' ', :cost * 1024 * 1024 + n)) from generate_series(0, 0) n"`,
  );
  expect((base - value) / 1024).toBeCloseTo(75, -1);
  expect(base / 1024).toBeLessThan(120);
});

test("pgbench reports throughput and latency for a custom script, which can read :scale", async () => {
  const [tps, latency] = await runSqlBenchmark(
    "pgbench",
    `kind = "pgbench"
    cache = "cold"
    setup = '''COST
    create table pause as select :cost / 2000.0 as seconds'''
    run = "select pg_sleep(seconds), 1 / (:scale - 1) from pause"
    params.clients = [2]
    pgbench = { init = "-s 2 -I dtG", clients = "{{clients}}", protocol = "prepared", seconds = 1 }`,
  );
  expect([tps, latency]).toMatchObject([
    { metric: "tps", verdict: "better" },
    { metric: "latency", verdict: "better" },
  ]);
  expect([tps.base <= 40, latency.base >= 50, latency.value >= 12.5]).toEqual([true, true, true]);
});

test("flame graphs contain only the measured command, or report why perf cannot record", async () => {
  const files = {
    cost: "100\n",
    "main.c": `#include <stdlib.h>
      #define SPIN(name) void name(void) { for (volatile long n = 0; n < 50000000; n++); }
      SPIN(old_way) SPIN(new_way) SPIN(preparing)
      int main(int count, char **args) { int cost = atoi(args[1]); (cost == 100 ? old_way : cost ? new_way : preparing)(); }`,
  };
  const options = { files, recipe: '[build.default]\nrun = "cc -o spin main.c"' };
  const { id } = await createWatchedSeries(server, "flames", (repo) => [repo.createDiff({ cost: "25\n" })], options);
  const scripts = 'before = "./spin 0"\nrun = "./spin $(cat cost); cat cost"';
  await runBenchmark(server, id, `name = "Spin"\nkind = "command"\nmetrics = ["value"]\n${scripts}`);
  await server.runCommand("study", "flames", id);
  const [study] = (await server.waitForSeries(id)).studies;
  if (!canUsePerf) return expect(study.message).toContain("perf is not permitted to record");
  const { frames } = (await server.callApi("GET", `/runs/${study.run}`)).body.result;
  const matchingFrames = frames.filter(({ name }) => /_way|preparing/.test(name));
  expect(matchingFrames.map(({ name, base, version }) => [name, base > 0, version > 0])).toEqual([
    ["new_way", false, true],
    ["old_way", true, false],
  ]);
});

test("a long plan is cut at the character limit", async () => {
  const [{ evidence }] = await runSqlBenchmark(
    "plan",
    `kind = "sql"\nmetrics = ["buffers"]\nrun = "select count(*) from pg_class where relname::text = repeat('x', 50000)"`,
  );
  expect(evidence.own.plan).toMatch(/^.{32768}\n\[cut after 32768 characters\]$/s);
});
