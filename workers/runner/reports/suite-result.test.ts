import { expect, test } from "vitest";
import { buildSuiteResult } from "./suite-result";

function parseSuiteOutput(format, report, { exitCode = 0, exceededLimit = false, diffs = null } = {}) {
  const failure = exitCode === 0 ? null : `exited with status ${exitCode}`;
  const status = exceededLimit ? { failure: "ran for over 5 s", exitCode: null } : { failure, exitCode };
  const commandResult = { ...status, exceededLimit, output: "last line" };
  return buildSuiteResult({ name: "regress", format, report, diffs, commandResult });
}

const getStatuses = ({ tests }) => Object.fromEntries(tests.map(({ name, status }) => [name, status]));

test("reads TAP with directives, repeated names and pg_regress's durations", () => {
  const lines = ["ok 1     - boolean      21 ms", "not ok 2 + join   340 ms", "# got 3", "ok 3 - slow # SKIP no time"];
  const result = parseSuiteOutput("tap", [...lines, "not ok 4 - later # TODO", "ok 5 - boolean", "1..5"].join("\n"));
  expect(getStatuses(result)).toEqual({
    boolean: "passed",
    join: "failed",
    slow: "skipped",
    later: "skipped",
    "boolean (2)": "passed",
  });
  expect(result).toMatchObject({ unfinished: null, tests: { 1: { detail: "got 3\n" } } });
});

test("reads nested JUnit suites", () => {
  const cases =
    '<testcase classname="c" name="a"/><testcase name="b"><failure message="1 &lt; 2">at b</failure></testcase>';
  const result = parseSuiteOutput(
    "junit",
    `<testsuites><testsuite><testsuite>${cases}</testsuite></testsuite></testsuites>`,
  );
  expect(result.tests).toEqual([
    { name: "c.a", status: "passed" },
    { name: "b", status: "failed", detail: "1 < 2\nat b" },
  ]);
});

test("expands a Meson test into its TAP tests, and attaches the diff of each", () => {
  const entry = { name: "postgresql:regress / regress/regress", result: "FAIL", stdout: "not ok 1 - a\nnot ok 2 - b" };
  const createDiff = (name) =>
    `--- expected/${name}.out\t2026\n+++ results/${name}.out\t2026\n@@ -1 +1 @@\n-1\n+${name}\n`;
  const diffs = ["a", "b"]
    .map((name) => `diff -U3 expected/${name}.out results/${name}.out\n${createDiff(name)}`)
    .join("");
  expect(parseSuiteOutput("meson", JSON.stringify(entry), { diffs, exitCode: 1 })).toMatchObject({
    tests: ["a", "b"].map((name) => ({ name, status: "failed", detail: createDiff(name) })),
    unfinished: null,
  });
});

test.each([
  ["tap", "1..3\nok 1", {}, /Only 1 of 3/],
  ["tap", "ok 1\nBail out! no server", {}, /no server/],
  ["tap", "all fine", { exitCode: 1 }, /reported no tests/],
  ["tap", "ok 1", { exitCode: 139 }, /status 139/],
  ["tap", "not ok 1", { exceededLimit: true }, /over 5 s/],
  ["junit", null, { exitCode: 1 }, /wrote no report/],
  ["meson", "{", { exitCode: 1 }, /not valid meson/],
])("an incomplete suite is reported as unfinished: %s %j", (format, report, options, expectedReason) => {
  expect(parseSuiteOutput(format, report, options).unfinished).toMatch(expectedReason);
});

const createMesonEntry = (name, result, stdout) =>
  JSON.stringify({ name: `postgresql:regress / regress/${name}`, result, stdout, command: ["perl", `${name}.pl`] });

test.each([
  ["tap", ""],
  ["tap", "1..0"],
  ["junit", null],
  ["junit", "<testsuites/>"],
  ["meson", ""],
  ["meson", createMesonEntry("regress", "SKIP", "# All 0 tests passed.\n1..0\n")],
])("a suite that succeeds without a test or a reason is an error: %s %j", (format, report) => {
  expect(() => parseSuiteOutput(format, report)).toThrow(/^The suite regress ran no test/);
});

test("the reason for a skip is kept", () => {
  expect(parseSuiteOutput("tap", "1..0 # SKIP no server").skipReason).toBe("no server");
  expect(parseSuiteOutput("tap", "", { exitCode: 77 }).skipReason).toBe("last line");
  expect(parseSuiteOutput("tap", "ok 1 - a # SKIP too slow").tests).toEqual([
    { name: "a", status: "skipped", detail: "too slow" },
  ]);
  expect(parseSuiteOutput("meson", createMesonEntry("001_a", "SKIP", "1..0 # SKIP no injection points")).tests).toEqual(
    [{ name: "001_a", status: "skipped", detail: "no injection points" }],
  );
});

test("truncating a long diff keeps the line with the cause", () => {
  const diffs = `--- expected/a.out\n+++ results/a.out\n@@ -1,50000 +1 @@\n${"-an expected line\n".repeat(50_000)}+connection lost\n`;
  const [{ detail }] = parseSuiteOutput("tap", "not ok - a", { exitCode: 1, diffs }).tests;
  expect(detail).toContain("[and 49960 more expected lines]\n+connection lost");
});
