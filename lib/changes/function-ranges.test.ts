import { expect, test } from "vitest";
import { toNumberedLines } from "../diff/line-diff";
import { findFunctionRange } from "./function-ranges";

const findRange = (source, name) => findFunctionRange(toNumberedLines(source), name);

test.each([
  [
    "PostgreSQL style",
    "static bool probe(int a);\n\nstatic bool\nprobe(int a,\n\t  int b)\n{\n\tprobe(1);\nend:\n#if X\n\tgo();\n#endif\n}\nint x;\n",
    3,
    11,
  ],
  ["Linux kernel style", "/* probe() does it. */\nstatic struct x *probe(void)\n{\n\treturn 0;\n}\n", 1, 4],
  ["Perl", "probe();\nsub probe\n{\n\trun(q[\nSELECT 1;\n]);\n}\n", 1, 6],
  [
    "Python",
    "class A:\n    def probe(self):\n        a = 1\n\n        return a\n\n    def other(self):\n        pass\n",
    1,
    4,
  ],
  ["a shell script", "probe() {\n  echo\n}\nprobe\n", 0, 2],
])("finds a function in %s", (_, source, start, end) => expect(findRange(source, "probe")).toEqual({ start, end }));

test("ignores a call, a prototype or a longer name", () => {
  expect(findRange("extern int probe(void);\nint\nprobe_more(void)\n{\n\tprobe();\n}\n", "probe")).toBeNull();
});
