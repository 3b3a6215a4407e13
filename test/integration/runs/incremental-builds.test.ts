import { afterAll, beforeAll, expect, test } from "vitest";
import { createFinishedSeries } from "../../support/project";
import { TestServer } from "../../support/test-server";

const server = new TestServer();
beforeAll(() => server.start());
afterAll(() => server.remove());

const C_PROJECT_FILES = {
  "size.h": "#define SIZE 1\n",
  "main.c": '#include "size.h"\nint main(void) { return SIZE + EXTRA; }\n',
  "spare.c": "int spare(void) { return 7; }\n",
  Makefile: "build/program: $(patsubst %.c,%.o,$(wildcard *.c))\n\tmkdir -p build && cc -o $@ $^\nCFLAGS = -DEXTRA=1\n",
  "meson.build": "project('p', 'c')\nexecutable('program', 'main.c', 'spare.c', c_args: '-DEXTRA=1')\n",
};
const createFileEdit = (name, from, to) => ({ [name]: C_PROJECT_FILES[name].replace(from, to) });

test.each([
  ["make", 'run = "make"', "", {}, createFileEdit("Makefile", "=1", "=2")],
  [
    "meson",
    'configure = "meson setup build"\nrun = "ninja -C build"',
    "scratch = []",
    createFileEdit("meson.build", ", 'spare.c'", ""),
    createFileEdit("meson.build", "=1", "=2"),
  ],
])(
  "with %s, an incremental build equals a clean one after a source, header or build file edit, or a deletion",
  async (tool, buildToml, scratchToml, deletionBuildFileEdit, buildFileEdit) => {
    // The suite's only test is named after the checksum of the built program.
    const createSuiteToml = (profile) =>
      `[test.${profile}]\nprofile = "${profile}"\nrun = "echo ok - sum $(sha1sum <build/program)"`;
    const recipe = [
      "[build.usual]",
      buildToml,
      scratchToml,
      "[build.clean]",
      buildToml,
      'scratch = ["**"]',
      createSuiteToml("usual"),
      createSuiteToml("clean"),
    ].join("\n");
    const changes = [
      createFileEdit("spare.c", "7", "8"),
      createFileEdit("size.h", "1", "5"),
      { "spare.c": null, ...deletionBuildFileEdit },
      buildFileEdit,
    ];
    const { versions } = await createFinishedSeries(
      server,
      tool,
      (repo) => changes.map((files) => repo.createDiff(files)),
      {
        recipe,
        files: C_PROJECT_FILES,
      },
    );
    const checksums = versions.map(({ tests }) => tests.added.map((name) => name.split("/")[1]));
    expect(checksums).toEqual(checksums.map(([incrementalChecksum]) => [incrementalChecksum, incrementalChecksum]));
    expect(new Set(checksums.flat()).size).toBe(changes.length);
    const logs = await Promise.all(
      versions.map(async ({ build }) => (await server.callApi("GET", `/runs/${build.run}`)).body.log),
    );
    expect(logs.map((log) => log.includes("git apply"))).toEqual([true, ...Array(3).fill(tool === "meson")]);
  },
);

test("a version is built from scratch if it changes a file that the base's build writes", async () => {
  const options = {
    recipe: '[build.default]\nrun = "echo made >generated; echo made >other"',
    files: { generated: "old\n" },
  };
  const createDiffs = (repo) => [repo.createDiff({ generated: "new\n" }), repo.createDiff({ other: "new\n" })];
  const { versions } = await createFinishedSeries(server, "generating", createDiffs, options);
  expect(versions.map(({ build }) => build.state)).toEqual(["passed", "passed"]);
});
