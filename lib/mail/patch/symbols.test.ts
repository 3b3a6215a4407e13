import { expect, test } from "vitest";
import { parseDiff } from "../../diff/parse-diff";
import { extractChangedSymbols } from "./symbols";

function extractHunkSymbols(heading, lines, path = "a.c") {
  const countLinesExcept = (excludedPrefix) => lines.filter((line) => line[0] !== excludedPrefix).length;
  const hunk = `@@ -1,${countLinesExcept("+")} +1,${countLinesExcept("-")} @@ ${heading}\n${lines.join("\n")}\n`;
  return extractChangedSymbols(parseDiff(`--- a/${path}\n+++ b/${path}\n${hunk}`).files);
}

test.each([
  ["the function in the heading", "heap_insert(Relation relation,", [" \tint a;", "+\tint b;"], ["heap_insert"]],
  [
    "a function with its return type on the same line",
    "static int *io_read(struct io *req)",
    ["-\treturn 0;"],
    ["io_read"],
  ],
  ["a function that a macro defines", "SYSCALL_DEFINE3(open, int, flags,", ["+\tgo();"], ["open"]],
  ["a function that continues after a goto label", "first(void)", [" retry:", "+\tagain();"], ["first"]],
  ["nothing after the function has ended", "first(void)", [" }", " ", "+#define LIMIT 3"], []],
  [
    "nothing for the comment above the next function",
    "first(void)",
    ["  * About second.", "+ * And more.", "  */"],
    [],
  ],
  [
    "a function that starts in the hunk",
    "first(void)",
    [" }", " static void", " second(void)", " {", "+\tgo();"],
    ["second"],
  ],
  ["nothing for a prototype", "", ["+extern void third(void);"], []],
  ["nothing for a function pointer typedef", "typedef Plan *(*hook_type) (int a,", ["+\tint b);"], []],
  ["nothing for a struct typedef", "typedef struct Plan", ["+\tint width;"], []],
])("reports as changed: %s", (_, heading, lines, expectedNames) => {
  expect(extractHunkSymbols(heading, lines).functions).toEqual(expectedNames.map((name) => `${name} a.c`));
});

test("symbols come from changed code, and not from comments, strings, context or documents", () => {
  const lines = [
    " \tuntouched();",
    '+\tGetSnapshot("quoted", row->xmin); /* remark */',
    "-\t * old prose",
    "-\tOldCall();",
  ];
  expect(extractHunkSymbols("Outer(void)", lines).symbols).toEqual(["outer", "getsnapshot", "row", "xmin", "oldcall"]);
  expect(extractHunkSymbols("Outer(void)", lines, "doc.sgml")).toEqual({ symbols: [], functions: [] });
});
