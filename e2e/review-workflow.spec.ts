import { expect } from "@playwright/test";
import { createGreetingChange, createTestProject, createThreadMbox } from "../test/support/project";
import { expectAccessible, getRowCells, test } from "./fixtures";
import { signInWithLink } from "./sign-in";

const HTML_INJECTION = "'<img src=x onerror=alert(1)>'";

test("from an empty server to a verified concern", async ({ page, server }) => {
  await server.start("--no-worker");
  await signInWithLink(page, server.signInLink);
  await expect(page.getByText("patchbench project add")).toBeVisible();
  await expectAccessible(page);

  await test.step("an imported thread appears, and its table fills in as a runner reports", async () => {
    const repo = await createTestProject(server, "greeter");
    const diffs = [
      repo.createDiff(createGreetingChange(HTML_INJECTION)),
      repo.createDiff(createGreetingChange("'hello'")),
    ];
    await server.runCommand("import", "greeter", server.writeFile(createThreadMbox("quoting", diffs)), "--watch");
    await page.getByRole("link", { name: "About quoting" }).click();
    await expect(getRowCells(page, "Tests against base")).toHaveText([/waiting/, /waiting/]);
    const env = { PATCHBENCH_TOKEN: (await server.runCommand("worker", "token", "box")).token };
    const runner = server.spawnCommand(["worker", "run", "--server", server.url], { env });
    try {
      await expect(getRowCells(page, "Tests against base")).toHaveText(["✗ 1 new failure", "✓ 1 pass"]);
    } finally {
      runner.kill();
      await runner;
    }
  });

  await test.step("the failing test shows expected against actual, as text", async () => {
    await page.getByRole("link", { name: "1 new failure" }).click();
    await expect(page.getByLabel("Output of unit/greets")).toContainText("-hello\n+<img src=x");
    await page.getByRole("link", { name: "Build log" }).click();
    await expect(page.getByText("sh -n program.sh")).toBeVisible();
    await page.getByRole("link", { name: "About quoting" }).click();
  });

  await test.step("a concern raised on a line appears in the table", async () => {
    await getRowCells(page, "Patches").first().getByRole("link").click();
    await page.getByRole("button", { name: "Raise a concern on line 3 of program.sh" }).click();
    await page.getByLabel("Title").fill("Which snapshot is this?");
    await page.getByLabel("Topic", { exact: true }).fill("snapshot semantics");
    await expectAccessible(page);
    await page.getByRole("button", { name: "Raise concern" }).click();
    await expect(page.getByText("Which snapshot is this?")).toBeVisible();
    await page.getByRole("link", { name: "Versions", exact: true }).click();
    await expect(getRowCells(page, "snapshot semantics")).toHaveText(["! raised", "! code changed"]);
  });

  await test.step("the concern is verified on the next version", async () => {
    await page.getByRole("link", { name: "code changed" }).click();
    await page.getByLabel("Mark as").selectOption("verified");
    await page.getByRole("button", { name: "Save", exact: true }).click();
    await expect(page.getByText("marked it verified on v2")).toBeVisible();
    await page.getByRole("link", { name: "Versions", exact: true }).click();
    await expect(getRowCells(page, "snapshot semantics")).toHaveText(["! raised", "✓ verified"]);
  });
});

test("a reviewer sets a password, signs out and signs in with it", async ({ page, server }) => {
  await server.start("--no-worker");
  await signInWithLink(
    page,
    (await server.runCommand("user", "add", "reviewer@example.org", "--name", "Reviewer")).link,
  );
  await page.getByLabel("New password").fill("a long password");
  await page.getByRole("button", { name: "Set password" }).click();
  await expect(page.getByText("The password is set.")).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Sign out" }).click();

  await page.getByRole("link", { name: "Sign in", exact: true }).click();
  await page.getByLabel("Mail address").fill("reviewer@example.org");
  await page.getByLabel("Password").fill("another password");
  await page.getByRole("button", { name: "Sign in" }).click();
  await expect(page.getByText("Invalid email or password")).toBeVisible();
  await expectAccessible(page);
  await page.getByLabel("Password").fill("a long password");
  await page.getByRole("button", { name: "Sign in" }).click();
  await expect(page.getByRole("link", { name: "Reviewer" })).toBeVisible();
});
