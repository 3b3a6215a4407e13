import { expect } from "@playwright/test";
import { createMail, createMbox, formatPatch } from "../test/support/mail-builders";
import {
  createGreetingChange,
  createTestProject,
  createVersionMails,
  createWatchedSeries,
  PROJECT_RECIPE,
} from "../test/support/project";
import { expectAccessible, getRowCells, test } from "./fixtures";
import { signInWithLink } from "./sign-in";

test("a reviewer follows a run on the Runners page, cancels it and runs it again", async ({ page, server }) => {
  await server.start();
  await signInWithLink(page, server.signInLink);
  await page.getByRole("link", { name: "Runners" }).click();
  await expect(page.getByText("✓ idle")).toBeVisible();
  const recipe = PROJECT_RECIPE.replace('run = "', 'run = "echo tick-$((1 + 1)); sleep 1000; ');
  await createWatchedSeries(server, "p", (repo) => [repo.createDiff({ cost: "1\n" })], { recipe });
  await expect(page.getByText("✓ working")).toBeVisible();
  await expectAccessible(page);

  await page.getByRole("link", { name: /^Build of the base/ }).click();
  await expect(page.getByText("tick-2")).toBeVisible();
  await page.getByRole("button", { name: "Cancel" }).click();
  await expect(page.getByText("cancelled this run")).toBeVisible();
  await page.getByRole("button", { name: "Run again" }).click();
  await expect(page.getByText(/is running/)).toBeVisible();
});

test("a reviewer sees which patch broke a test, and tries a side patch on top", async ({ page, server }) => {
  await server.start();
  await signInWithLink(page, server.signInLink);
  const repo = await createTestProject(server, "p", { recipe: `expected = ["tests/*"]\n${PROJECT_RECIPE}` });
  const [firstDiff, secondDiff, fixDiff] = repo.createStackedDiffs({ cost: "1\n" }, createGreetingChange("bye"), {
    "tests/greets": "bye\n",
  });
  const files = [{ name: "mend.patch", content: formatPatch("Expect it", fixDiff) }];
  const mails = [
    ...createVersionMails("t", [[firstDiff, secondDiff]]),
    createMail({ id: "mend", replyTo: "t-1", from: "tester", minute: 5, files }),
  ];
  const { series } = await server.runCommand("import", "p", server.writeFile(createMbox(mails)), "--watch");
  await page.goto(series[0].url);
  await getRowCells(page, "Patch by patch").getByRole("link", { name: "patch 2 breaks 1 test" }).click();
  await expect(page.getByText("newly failing, from patch 2")).toBeVisible();
  await expectAccessible(page);

  await page.getByLabel("Side patch on top").selectOption({ label: "mend.patch" });
  await page.getByRole("button", { name: "Start trial" }).click();
  await expect(page.getByText("1 pass, edits expected output")).toBeVisible();
  await expect(page.getByRole("heading", { name: "tests/greets" })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Remove" }).click();
  await expect(page).toHaveURL(series[0].url);
  await expect(page.getByText("Trial:")).toHaveCount(0);
});
