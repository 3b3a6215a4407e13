import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { canUsePerf, createCostBenchmark } from "../test/support/benchmarks";
import { createMail } from "../test/support/mail-builders";
import { createTestProject, createWatchedSeries } from "../test/support/project";
import { expectAccessible, getRowCells, test } from "./fixtures";
import { signInWithLink } from "./sign-in";

test("a reviewer writes a benchmark, reads its results, and pins a claim beside them", async ({
  page,
  server,
  context,
}) => {
  await server.start();
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await signInWithLink(page, server.signInLink);
  const { id } = await createWatchedSeries(server, "p", (repo) => [
    repo.createStackedDiffs({ cost: "50\n" }, { cost: "25\n" }),
  ]);
  const body = "db=# select count(*) from tenk1;\nTime: 4.250 ms\n\nThat is four times as fast.";
  const files = [{ name: "runs.csv", type: "text/csv", content: "build;ms\nbase;12,5\nv1;3,25\n" }];
  await server.runCommand(
    "import",
    "p",
    server.writeFile(createMail({ id: "posted", replyTo: "p-1", minute: 9, body, files })),
  );

  await page.goto(`${server.url}/series/${id}/thread`);
  await page.getByRole("link", { name: "Draft a benchmark" }).click();
  const editor = page.getByLabel("Benchmark, in TOML");
  await expect(editor).toHaveValue(/run = '''\nselect count\(\*\) from tenk1;/);
  const source = createCostBenchmark("[params]\nn = [1, 100]").replace("cat cost", "expr $(cat cost) \\\\* {{n}}");
  await editor.fill(source.replace("{{n}}", "{{m}}"));
  await expect(page.getByText("Line 3: run: {{m}} is not under [params]")).toBeVisible();
  await expectAccessible(page);
  await editor.fill(source);
  await page.reload();
  await expect(editor).toHaveValue(source);
  await expect(page.getByText(/^2 combinations, 4 samples a round/)).toBeVisible();
  await page.getByRole("button", { name: "Save and measure" }).click();

  await expect(getRowCells(page, "n=100")).toContainText(["✓ 4.00× better"]);
  await page.getByRole("button", { name: "Copy for a mail" }).click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toMatch(/v1 +10,000 +2,500 +4.00x/);
  const readDownload = async (control) => {
    const [download] = await Promise.all([page.waitForEvent("download"), control.click()]);
    return readFileSync(await download.path(), "latin1");
  };
  expect(await readDownload(page.getByRole("button", { name: /^Save as PNG: .*gain by n/ }))).toMatch(/^.PNG/);
  expect(await readDownload(page.getByRole("link", { name: "CSV" }))).toContain(",10000,2500");
  await expectAccessible(page);

  await page.getByRole("button", { name: "Measure patch by patch" }).click();
  await expect(getRowCells(page, "n=100")).toContainText(["✓ 2.00× better", "against previous: 2.00× better"]);

  await page.getByRole("link", { name: "Claims" }).click();
  await page.getByText("Chart runs.csv").click();
  await expect(page.getByRole("img", { name: "runs.csv, as posted" })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("link", { name: "Thread", exact: true }).click();
  await page.getByText("That is four times as fast.").selectText();
  await page.getByRole("button", { name: "Pin a claim" }).last().click();
  await page.getByLabel("Compare with result").selectOption("Cost, n=100, value");
  await page.getByRole("button", { name: "Pin", exact: true }).click();
  await expect(page.getByText("Pinned.")).toBeVisible();

  await page.getByRole("link", { name: "Versions" }).click();
  await getRowCells(page, "n=100").getByRole("link").click();
  await expect(page.getByRole("article")).toContainText(/four times as fast.*4\.00× better/s);
  await expect(page.getByRole("img", { name: /The samples/ })).toBeVisible();
  await expectAccessible(page);
});

test("a reviewer compares two refs, and searches and zooms their flame graphs", async ({ page, server }) => {
  await server.start();
  await signInWithLink(page, server.signInLink);
  const createProgramFiles = (name) => ({
    "main.c": `void ${name}(void) { for (volatile long n = 0; n < 300000000; n++); }\nint main(void) { ${name}(); }\n`,
  });
  const repo = await createTestProject(server, "p", {
    files: createProgramFiles("old_way"),
    recipe: '[build.default]\nrun = "cc main.c"',
  });
  repo.runGit("checkout", "--quiet", "-b", "renamed");
  repo.commit(createProgramFiles("new_way"));
  await page.goto(`${server.url}/projects/p`);
  await expectAccessible(page);
  await page.getByLabel("Branches, tags or commits").fill("renamed");
  await page.getByRole("button", { name: "Compare" }).click();
  await page.getByRole("link", { name: "Write a benchmark" }).click();
  await page.getByLabel("Benchmark, in TOML").fill(createCostBenchmark().replace("cat cost", "./a.out; echo 1"));
  await page.getByRole("button", { name: "Save and measure" }).click();
  await page.getByRole("link", { name: "no change" }).click();
  await page.getByRole("button", { name: "Flame graphs" }).click();
  if (!canUsePerf) return expect(page.getByText("perf is not permitted to record")).toBeVisible();

  await expect(page.getByRole("button", { name: "− old_way" })).toBeVisible();
  await page.getByLabel("Search functions").fill("NEW_WAY");
  await expect(page.getByText(/^Matches: base 0 ms \(0.0%\), version [1-9]/)).toBeVisible();
  await page.getByRole("button", { name: "+ new_way" }).click();
  await expect(page.getByRole("button", { name: "− old_way" })).toHaveCount(0);
  await page.getByRole("button", { name: "Base", exact: true }).click();
  await expect(page.getByRole("button", { name: "old_way", exact: true })).toBeVisible();
});
