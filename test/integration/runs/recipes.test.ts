import { existsSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { createCostBenchmark, runBenchmark } from "../../support/benchmarks";
import { createMail } from "../../support/mail-builders";
import { createFinishedSeries, createThreadMbox, createWatchedSeries } from "../../support/project";
import { TestRepository } from "../../support/test-repository";
import { TestServer } from "../../support/test-server";
import { createSignedInUser } from "../../support/users";

const server = new TestServer();
beforeAll(() => server.start());
afterAll(() => server.remove());

describe("the built-in recipe, on a small tree with PostgreSQL's layout", () => {
  const features = ["lz4", "tap_tests"].map((name) => `option('${name}', type: 'feature')`);
  const flags = ["cassert", "injection_points"].map((name) => `option('${name}', type: 'boolean', value: false)`);
  const createServerSource = ({ lz4 = "", recovers = 1 } = {}) =>
    `int main(int count, char **_) {\n#ifdef USE_LZ4\n${lz4}\n#endif\nreturn count > 1 && !${recovers};\n}\n`;
  const createMesonFile = (...scripts) => `
    foreach script : [${scripts.map((name) => `'${name}'`)}]
      test(suite / script, shell, suite: suite, protocol: 'tap', env: env,
        args: [testwrap, '--srcdir', meson.current_source_dir(), script + '.pl'])
    endforeach`;
  const createScript = (command) => `print system("${command}") ? "not " : "", "ok 1\\n1..1\\n";`;
  const suites = {
    regress: "src/test/regress",
    isolation: "src/test/isolation",
    recovery: "src/test/recovery",
    pltcl: "src/pl/tcl",
  };
  const files = {
    "meson_options.txt": [...features, ...flags].join("\n"),
    "meson.build": `project('postgresql', 'c')
      server = executable('postgres', 'src/backend/main.c', c_args: get_option('lz4').enabled() ? ['-DUSE_LZ4'] : [])
      alias_target('testprep', server)
      test('tmp_install', find_program('cp'), args: [server, 'installed'], suite: 'setup')
      shell = find_program('sh')
      testwrap = files('testwrap')
      env = {'injection_points': get_option('injection_points').to_string()}
      foreach suite, directory : {${Object.entries(suites).map(([name, path]) => `'${name}': '${path}'`)}}
        subdir(directory)
      endforeach`,
    "src/backend/main.c": createServerSource(),
    "src/backend/win32.c": "int unused;\n",
    // As in PostgreSQL 19, a TESTS variable replaces the schedule even if it is empty.
    testwrap: 'if printenv TESTS >/dev/null; then echo 1..0; else cd .. && perl "$2/$3"; fi\n',
    ...Object.fromEntries(
      Object.entries(suites).flatMap(([name, directory]) => [
        [`${directory}/meson.build`, createMesonFile("001")],
        [`${directory}/001.pl`, createScript(`build/installed ${name === "recovery" ? "recover" : ""}`)],
      ]),
    ),
    "contrib/empty/README": "",
  };

  let versions;
  beforeAll(async () => {
    const repo = new TestRepository(server.directory, files);
    await server.runCommand("project", "add", "pg", "--repo", repo.path, "--recipe", "postgres");
    const diffs = [
      { "src/backend/main.c": createServerSource({ lz4: "undeclared;" }) },
      {
        "src/backend/main.c": createServerSource({ recovers: 0 }),
        "src/backend/win32.c": "undeclared unused;\n",
        "src/pl/tcl/meson.build": files["src/pl/tcl/meson.build"].replace("'001'", "'001', '002'"),
        "src/pl/tcl/002.pl": `print $ENV{injection_points} eq "true" ? "ok 1\\n1..1\\n" : "1..0 # SKIP\\n";`,
      },
    ].map((change) => repo.createDiff(change));
    await server.runCommand("import", "pg", server.writeFile(createThreadMbox("pg", diffs)), "--watch");
    ({ versions } = await server.waitForSeries("pg-1@example.org"));
  });

  test("compiles optional code, and reports a file that it cannot compile", () => {
    expect(versions.map(({ build }) => build)).toMatchObject([
      { state: "failed", message: expect.stringContaining("undeclared") },
      { state: "passed", uncompiledFiles: ["src/backend/win32.c"] },
    ]);
  });

  test("runs every suite with injection points, and finds a failure in an unrelated suite", () => {
    const { tests } = versions[1];
    expect(tests).toMatchObject({
      complete: true,
      newlyFailing: ["recovery/001"],
      added: ["tcl/pltcl/002"],
      skipped: 0,
    });
    expect(tests.suites.map(({ name, state, passed, message }) => [name, state, passed, message])).toEqual([
      ["regress", "passed", 1, null],
      ["isolation", "passed", 1, null],
      ["tcl", "passed", 2, null],
      ["empty", "skipped", 0, "The build defines no test in contrib/empty."],
      ["recovery", "failed", 0, null],
    ]);
  });

  test("builds a branch without Meson with configure", async () => {
    const repo = new TestRepository(server.directory, { "src/a.c": "" });
    await server.runCommand("project", "add", "old", "--repo", repo.path, "--recipe", "postgres");
    await server.runCommand(
      "import",
      "old",
      server.writeFile(createThreadMbox("old", [repo.createDiff({ "src/a.c": "int a;\n" })])),
      "--watch",
    );
    expect((await server.waitForSeries("old-1@example.org")).versions[0].build.message).toContain(
      "./configure: not found",
    );
  });
});

test.each([
  ["plain", "cd src && cc -o main main.c 'with space.c' link.c"],
  [
    "depfiles",
    'cd src && mkdir -p .deps && for file in main \'with space\' link; do cc -MMD -MF \\".deps/$file.Po\\" -c \\"$file.c\\"; done',
  ],
])("changed files that no build compiled are detected from the build's records: %s", async (name, run) => {
  const paths = ["src/used.h", "src/unused.h", "src/with space.c", "src/port/linked.c", "src/port/main.c", "main.c"];
  const createFiles = (text) => Object.fromEntries([...paths, "notes.txt"].map((path) => [path, text]));
  const files = { ...createFiles("\n"), "src/main.c": '#include "used.h"\nint main(void) { return 0; }\n' };
  const recipe = `[build.default]\nscratch = []\nconfigure = "ln -s port/linked.c src/link.c"\nrun = "${run}"`;
  const { versions, turn } = await createFinishedSeries(
    server,
    name,
    (repo) => [repo.createDiff(createFiles("\n\n"))],
    {
      recipe,
      files,
    },
  );
  expect(versions[0].build.uncompiledFiles).toEqual(["main.c", "src/port/main.c", "src/unused.h"]);
  expect(turn.obstacles).toMatchObject([{ key: "uncompiled-files", canBeAccepted: true }]);
});

test("a suite's setup runs once per build, and its failure counts against the version", async () => {
  const recipe = `
    [build.default]
    run = "true"
    [test.first]
    setup = "grep -q 1 cost && date +%N >stamp"
    hosts = ["127.0.0.2 second.invalid"]
    env = { PREFIX = "ok -" }
    run = "echo $PREFIX $(cat stamp); getent hosts second.invalid"
    [test.second]
    like = "first"`;
  const createDiffs = (repo) => ["1\n", "2\n"].map((cost) => repo.createDiff({ cost }));
  const [passingVersion, failingVersion] = (await createFinishedSeries(server, "setup", createDiffs, { recipe }))
    .versions;
  const [firstTimestamp, secondTimestamp] = passingVersion.tests.added.map((name) => name.split("/")[1]);
  expect([passingVersion.tests.state, firstTimestamp]).toEqual(["passed", secondTimestamp]);
  expect(failingVersion.tests.newlyFailing).toEqual(["first/(whole suite)", "second/(whole suite)"]);
});

test("the sandbox has the system files that tests of Kerberos, LDAP and OAuth use", async () => {
  const paths = ["/etc/ldap/schema/core.schema", "/etc/ssl/certs/ca-certificates.crt"].filter(existsSync);
  const recipe = `
    [build.default]
    run = "touch /var/tmp/file && cat /dev/null ${paths.join(" ")} >/dev/null"`;
  const { versions } = await createFinishedSeries(server, "system", (repo) => [repo.createDiff({ cost: "1\n" })], {
    recipe,
  });
  expect(versions[0].build).toMatchObject({ state: "passed", message: null });
});

test("a lost gain is a regression in the turn, the dashboard and notifications", async () => {
  const createDiffs = (repo) => [repo.createDiff({ cost: "50\n" }), repo.createDiff({ other: "1\n" })];
  const { id } = await createWatchedSeries(server, "lost", createDiffs, { recipe: '[build.default]\nrun = "true"' });
  const subscriber = await createSignedInUser(server, "subscriber");
  await subscriber.callApi("POST", `/series/${id}/subscribers`);
  const review = { from: "reviewer", body: "Reviewed-by: Reviewer <reviewer@example.org>" };
  await server.runCommand(
    "import",
    "lost",
    server.writeFile(createMail({ ...review, id: "lost-review", replyTo: "lost-2", minute: 30 })),
  );
  const text = "v2 regresses on Cost, value: no change; loses an earlier gain";
  expect((await runBenchmark(server, id, createCostBenchmark())).turn).toMatchObject({ who: "author", reason: text });
  const countMatches = async (search) => (await server.runCommand("list", "lost", "--search", search)).length;
  await server.waitForSummaries();
  expect([await countMatches("is:regressed"), await countMatches("is:ready")]).toEqual([1, 0]);
  expect((await subscriber.callApi("GET", "/account/inbox")).body.items).toMatchObject([{ text }]);
  await server.runCommand("accept", id, "benchmark:Cost");
  await server.waitForSummaries();
  expect([await countMatches("is:regressed"), await countMatches("is:ready")]).toEqual([0, 1]);
});
