import { expect, test } from "vitest";
import { parseBenchmark } from "../../definitions/benchmark";
import { extractSqlStatements, generateBenchmarkDraft } from "./benchmark-draft";

const generateDraftFromBody = (body) => generateBenchmarkDraft('A "title"', extractSqlStatements(body));

test("a pasted session becomes a benchmark, without its prompts, output and quotes", () => {
  const body = `> select 'quoted';
Select whichever you like; then update the docs.

create table t (a int,
    b text default '''');
DO $$
begin
  create temp table u ();

end;
$$;

[local] author@db:5432-901=# set work_mem = '1GB';
SET
db=# EXPLAIN (ANALYZE, BUFFERS)
db-# select a from t
db-#   where b = '\\';
Time: 1.000 ms
db=# drop table t;`;
  expect(parseBenchmark(generateDraftFromBody(body))).toMatchObject({
    name: 'A "title"',
    setup: "create table t (a int,\n    b text default '''');\n",
    before: "DO $$\nbegin\n  create temp table u ();\nend;\n$$;\nset work_mem = '1GB';",
    run: "select a from t\n  where b = '\\';",
    metrics: ["time", "buffers"],
  });
});

test("a query on the regression tables selects the regression database", () => {
  expect(parseBenchmark(generateDraftFromBody("select count(*) from tenk1;")).database).toBe("regression");
});

test.each(["With luck; it works.", "Select whichever you like; both work.", "create table t ();"])(
  "%j has no query",
  (body) => {
    expect(generateDraftFromBody(body)).toBeNull();
  },
);

test("operators that look like prompts are preserved", () => {
  const query = "select data->>'a', f(n=> 1)\n  from t where data-> 'b' = '1';";
  expect(extractSqlStatements(query)).toEqual([query]);
});

test("psql output is ignored, and statements on a temporary table go into `before`", () => {
  const session = [
    "begin;",
    "BEGIN",
    "create temp table t (a int);",
    "CREATE TABLE",
    "insert into t values (1);",
    "SELECT 1",
    "select a from t;",
  ];
  expect(
    parseBenchmark(
      generateDraftFromBody(session.map((line) => (line.endsWith(";") ? `db=*# ${line}` : line)).join("\n")),
    ),
  ).toMatchObject({
    setup: "",
    before: "create temp table t (a int);\ninsert into t values (1);",
    run: "select a from t;",
  });
});

test("a script that is pasted twice is deduplicated, except for consecutive duplicates and SET statements", () => {
  const [create, selfInsert] = ["create table t as select 1;", "insert into t select * from t;"];
  const settings = ["off", "on", "off"].map((value) => `set enable_seqscan = ${value};`);
  const session = [create, selfInsert, selfInsert, "select 1;", create, ...settings, "select count(*) from t;"];
  expect(parseBenchmark(generateDraftFromBody(session.join("\n")))).toMatchObject({
    setup: [create, selfInsert, selfInsert, "select 1;", ""].join("\n"),
    before: settings.join("\n"),
  });
});

test("a table that is dropped between two pastes is created again", () => {
  const script = "create table t (a int);\ninsert into t values (1);\n";
  const { setup } = parseBenchmark(
    generateDraftFromBody([1, 2].map(() => `${script}select a from t;\n`).join("drop table t;\n")),
  );
  expect(setup).toBe(`${script}drop table t;\n${script}`);
});

test.each(["truncate t;", "drop index if exists i;"])(
  "a script with %j that is pasted twice creates its table once",
  (statement) => {
    const script = `create table t (a int);\n${statement}\ninsert into t values (1);\nselect a from t;\n`;
    expect(parseBenchmark(generateDraftFromBody(script + script)).setup.match(/create table/g)).toHaveLength(1);
  },
);
