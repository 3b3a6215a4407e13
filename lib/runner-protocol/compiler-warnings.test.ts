import { expect, test } from "vitest";
import { findNewWarnings, formatCompilerWarning, parseCompilerWarnings } from "./compiler-warnings";

test("parses and deduplicates GCC, Clang and Bison warnings, with or without colour", () => {
  const log = [
    "../src/a.c: In function 'f':",
    "../src/a.c:3:7: warning: unused variable 'x' [-Wunused-variable]",
    "\x1B[1m/work/src/src/a.h:9:1: \x1B[35mwarning: \x1B[0mshadowed",
    "../../src/a.h:9:1: warning: shadowed",
    "gram.y:12.3-5: warning: rule useless in grammar",
    "../src/a.c:4:1: note: declared here",
  ];
  expect(parseCompilerWarnings(log.join("\n")).map(formatCompilerWarning)).toEqual([
    "src/a.c:3: warning: unused variable 'x' [-Wunused-variable]",
    "src/a.h:9: warning: shadowed",
    "gram.y:12: warning: rule useless in grammar",
  ]);
});

test("a warning that only moved is not new, but an additional occurrence is", () => {
  const createWarnings = (...lines) => lines.map((line) => ({ path: "a.c", line, message: "unused" }));
  expect(findNewWarnings(createWarnings(100), createWarnings(104))).toEqual([]);
  expect(findNewWarnings(createWarnings(100), createWarnings(7, 104))).toEqual(createWarnings(7));
});
