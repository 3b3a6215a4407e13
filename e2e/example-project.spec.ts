import { expect } from "@playwright/test";
import { expectAccessible, getRowCells, test } from "./fixtures";

test("a visitor sees the example built, tested and measured", async ({ page, server }) => {
  // It builds and measures the whole example, and then checks the accessibility of every page.
  test.slow();
  await server.start("--example");
  await page.goto(server.url);
  await page.getByRole("link", { name: "Finding words faster" }).click();
  const { url, sidePatches, versions } = await server.waitForSeries("wordfreq-1@example.org");

  await expect(getRowCells(page, "Applies, builds")).toHaveText([
    "✓ builds",
    "✗ does not build",
    "✓ builds",
    "✓ builds",
  ]);
  await expect(getRowCells(page, "Tests against base")).toHaveText(["✗ 1 new failure", "–", /✓ \d pass/, /✓ \d pass/]);
  await expect(getRowCells(page, "different=500").last()).toHaveText(/× faster/);
  await expect(getRowCells(page, "output order").first()).toHaveText("! raised");
  await expect(getRowCells(page, "ties.sh")).toHaveText(["✗ differs", "–", "✓ same as base", "✓ same as base"]);
  await expect(page.getByRole("img", { name: /Count 100,000 words/ })).toBeVisible();

  const tabPaths = [
    "",
    "/thread",
    "/changes/4",
    "/changes/4?against=1",
    "/tests/1",
    "/tests/2",
    "/performance",
    "/claims",
    "/concerns",
    "/correct",
  ];
  const sidePatchPaths = sidePatches.map(({ id }) => `/patches/${id}`);
  const pageUrls = [
    server.url,
    `${server.url}/?search=words`,
    `${server.url}/results`,
    `${server.url}/?view=ready`,
    `${server.url}/runs/${versions[1].build.run}`,
    `${url}/performance/${versions[3].benchmarks[0].run}/${versions[3].benchmarks[0].cell}`,
    ...[...tabPaths, ...sidePatchPaths].map((path) => url + path),
  ];
  for (const [index, pageUrl] of pageUrls.entries()) {
    await page.emulateMedia({ colorScheme: index % 2 ? "dark" : "light" });
    await page.setViewportSize({ width: 390, height: 800 });
    expect((await page.goto(pageUrl)).status()).toBe(200);
    await expectAccessible(page);
    expect(await page.evaluate(() => document.documentElement.scrollWidth), pageUrl).toBe(390);
  }
});
