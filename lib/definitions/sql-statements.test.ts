import * as fc from "fast-check";
import { expect, test } from "vitest";
import { canUseBuffers, isReadOnlyQuery, splitSqlStatements } from "./sql-statements";

const STATEMENTS = [
  "select ';', \"a;b\", 'it''s;';",
  "select E'\\';';",
  "do $body$ begin perform 1; end $body$;",
  "create rule r as on insert to t do (select 1; select 2);",
  "select 1 -- no end;\n  + /* nor; here */ $1;",
  "select 'create table t ()' \\gexec",
  "\\set n 5",
  "copy t from stdin;\nit's\t\\N\n(a;\n\\.",
  '\\copy t from stdin csv\n"a\n\\.',
];

test("splits any sequence of statements separated by comments", async () => {
  const separatorArbitrary = fc.constantFrom("\n", "\n\n-- why; not\n", "\n/* a; b */ ");
  await fc.assert(
    fc.property(fc.array(fc.tuple(fc.constantFrom(...STATEMENTS), separatorArbitrary)), (parts) => {
      expect(splitSqlStatements(parts.flat().join(""))).toEqual(parts.map(([statement]) => statement));
    }),
  );
});

test.each([
  ["select * from t;", true, true],
  ["(select 'insert into' /* into */) union table t", true, true],
  ["with a as (select 1) select * from a, t for update", true, true],
  ["with a as (delete from t returning *) select * from a", false, true],
  ["with a as (select 1) update t set n = 1", false, true],
  ["select * into u from t", false, true],
  ["select count(*) as n from t \\gset", false, true],
  ["vacuum t;", false, true],
  ["\\copy t to /dev/null", false, true],
  ["set constraints all immediate;", false, true],
  ["set work_mem = '1MB';", false, false],
  ["\\if :n", false, false],
])("%j: isReadOnlyQuery is %s, and canUseBuffers is %s", (statement, isQuery, usesBuffers) => {
  expect([isReadOnlyQuery(statement), canUseBuffers(statement)]).toEqual([isQuery, usesBuffers]);
});
