import { globSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect, test } from "vitest";

/** The directories of lib/. Each imports only those before it. */
const LAYERS = `util config statistics diff definitions runner-protocol api presentation
  db queue accounts projects mail series git upstream apply changes runs results review
  planner overview dashboard sources maintenance`.split(/\s+/);

const ROOT = join(import.meta.dirname, "..");

/** The imports from files under `directory` to project files outside it, as paths from the project's root. */
function listOutgoingImports(directory) {
  const files = globSync(`${directory}/**/*.{ts,tsx}`, { cwd: ROOT, exclude: ["**/*.test.ts", "lib/db/generated/**"] });
  return files.flatMap((file) =>
    Array.from(readFileSync(join(ROOT, file), "utf8").matchAll(/(?:from |import\(?) ?"((?:@|\.\.?)\/[^"]+)"/g))
      .map(([, path]) => (path.startsWith("@/") ? path.slice(2) : relative(ROOT, join(ROOT, dirname(file), path))))
      .filter((target) => !target.startsWith(`${directory}/`))
      .map((target) => ({ file, target })),
  );
}

const findViolations = (directory, firstForbiddenLayer) => {
  const allowed = ["bin/", ...LAYERS.slice(0, LAYERS.indexOf(firstForbiddenLayer)).map((layer) => `lib/${layer}/`)];
  return listOutgoingImports(directory).filter(({ target }) => !allowed.some((prefix) => target.startsWith(prefix)));
};

test("every directory of lib is a layer", () => {
  const directories = globSync("*/", { cwd: import.meta.dirname });
  expect(directories.sort()).toEqual(LAYERS.toSorted());
});

test.each(LAYERS)("lib/%s imports only earlier layers", (layer) => {
  expect(findViolations(`lib/${layer}`, layer)).toEqual([]);
});

test.each(["workers/runner", "components"])("%s imports no layer that uses the database", (directory) => {
  expect(findViolations(directory, "db")).toEqual([]);
});

test("an import from a later layer is reported", () => {
  expect(findViolations("lib/queue", "db")).toContainEqual({ file: "lib/queue/job-queue.ts", target: "lib/db/client" });
});
