import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, expect, test } from "vitest";
import { HELP_EXAMPLES } from "@/cli/help-examples";
import { createProgram } from "@/cli/program";
import { REPOSITORY_ROOT, TestServer } from "../../support/test-server";
import { createSourceWithProbe, TestThread } from "../../support/test-thread";

const server = new TestServer();
const LATIN_1_BYTES = Buffer.from("caf\xe9\r\n", "latin1");
const COMMITTER_ENV = { GIT_COMMITTER_NAME: "Reviewer", GIT_COMMITTER_EMAIL: "reviewer@example.org" };
let testThread;

beforeAll(async () => {
  await server.start("--no-worker");
  testThread = await TestThread.create(server, "p");
  await testThread.sendVersion({ "Add a probe": { "a.c": createSourceWithProbe() } });
  await testThread.sendVersion({
    "Add notes": { notes: "Notes.\n" },
    "Add a probe": { "a.c": createSourceWithProbe("\tsnapshot = NULL;") },
  });
});
afterAll(() => server.remove());

const runInCheckout = (...args) => server.spawnCommand(args, { cwd: testThread.repo.path, env: COMMITTER_ENV });

test("`apply` commits a version, and leaves the checkout unchanged on failure", async () => {
  const { repo, id } = testThread;
  const baseCommit = repo.readHeadCommit();
  expect((await runInCheckout("apply", id)).stdout).toMatch(
    /^Applied v2 as 2 commits:\n {2}\w+ Add notes\n {2}\w+ Add a probe$/,
  );
  expect(readFileSync(join(repo.path, "a.c"), "utf8")).toBe(createSourceWithProbe("\tsnapshot = NULL;"));
  expect((await runInCheckout("apply", id)).stdout).toBe("The checkout already contains v2.");

  repo.runGit("reset", "--hard", baseCommit);
  const localCommit = repo.commit({ "a.c": createSourceWithProbe("\tmine();") });
  expect(await runInCheckout("apply", id)).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/^v2 does not apply here \(CONFLICT.*a\.c.*nothing was changed/),
  });
  expect([repo.readHeadCommit(), repo.runGit("status", "--porcelain")]).toEqual([localCommit, ""]);
  expect((await runInCheckout("apply", id, "--version", "V1", "--keep")).exitCode).toBe(1);
  expect(repo.runGit("status", "--porcelain")).toBe("UU a.c\n");
  repo.runGit("am", "--abort");

  writeFileSync(join(repo.path, ".git/info/exclude"), "notes\n");
  writeFileSync(join(repo.path, "notes"), "ignored, and mine");
  expect((await runInCheckout("apply", id)).stderr).toMatch(/would overwrite notes/);
  expect(readFileSync(join(repo.path, "notes"), "utf8")).toBe("ignored, and mine");

  writeFileSync(join(repo.path, "a.c"), "unsaved work");
  expect(await runInCheckout("apply", id)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("not committed"),
  });
  expect(readFileSync(join(repo.path, "a.c"), "utf8")).toBe("unsaved work");
  expect((await server.spawnCommand(["apply", id], { cwd: server.directory })).stderr).toMatch(/not a git checkout/);
  repo.runGit("reset", "--hard", baseCommit);
});

test("`apply` preserves bytes that are not UTF-8", async () => {
  const content = Buffer.concat([Buffer.from("--- /dev/null\n+++ b/menu\n@@ -0,0 +1 @@\n+"), LATIN_1_BYTES]);
  const latin1Thread = await TestThread.create(server, "bytes");
  await latin1Thread.sendMail({ files: [{ name: "menu.patch", content }] });
  await server.spawnCommand(["apply", latin1Thread.id], { cwd: latin1Thread.repo.path, env: COMMITTER_ENV });
  expect(readFileSync(join(latin1Thread.repo.path, "menu"))).toEqual(LATIN_1_BYTES);
});

test("`diff` prints the changes between versions, and respects FORCE_COLOR and NO_COLOR", async () => {
  const runDiff = async (env, ...args) => (await server.spawnCommand(["diff", testThread.id, ...args], { env })).stdout;
  const plainOutput = await runDiff({}, "v1", "v2");
  expect(plainOutput).toMatch(
    /^# 1\. Add notes: new\n# 2\. Add a probe: code changed\n--- a\/a\.c\n\+\+\+ b\/a\.c\n@@ -\d+,7 \+\d+,7 @@/,
  );
  expect(plainOutput).toContain("-\tsnapshot = GetLatestSnapshot();\n+\tsnapshot = NULL;");
  expect(await runDiff({ FORCE_COLOR: "1", NO_COLOR: "" }, 1)).toContain("\x1b[32m+\tsnapshot = NULL;\x1b[39m");
  expect(await runDiff({ FORCE_COLOR: "1", NO_COLOR: "1" }, 1)).toBe(plainOutput);
  expect(await runDiff({}, 2, 1)).toContain("+\tsnapshot = GetLatestSnapshot();");
  expect(await runDiff({}, 2, 2)).toBe("# No file differs.");
  expect((await server.tryCommand("diff", testThread.id, "v7")).stderr).toBe(
    "There is no version v7: 1 is v1, 2 is v2.",
  );
});

test.each([
  [
    "bash",
    'source <(patchbench completion bash); COMP_WORDS=(patchbench list p --view nee); COMP_CWORD=4; _patchbench patchbench; declare -p COMPREPLY | grep -o "needs-[a-z]*"',
  ],
  [
    "zsh",
    "compdef() {}; compadd() { print -l $found }; source <(patchbench completion zsh); words=(patchbench list p --view nee); CURRENT=5; _patchbench",
  ],
  ["fish", 'patchbench completion fish | source; complete -C "patchbench list p --view nee"'],
])("%s completes a flag's values", async (shell, script) => {
  const { stdout } = await execa(shell, ["-c", script], {
    env: { PATH: `${join(REPOSITORY_ROOT, "bin")}:${process.env.PATH}` },
    cwd: server.directory,
  });
  expect(stdout.split("\n").sort()).toEqual(["needs-rebase", "needs-review"]);
});

test("commands, subcommands and flags are completed", async () => {
  const getCompletions = async (...words) =>
    (await server.tryCommand("complete-word", "--", ...words)).stdout.split("\n");
  expect([
    await getCompletions("com"),
    await getCompletions("concern", "r"),
    await getCompletions("apply", "1", "--k"),
    await getCompletions("import", "p", ""),
  ]).toEqual([["compare", "completion"], ["reply"], ["--keep"], [""]]);
});

test("each command's help has examples, and each example parses", async () => {
  const program = createProgram();
  expect(Object.keys(HELP_EXAMPLES).sort()).toEqual(
    ["", ...program.commands.map((command) => command.name()).filter((name) => name !== "complete-word")].sort(),
  );
  const stubActions = (command) =>
    command.commands.length > 0 ? command.commands.forEach(stubActions) : command.action(() => {});
  for (const example of Object.values(HELP_EXAMPLES)
    .flat()
    .filter((example) => !example.startsWith("help"))) {
    const exampleProgram = createProgram();
    stubActions(exampleProgram);
    await expect(exampleProgram.parseAsync(example.match(/'[^']*'|\S+/g), { from: "user" }), example).resolves.toBe(
      exampleProgram,
    );
  }
  expect((await server.tryCommand("concern", "set", "--help")).stdout).toMatch(
    /Examples:\n {2}patchbench concern set 12 3 verified$/,
  );
});
