import { expect, test } from "vitest";
import { getCrashSignature } from "./crash-signature";

const createAssertionReport = (condition, line, pid) =>
  `TRAP: failed Assert("${condition}"), File: "heapam.c", Line: ${line}, PID: ${pid}\n    at ExceptionalCondition`;
const createSignalReport = (signal, functionName, offset) =>
  `Backtrace after signal ${signal}:\n    at ${functionName}\n    at postgres+${offset}\nLOG:  server process (PID 12) was terminated`;

test.each([
  [createAssertionReport("n > 0", 10, 55), createAssertionReport("n > 0", 14, 71), true],
  [createAssertionReport("n > 0", 10, 55), createAssertionReport("tuple", 10, 55), false],
  [createSignalReport(11, "int4in", "0x1a"), createSignalReport(11, "int4in", "0x2b"), true],
  [createSignalReport(11, "int4in", "0x1a"), createSignalReport(11, "int8in", "0x1a"), false],
  [createSignalReport(11, "int4in", "0x1a"), createSignalReport(7, "int4in", "0x1a"), false],
  [null, undefined, true],
])("%j and %j are the same crash: %s", (left, right, isSame) => {
  expect(getCrashSignature(left) === getCrashSignature(right)).toBe(isSame);
});
