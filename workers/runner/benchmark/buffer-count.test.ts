import { expect, test } from "vitest";
import { buildBufferPasses, buildCountScript, parseBufferCounts } from "./buffer-count";

const PLAN = `Sort (actual rows=1 loops=1)
  Buffers: shared hit=10 read=3 dirtied=1, local hit=100 read=200 written=7, temp read=9 written=9
  ->  Seq Scan on t (actual rows=1 loops=1)
        Buffers: shared hit=7
Planning:
  Buffers: shared hit=50
`;

test("a query counts its top node's shared and local hits and reads", () => {
  const localPlan = "Seq Scan on t\n  Buffers: local hit=4\n";
  expect(parseBufferCounts(`@patchbench-plan\n${PLAN}@patchbench-plan\n${localPlan}`)).toEqual([313, 4]);
});

test("the count pass replaces the count of the plan pass", () => {
  const counts = `Statements: 20 blocks in 1 calls\n${PLAN}Statements: 0 blocks in 0 calls\n`;
  expect(parseBufferCounts(`@patchbench-plan\n${PLAN}${PLAN}@patchbench-buffers\n${counts}`)).toEqual([333]);
});

test.each(["", "Statements: 0 blocks in 0 calls\n", "Statements: 5 blocks in 1 calls\nStatements: \n"])(
  "the statistics %j are an error, not a count",
  (output) => {
    expect(() => parseBufferCounts(`@patchbench-buffers\n${output}`)).toThrow(/has no count/);
  },
);

test.each([
  ["set enable_seqscan = off; select * from t", ["plan.sql"]],
  ["vacuum t", ["count.sql"]],
  ["insert into t values (1)", ["plan.sql", "count.sql"]],
])("%j needs the passes %j", (run, expectedScripts) => {
  const passes = buildBufferPasses({ before: "", run }, (runLine) => runLine);
  expect(passes.map(({ files }) => Object.keys(files)[1])).toEqual(expectedScripts);
});

test.each([
  ["", "delete from t;", "begin; delete from t; FIRE commit;"],
  [
    "",
    "begin; delete from t; rollback to s; delete from u; end;",
    "begin; delete from t; rollback to s; delete from u; FIRE end;",
  ],
  ["", "begin; rollback; delete from t;", "begin; rollback; begin; delete from t; FIRE commit;"],
  ["begin;", "delete from t; commit and chain; delete from u;", "delete from t; FIRE commit and chain; delete from u;"],
  ["\\set AUTOCOMMIT off", "delete from t;", "delete from t;"],
  ["", "vacuum t; call p(); do 'begin commit; end';", "vacuum t; call p(); do 'begin commit; end';"],
])("after %j, %j fires deferred triggers only where it commits", (before, run, expected) => {
  const lines = buildCountScript({ before, run }).split("\n");
  const sql = lines.filter((line) => !/^[\\;]/.test(line)).join(" ");
  expect(sql.replaceAll("set constraints all immediate;", "FIRE")).toBe(expected);
});
