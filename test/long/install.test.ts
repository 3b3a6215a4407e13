import { cpSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { afterEach, expect, test } from "vitest";
import { createCostBenchmark, runBenchmark } from "../support/benchmarks";
import { startExternalRunner } from "../support/external-processes";
import { createWatchedSeries } from "../support/project";
import { REPOSITORY_ROOT, TestServer } from "../support/test-server";

const INSTALL_TEST_OPTIONS = { timeout: 1_200_000 };
let server;
afterEach(() => server.remove());

/** Runs npm without the environment variables that `npm test` sets. */
function runNpm(cwd, ...args) {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(npm_(package|lifecycle|config_(local_)?prefix)|NODE_ENV|VITEST|TEST)/.test(name),
    ),
  );
  return execa("npm", args, { cwd, env, extendEnv: false });
}

/** Copies the working tree, including uncommitted changes, into a new repository. */
async function copyCheckout() {
  const checkout = join(server.directory, "checkout");
  const { stdout } = await execa("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
    cwd: REPOSITORY_ROOT,
  });
  for (const file of stdout.split("\0").filter((file) => file && existsSync(join(REPOSITORY_ROOT, file))))
    cpSync(join(REPOSITORY_ROOT, file), join(checkout, file), { verbatimSymlinks: true });
  const runGit = (...args) =>
    execa("git", ["-c", "user.name=Maintainer", "-c", "user.email=maintainer@example.org", ...args], { cwd: checkout });
  for (const args of [["init"], ["add", "--all"], ["commit", "--message=Copy"]]) await runGit(...args);
  return checkout;
}

async function expectReviewWorkflow() {
  const { id } = await createWatchedSeries(server, "p", (repo) => [repo.createDiff({ cost: "50\n" })]);
  expect((await runBenchmark(server, id, createCostBenchmark())).versions).toMatchObject([
    { tests: { state: "passed" }, benchmarks: [{ gain: 2 }] },
  ]);
  const html = await (
    await fetch(`${server.url}/series/${id}`, { headers: { authorization: `Bearer ${server.token}` } })
  ).text();
  expect(html).toContain("2.00× better");
  expect((await fetch(server.url + /\/_next\/static\/[^"]+\.css/.exec(html)[0])).status).toBe(200);
}

test("the package installs offline, and runs the review workflow", INSTALL_TEST_OPTIONS, async () => {
  server = new TestServer();
  // Skips the scripts, since the package is already built and other tests are using that build.
  const [{ filename }] = JSON.parse(
    (await runNpm(REPOSITORY_ROOT, "pack", "--json", "--ignore-scripts", "--pack-destination", server.directory))
      .stdout,
  );
  const prefix = join(server.directory, "prefix");
  await runNpm(server.directory, "install", "--global", "--offline", "--prefix", prefix, `./${filename}`);
  server.cliPath = join(prefix, "bin/patchbench");
  await server.start("--example");
  await expectReviewWorkflow();
  expect((await server.runCommand("project", "add", "pg", "--recipe", "postgres")).recipe).toBe("postgres");
});

test("the repository installs by its git URL, and runs the review workflow", INSTALL_TEST_OPTIONS, async () => {
  server = new TestServer();
  const prefix = join(server.directory, "prefix");
  await runNpm(server.directory, "install", "--prefix", prefix, `git+file://${await copyCheckout()}`);
  server.cliPath = join(prefix, "node_modules/.bin/patchbench");
  await server.start();
  await expectReviewWorkflow();
});

test("a runner is set up without the web build, and works without a database", INSTALL_TEST_OPTIONS, async () => {
  server = await new TestServer().start("--no-worker");
  const checkout = await copyCheckout();
  await runNpm(checkout, "run", "setup", "--", "runner");
  expect(readdirSync(join(checkout, "dist"))).toEqual(["cli"]);
  server.cliPath = join(checkout, "bin/patchbench");
  const runner = await startExternalRunner(server, "box");
  await expectReviewWorkflow().finally(runner.stop);
});
