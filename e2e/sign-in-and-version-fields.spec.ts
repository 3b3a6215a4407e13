import { expect } from "@playwright/test";
import { createSourceWithProbe, TestThread } from "../test/support/test-thread";
import { expectAccessible, test } from "./fixtures";
import { signInWithLink } from "./sign-in";

test("a sign-in link requires a click, and the forms of an open page default to the newest version", async ({
  page,
  server,
}) => {
  await server.start("--no-worker");
  await page.goto(server.signInLink);
  await expectAccessible(page);
  expect(await page.context().cookies()).toEqual([]);
  await signInWithLink(page, server.signInLink);

  const thread = await TestThread.create(server, "open", { hasRepo: false });
  const sendVersion = (number) =>
    thread.sendVersion({ Probe: { "a.c": createSourceWithProbe(`\tsnapshot = ${number};`) } });
  await sendVersion(1);
  await thread.runConcernCommand("add", "--title", "Which snapshot?");
  await page.goto(`${server.url}/series/${thread.id}/concerns`);
  const versionField = page.getByLabel("In version");
  await page.getByLabel("Mark as").selectOption("verified");
  await sendVersion(2);
  await expect(versionField).toHaveValue("2");
  await expect(page.getByLabel("On version")).toHaveValue("2");
  await page.getByRole("article").getByRole("button", { name: "Save", exact: true }).click();
  await expect(page.getByText("marked it verified on v2")).toBeVisible();

  await versionField.selectOption("1");
  await sendVersion(3);
  await expect(versionField.getByRole("option")).toHaveCount(3);
  await expect(versionField).toHaveValue("1");

  await page.goto(`${server.url}/series/${thread.id}/review`);
  await page.getByLabel("Review summary").fill("It looks right.");
  await sendVersion(4);
  await expect(page.getByRole("combobox", { name: "Version" })).toHaveValue("4");
  await page.getByRole("button", { name: "Finish the review" }).click();
  await expect.poll(() => thread.fetchSeriesResource("/reviews")).toMatchObject([{ version: 4 }]);
});
