import { expect, test } from "vitest";
import { getCleanBuildReason } from "./clean-build-rules";

test.each([
  [undefined, { path: "src/a.c", deleted: false }, null],
  [undefined, { path: "src/a.h", deleted: false }, "src/a.h changed"],
  [undefined, { path: "Makefile", deleted: false }, "Makefile changed"],
  [undefined, { path: "src/a.c", deleted: true }, "src/a.c was deleted"],
  [[], { path: "src/a.h", deleted: true }, null],
  [["config/**"], { path: "config/.flags", deleted: false }, "config/.flags changed"],
])("with scratch = %j, the change %j builds from scratch because: %s", (scratch, file, reason) => {
  expect(getCleanBuildReason({ scratch }, [file])).toBe(reason);
});
