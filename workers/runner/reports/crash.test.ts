import { expect, test } from "vitest";
import { extractCrashedQueries, extractCrashLines, findTestsAbortedByCrash, parseStackFrame } from "./crash";

const formatLogLine = (text) => `2026-02-02 09:00:00.000 UTC postmaster[7] ${text}`;

test("keeps the assertion, its backtrace and its query, and nothing of other sessions", () => {
  const [trap, frame] = [
    'TRAP: failed Assert("n > 0"), File: "a.c", Line: 3, PID: 9',
    "postgres: a b [local] SELECT(+0x1f)[0x55aa]",
  ];
  const log = [
    formatLogLine("LOG:  ready"),
    trap,
    formatLogLine("ERROR:  another session's"),
    formatLogLine("STATEMENT:  select"),
    "\t1/0;",
    frame,
    "Backtrace after signal 6:",
    "/lib/libc.so.6(abort+0xd3)[0x7f00]",
    formatLogLine("LOG:  client backend (PID 9) was terminated by signal 6: Aborted"),
    formatLogLine("DETAIL:  Failed process was running: select"),
    "\tboom();",
    formatLogLine("LOG:  terminating any other active server processes"),
    trap,
  ];
  expect(extractCrashLines(log.join("\n"))).toEqual([
    trap,
    frame,
    "LOG:  client backend (PID 9) was terminated by signal 6: Aborted",
    "DETAIL:  Failed process was running: select",
    "\tboom();",
  ]);
});

test("a server that a test kills has not crashed", () => {
  expect(
    extractCrashLines(formatLogLine("LOG:  server process (PID 9) was terminated by signal 9: Killed")),
  ).toBeNull();
});

test.each([
  [
    "postgres: a b [local] SELECT(ExceptionalCondition+0x54)[0x55aa]",
    { file: null, name: "ExceptionalCondition", address: 0x55aan, loadAddress: null },
  ],
  ["/work/src/a.so(+0x1f) [0x7f00]", { file: "/work/src/a.so", name: null, address: 0x7f00n, loadAddress: 0x7ee1n }],
  ["./program[0x401136]", { file: null, name: null, address: 0x401136n, loadAddress: 0n }],
  ["select a[1]", null],
])("reads the frame %j", (line, frame) => {
  expect(parseStackFrame(line)).toEqual(frame);
});

const LOST_CONNECTION_LINE = "+server closed the connection unexpectedly";
const REFUSED_CONNECTION_LINE =
  '+\\connect: connection to server on socket "/tmp/s" failed: FATAL:  the database system is in recovery mode';

test.each([
  [[LOST_CONNECTION_LINE], false],
  [[LOST_CONNECTION_LINE, REFUSED_CONNECTION_LINE], false],
  [["+WARNING:  terminating connection because of crash of another server process", LOST_CONNECTION_LINE], true],
  [[REFUSED_CONNECTION_LINE], true],
  [["-1", "+2"], false],
])("a test that printed %j was aborted by another test's crash: %s", (lines, isAborted) => {
  expect(findTestsAbortedByCrash([{ status: "failed", detail: lines.join("\n") }], [])).toHaveLength(Number(isAborted));
});

test("among tests that lost their connection without a warning, the one that ran the crashed query is the cause", () => {
  const tests = ["boom();", "other();"].map((line) => ({
    status: "failed",
    detail: ` select\n ${line}\n-1\n${LOST_CONNECTION_LINE}`,
  }));
  expect(
    findTestsAbortedByCrash(tests, extractCrashedQueries("DETAIL:  Failed process was running: select\n\tboom();")),
  ).toEqual([tests[1]]);
});
