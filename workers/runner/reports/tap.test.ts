import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseTap } from "./tap";

const getStatuses = (text) => Object.fromEntries(parseTap(text).tests.map(({ name, status }) => [name, status]));
const findTest = (text, name) => parseTap(text).tests.find((testCase) => testCase.name === name);

const TEST_MORE = String.raw`# Subtest: parser
    ok 1 - reads \# numbers
    not ok 2 - reads dates
    # Subtest: inner
        ok 1
        1..1
    ok 3 - inner
    1..3
not ok 1 - parser
# Subtest: tls
    1..0 # SKIP no ssl
ok 2 # skip no ssl
# Subtest: future
    not ok 1 - feature
    1..1
not ok 3 - future # TODO later
ok 4 - printer
1..4
`;

test("Test::More's subtests are tests of their own, and a parent's directive covers them", () => {
  expect(parseTap(TEST_MORE)).toEqual({
    unfinished: null,
    tests: [
      { name: "parser/reads # numbers", status: "passed" },
      { name: "parser/reads dates", status: "failed" },
      { name: "parser/inner/1", status: "passed" },
      { name: "parser/inner", status: "passed" },
      { name: "parser", status: "failed" },
      { name: "tls", status: "skipped", detail: "no ssl" },
      { name: "future/feature", status: "skipped", detail: "TODO: later" },
      { name: "future", status: "skipped", detail: "TODO: later" },
      { name: "printer", status: "passed" },
    ],
  });
});

test("TAP in a YAML block or a comment of `node --test` is not a test", () => {
  const text = `TAP version 13
# ok 5 - printed by a test
# Subtest: parser
    # Subtest: dates
    not ok 1 - dates
      ---
      error: |-
        ok 7 - quoted
        ...
        1..9
        Bail out!
      ...
    # Subtest: numbers
    ok 2 - numbers
    1..2
not ok 1 - parser
1..1`;
  expect(getStatuses(text)).toEqual({ "parser/dates": "failed", "parser/numbers": "passed", parser: "failed" });
  expect(parseTap(text).unfinished).toBeNull();
  expect(findTest(text, "parser/dates").detail).toContain("ok 7 - quoted");
});

test.each(["", "[    1.250000] "])("reads nested KTAP with the line prefix %j", (prefix) => {
  const text = `KTAP version 1
1..2
  KTAP version 1
  # Subtest: list
  1..2
    KTAP version 1
    # Subtest: sizes
    ok 1 empty
    # sizes: EXPECTATION FAILED at list.c:12
    not ok 2 full
  not ok 1 sizes
  ok 2 debug # SKIP needs CONFIG_DEBUG_LIST
not ok 1 list
ok 2 hash`.replace(/^/gm, prefix);
  expect(parseTap(text)).toEqual({
    unfinished: null,
    tests: [
      { name: "list/sizes/empty", status: "passed" },
      { name: "list/sizes/full", status: "failed", detail: "sizes: EXPECTATION FAILED at list.c:12\n" },
      { name: "list/sizes", status: "failed" },
      { name: "list/debug", status: "skipped", detail: "needs CONFIG_DEBUG_LIST" },
      { name: "list", status: "failed" },
      { name: "hash", status: "passed" },
    ],
  });
});

test("reads the TAP that kselftest nests in comments", () => {
  const text = `TAP version 13
1..1
# selftests: net: tls
# TAP version 13
# 1..2
# ok 1 send
# not ok 2 receive
not ok 1 selftests: net: tls # exit=1`;
  expect(getStatuses(text)).toEqual({
    "selftests: net: tls/send": "passed",
    "selftests: net: tls/receive": "failed",
    "selftests: net: tls": "failed",
  });
});

test("a buffered subtest belongs to the line before it", () => {
  const text = "not ok 1 - parser {\n    not ok 1 - dates\n    1..1\n}\nok 2 - printer\n1..2";
  expect(getStatuses(text)).toEqual({ "parser/dates": "failed", parser: "failed", printer: "passed" });
});

test("the tests of `prove --verbose` are named by their program", () => {
  const text = [
    ...["t/a.t .. ", "not ok 1 - opens", "1..1", "Dubious, test returned 1 (wstat 256, 0x100)"],
    "t/b.t .. skipped: no icu",
    ...["[00:19:36] t/c.t .. ", "1..1", "ok 1 - opens", "ok       90 ms ( 0.00 usr  0.00 sys =  0.08 CPU)"],
    ...["t/d.t .. ", "ok 1 - opens", "Dubious, test returned 255 (wstat 65280, 0xff00)"],
    ...["t/e.t .. ", "ok 1 - opens", "1..1", "ok"],
  ].join("\n");
  expect(getStatuses(text)).toEqual({
    "t/a.t/opens": "failed",
    "t/b.t": "skipped",
    "t/c.t/opens": "passed",
    "t/d.t/opens": "passed",
    "t/d.t": "failed",
    "t/e.t/opens": "passed",
  });
});

test("TAP that a recipe generates from the summary of `prove` keeps its names", () => {
  const text = "t/a.pl .. \nDubious, test returned 1\nok - b\nt/c.pl .. skipped: no icu\nnot ok - a";
  expect(getStatuses(text)).toEqual({ a: "failed", b: "passed" });
});

test.each([
  ["ok 12    + boolean      123 ms", "boolean"],
  ["not ok 3     - int8                    9 ms", "int8"],
  ["ok 1 starts empty in 12ms", "starts empty"],
  ["ok 1 starts empty in 0sec # skip", "starts empty"],
  ["ok 1 - parses (0.01s)", "parses"],
  ["ok 1 - parses (1m2.5s)", "parses"],
  ["ok 1 - parses [340 µs]", "parses"],
  ["ok 1 - parses took 1.5 seconds", "parses"],
  ["ok 1 - parses # time=12.3ms", "parses"],
  ["ok 1 - parses 12.5ms", "parses"],
  ["ok 1 - expires after 5s", "expires after 5s"],
  ["ok 1 - splits in 3 segments", "splits in 3 segments"],
  ["ok 1 - sums (2)", "sums (2)"],
  ["ok 7 # time=3ms", "7"],
])("the name of %j is %j", (line, name) => {
  expect(parseTap(line).tests[0].name).toBe(name);
});

test.each([
  ["1..0 # SKIP no ssl", "no ssl"],
  ["1..0 # Skipped: ICU is not enabled", "ICU is not enabled"],
  ["1..0 # no display", "no display"],
  ["1..0 # SKIP", undefined],
  ["1..0", undefined],
  ["1..0 # SKIP no ssl\nok 1\n1..1", undefined],
])("the skip reason of %j is %j", (text, skipReason) => {
  expect(parseTap(text).skipReason).toBe(skipReason);
});

test.each([
  ["    1..3\n    not ok 1 - a\nnot ok 1 - parser\n1..1", "Only 1 of 3 planned tests ran in parser."],
  ["1..2\n    ok 1 - a\n    ok 2 - b\nok 1 - parser", "Only 1 of 2 planned tests ran."],
  ["# Subtest: parser\n    ok 1 - a", "The subtest parser did not finish."],
  ["# Subtest: parser\n    Bail out! no disk", "Bail out! no disk"],
])("%j is unfinished", (text, unfinished) => {
  expect(parseTap(text).unfinished).toBe(unfinished);
});

test("every test of a random tree keeps its path and status, whatever the indentation and the durations", () => {
  const { tree } = fc.letrec((tie) => ({
    tree: fc.array(
      fc.record({
        isPassing: fc.boolean(),
        duration: fc.nat(),
        children: fc.oneof({ maxDepth: 3 }, fc.constant([]), tie("tree")),
      }),
      { maxLength: 3 },
    ),
  }));
  fc.assert(
    fc.property(tree, fc.constantFrom("  ", "    ", "\t"), (root, indentUnit) => {
      const expected = [];
      const renderTap = (nodes, path) => {
        const indent = indentUnit.repeat(path.length);
        const lines = nodes.flatMap(({ isPassing, duration, children }, index) => {
          const testPath = [...path, `case${index}`];
          const childLines = children.length > 0 ? renderTap(children, testPath) : [];
          expected.push({ name: testPath.join("/"), status: isPassing ? "passed" : "failed" });
          return [...childLines, `${indent}${isPassing ? "" : "not "}ok ${index + 1} case${index} in ${duration}ms`];
        });
        return [`${indent}1..${nodes.length}`, ...lines];
      };
      expect(parseTap(renderTap(root, []).join("\n"))).toEqual({ tests: expected, unfinished: null });
    }),
  );
});

test("deep nesting and long names give names of bounded length", () => {
  const lines = Array.from({ length: 2000 }, (_, index) => `${" ".repeat(2000 - index)}ok 1 ${"x".repeat(1000)}`);
  const { tests } = parseTap(lines.join("\n"));
  expect([tests.length, tests.every(({ name }) => name.length < 1500)]).toEqual([2000, true]);
});
