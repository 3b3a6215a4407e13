import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execaSync } from "execa";
import { parse } from "smol-toml";
import { expect, test } from "vitest";

const { run } = parse(readFileSync(join(import.meta.dirname, "../../workers/recipes/postgres-make.toml"), "utf8")).test
  .core;
const TAP_FILTER = /^awk .*(?= \| tee \/tmp\/tap)/ms.exec(run)[0].replace("/tmp/output", "-");

const toTestLines = (input) => execaSync("sh", ["-c", TAP_FILTER], { input }).stdout.match(/^(not )?ok .*/gm);

test("a script with a passing TODO test fails only if prove reports another error", () => {
  const output = `t/001_todo.pl .. ok
t/002_fail.pl .. 
Failed 1/2 subtests 
t/003_plan.pl .. 
Failed 1/2 subtests 
t/004_skip.pl .. skipped: no locale

Test Summary Report
-------------------
t/001_todo.pl (Wstat: 0 Tests: 1 Failed: 0)
  TODO passed:   1
t/002_fail.pl (Wstat: 0 Tests: 2 Failed: 1)
  Failed test:  1
  TODO passed:   2
t/003_plan.pl (Wstat: 0 Tests: 1 Failed: 0)
  Parse errors: Bad plan.  You planned 2 tests but ran 1.
Result: FAIL`;
  expect(toTestLines(output)).toEqual([
    "ok - 001_todo",
    "ok - 004_skip # SKIP no locale",
    "not ok - 002_fail",
    "not ok - 003_plan",
  ]);
});

test("a script that passed does not hide the failure of a script with the same name in another directory", () => {
  const output = `t/001_basic.pl .. ok
Result: PASS
t/001_basic.pl .. 
t/001_basic.pl (Wstat: 768 (exited 3) Tests: 1 Failed: 0)
Result: FAIL`;
  expect(toTestLines(output)).toEqual(["ok - 001_basic", "not ok - 001_basic"]);
});
