import { expect } from "@playwright/test";
import { createWatchedSeries } from "../test/support/project";
import { expectAccessible, getRowCells, test } from "./fixtures";
import { signInWithLink } from "./sign-in";

test("a reviewer sees uncompiled files and skipped tests, and accepts the blocker", async ({ page, server }) => {
  await server.start();
  await signInWithLink(page, server.signInLink);
  const recipe = `
    [build.default]
    run = "cc main.c"
    [test.unit]
    run = "./a.out && echo 'ok - runs' && echo 'ok - connects # SKIP no server'"`;
  const files = { "main.c": "int main(void) { return 0; }\n", "win32.c": "" };
  const { id } = await createWatchedSeries(server, "p", (repo) => [repo.createDiff({ "win32.c": "broken\n" })], {
    recipe,
    files,
  });
  await page.goto(`${server.url}/series/${id}`);
  await expect(getRowCells(page, "Applies, builds")).toHaveText("! builds, 1 file not compiled");
  await page.getByRole("button", { name: "Accept: v1 changes 1 file that no build compiled: win32.c" }).click();
  await expect(page.getByText("win32.c (accepted by")).toBeVisible();
  await expect(page.getByText("Nothing blocks it, and every suite has run.")).toBeVisible();
  await expectAccessible(page);

  await getRowCells(page, "Tests against base").getByRole("link", { name: "1 pass, 1 skipped" }).click();
  await expect(getRowCells(page, "unit ")).toHaveText(["✓ passed", "1", "0", "1", /s$/, "connects: no server"]);
  await expectAccessible(page);
});
