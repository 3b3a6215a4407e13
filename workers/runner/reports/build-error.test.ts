import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { formatBuildFailure } from "./build-error";

const formatOutput = (output, exceededLimit = false) =>
  formatBuildFailure({ failure: "exited with status 2", exceededLimit, output });

const directory = mkdtempSync(join(tmpdir(), "build-error-"));
afterAll(() => rmSync(directory, { recursive: true }));

const createNinjaFile = (command) => `rule run\n  command = $command_line\nbuild first: run
  command_line = echo "probe: error: harmless"\nbuild second: run first\n  command_line = ${command}\n`;

const FILES = {
  "warning.c":
    'int printf(const char *, ...);\nvoid warn(int n) { printf("a.c:1: error: %s", n); }\n#warning error: x\n',
  "error.c": "int main(void) { return missing; }\n",
  "first.c": "int twice = 1; int main(void) { return 0; }\n",
  "second.c": "int twice = 2;\n",
  "undefined.c": "int absent(void); int main(void) { return absent(); }\n",
  "header.c": '#include "absent.h"\n',
  "rule.mk": "all: absent.o\n",
  "ignored.mk": "all:\n\t-cc -c header.c\n\techo 'a: error: quoted' >/dev/null\n\tcc -c error.c\n",
  "script.mk": "all:\n\t@echo duplicate OID 42; exit 1\n",
  "link.ninja": createNinjaFile("cc first.c second.c"),
  "script.ninja": createNinjaFile("echo duplicate OID 42; exit 1"),
};
for (const [name, content] of Object.entries(FILES)) writeFileSync(join(directory, name), content);

test.each([
  ["cc -Wall -c warning.c error.c", /^error\.c:1:\d+: error: .*missing/],
  ["cc -Wall -fdiagnostics-color=always -c warning.c error.c", /^error\.c:1:\d+: error: .*missing/],
  ["cc -Wall -fno-diagnostics-show-line-numbers -c warning.c error.c", /^error\.c:1:\d+: error: .*missing/],
  ["cc -Wall -Werror -c warning.c", /^warning\.c:\d+:\d+: error: /],
  ["cc -c header.c", /^header\.c:1:10: fatal error: .*absent\.h/],
  ["cc -Wall warning.c first.c second.c", /^.*multiple definition of .twice/],
  ["cc undefined.c", /^.*in function .main.*\n.*undefined reference to .absent/],
  ["cc first.c -labsent", /^.*cannot find -labsent/],
  ["cc -fuse-ld=mold first.c second.c", /^mold: error: duplicate symbol: .*twice/],
  ["cc -fuse-ld=mold first.c -labsent", /^mold: fatal: library not found: absent/],
  ["make -f rule.mk", /^make: \*\*\* No rule to make target .absent\.o/],
  ["make -f ignored.mk", /^error\.c:1:\d+: error: /],
  ["make -f script.mk", /^duplicate OID 42\nmake: \*\*\* /],
  ["ninja -f link.ninja", /^.*multiple definition of .twice/],
  ["ninja -f script.ninja", /^FAILED: .*second *\nduplicate OID 42$/],
  ["absent-compiler error.c", /^.*absent-compiler: .*not found/],
])("the failure of `%s` starts at its cause", (command, expected) => {
  const env = { PATH: process.env.PATH, LANG: "C" };
  const { stdout } = spawnSync("sh", ["-c", `exec 2>&1; ${command}`], { cwd: directory, env, encoding: "utf8" });
  expect(formatOutput(stdout)).toMatch(expected);
});

test.each([
  "error[E0425]: cannot find value `x` in this scope",
  "a.ts(1,2): error TS2304: Cannot find name 'x'.",
  "../meson.build:12:0: ERROR: File a.c does not exist.",
  "configure: error: readline library not found",
  "a.s:4: Error: no such instruction: `bogus'",
  "a.c:3:1: internal compiler error: Segmentation fault",
  "func.sgml:12: parser error : Opening and ending tag mismatch",
  "CMake Error at CMakeLists.txt:3 (add_library):",
])("%j is an error, and a linker's warning is not", (line) => {
  const output = `/usr/bin/ld: warning: a.o: missing .note.GNU-stack section\n${line}\n${"noise\n".repeat(50)}b.c:1:1: error: later`;
  expect(formatOutput(output)).toBe(`${line}${"\nnoise".repeat(7)}`);
});

test("a build that exceeded a limit, or prints no error, is reported with its last lines", () => {
  expect(formatOutput("a.c:1:1: error: early\nlast", true)).toMatch(/^The build exited.*\n.*\nlast$/);
  expect(formatOutput("last")).toBe("The build exited with status 2.\nlast");
});
