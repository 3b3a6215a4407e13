import { expect, test } from "vitest";
import { chooseWarmUpMode } from "./warm-up";

test.each([
  ["TRUNCATE a, t", "insert into T values (1); update t set n = 2; select 1", "read-write"],
  ["drop index if exists i", "create unique index i on t (n)", "read-write"],
  ["delete from t; insert into t values (1)", "delete from t", "read-write"],
  ["drop table if exists other", "delete from t", "read-only"],
  ["delete from t where n % 2 = 0", "delete from t", "read-only"],
  ["truncate t", "call fill()", "read-only"],
  ["truncate t; checkpoint", "insert into t values (1); select count(*) from t", "read-write"],
  ["truncate t; insert into source values (1)", "insert into t table source", "read-only"],
  ["truncate t; alter table t add check (n > 0)", "insert into t values (1)", "read-only"],
  ["truncate t; select fill_source()", "insert into t table source", "read-only"],
  ["truncate t", "insert into t values (1); select drain_queue()", "read-only"],
  ["truncate pgbench_history", "", "read-only"],
  ["", "discard all; delete from t", "none"],
  ["", "select 1", "read-only"],
  ["delete from t where n % 2 = 0", "vacuum t", "none"],
  ["", "/* The work. */ vacuum t", "none"],
])("after %j, the warm-up of %j is %s", (before, run, expectedMode) => {
  expect(chooseWarmUpMode({ cache: "warm", before, run })).toBe(expectedMode);
});
