import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { createStatements, joinLines } from "../test/support/diff-lines";
import { REPOSITORY_ROOT } from "../test/support/test-server";
import { BASE_SOURCE_LINES, createSourceWithProbe, TestThread } from "../test/support/test-thread";
import { expectAccessible, getRowCells, openPageInNewContext, test } from "./fixtures";
import { signInWithLink } from "./sign-in";

async function signInAsNewUser(page, server, name) {
  await signInWithLink(
    page,
    (await server.runCommand("user", "add", `${name.toLowerCase()}@example.org`, "--name", name)).link,
  );
  return page;
}

const getDiffLine = (page, code) => page.locator("tr[data-stop]").filter({ hasText: code });

async function selectNavigationLink(page, group, name) {
  const link = page.getByRole("navigation", { name: group, exact: true }).getByRole("link", { name });
  await link.click();
  await expect(link).toHaveAttribute("aria-current", "page");
}

test("two reviewers follow a snapshot concern from v1 to a reply on v4", async ({ page, browser, server }) => {
  await server.start("--no-worker");
  await server.runCommand("project", "add", "pg");
  const [{ url }] = (await server.runCommand("import", "pg", join(REPOSITORY_ROOT, "examples/fk-probe/fk-probe.mbox")))
    .series;
  const [firstPage, secondPage] = [
    await signInAsNewUser(page, server, "First"),
    await signInAsNewUser(await openPageInNewContext(browser), server, "Second"),
  ];
  const title = "Latest snapshot under REPEATABLE READ";
  const note = "The query takes the **transaction** snapshot. <img src=x onerror=alert(1)> [link](javascript:alert(1))";

  await test.step("raised in v1, where the form input survives a reload and a failed request", async () => {
    await firstPage.goto(`${url}/changes/1`);
    await expect(getDiffLine(firstPage, "GetLatestSnapshot").locator("+ tr")).toContainText(
      "This changes the snapshot semantics.",
    );
    await expect(getDiffLine(firstPage, "GetLatestSnapshot").locator(".call").last()).toHaveText("GetLatestSnapshot");
    await getDiffLine(firstPage, "GetLatestSnapshot").getByRole("button").click();
    await expect(firstPage.getByLabel("Topic", { exact: true })).toHaveValue("snapshot semantics");
    await firstPage.getByLabel("Title").fill(title);
    await firstPage.getByLabel("Weight").selectOption("blocking");
    await firstPage.getByLabel("Note").fill(note);
    await firstPage.reload();
    await firstPage.route("**/concerns", (route) => route.abort(), { times: 1 });
    await firstPage.getByRole("button", { name: "Raise concern" }).click();
    await expect(firstPage.getByText("Your input has been kept")).toBeVisible();
    await expect(firstPage.getByLabel("Note")).toHaveValue(note);
    await expectAccessible(firstPage);
    await firstPage.getByRole("button", { name: "Raise concern" }).click();
    await expect(firstPage.locator(".markdown strong")).toHaveText("transaction");
    await expect(firstPage.locator(".markdown :is(img, a)")).toHaveCount(0);
  });

  await test.step("flagged as changed in v2", async () => {
    await secondPage.goto(url);
    await expect(getRowCells(secondPage, "snapshot semantics")).toHaveText([
      "! raised",
      "! code changed",
      "still open",
      "still open",
    ]);
    await secondPage.getByRole("link", { name: "code changed" }).click();
    await expect(secondPage.getByLabel("What changed in v2").locator("mark")).toHaveText([
      "GetLatestSnapshot",
      "GetTransactionSnapshot",
    ]);
    await expectAccessible(secondPage);
  });

  await test.step("addressed, by citing the author's mail", async () => {
    await secondPage.getByRole("link", { name: "Thread", exact: true }).click();
    const mail = secondPage.locator('[id="fk-probe-3@example.org"]');
    await mail.getByRole("button", { name: "Mark a concern as addressed" }).click();
    await mail.getByRole("button", { name: "Mark as addressed" }).click();
    await expect(firstPage.getByText("Second marked it addressed on v2")).toBeVisible();
    await expect(firstPage.getByText("Waiting on reviewers: 1 concern to verify")).toBeVisible();
  });

  await test.step("found on its line after the squash and the rename in v4, and verified", async () => {
    await selectNavigationLink(firstPage, "Version", "v4");
    await selectNavigationLink(firstPage, "Against", "v1: since I last reviewed");
    await expect(getDiffLine(firstPage, "GetTransactionSnapshot").locator("+ tr")).toContainText(title);
    await selectNavigationLink(firstPage, "Against", "(v3)");
    await expect(firstPage.getByRole("link", { name: "squashed, code changed" })).toBeVisible();
    await expect(firstPage.locator("#file-src\\/backend\\/utils\\/adt\\/ri_triggers\\.c tr.added mark")).toHaveText(
      Array(3).fill("ri_ProbeReferencedRow"),
    );
    await expectAccessible(firstPage);
    await selectNavigationLink(firstPage, "Against", "Base");
    await selectNavigationLink(firstPage, "Patch", "1. Probe");
    await expect(firstPage.getByRole("heading", { name: "1. Probe" })).toBeVisible();
    const concern = getDiffLine(firstPage, "GetTransactionSnapshot").locator("+ tr");
    await expect(concern).toContainText("same in v4");
    await concern.getByText("Reply, or change its state").click();
    await concern.getByLabel("Reply").fill("It now matches the query.");
    await concern.getByLabel("Mark as").selectOption("verified");
    await concern.getByRole("button", { name: "Save as draft" }).click();
    await expect(concern.getByText("draft", { exact: true })).toBeVisible();
    await secondPage.goto(url);
    await expect(getRowCells(secondPage, "snapshot semantics").last()).toHaveText("still addressed");
  });

  await test.step("exported as a reply", async () => {
    await firstPage.getByRole("link", { name: "Review", exact: true }).click();
    await firstPage.getByLabel("Review summary").fill("Looks ready.");
    await firstPage.getByLabel("Reviewed-by").check();
    await expect(firstPage.getByLabel("Preview of the reply")).toContainText(
      /Looks ready.*GetLatestSnapshot.*raised on v1.*GetTransactionSnapshot.*Verified in v4.*Reviewed-by: First/s,
    );
    await firstPage.getByRole("button", { name: "Finish the review" }).click();
    const [download] = await Promise.all([
      firstPage.waitForEvent("download"),
      firstPage.getByRole("link", { name: "mail program" }).click(),
    ]);
    await expectAccessible(firstPage);
    expect(readFileSync(await download.path(), "utf8")).toMatch(/^In-Reply-To: <fk-probe-7@example.org>\r\n/m);
    await expect(getRowCells(secondPage, "snapshot semantics")).toHaveText([
      "! raised",
      "addressed",
      "still addressed",
      "✓ verified",
    ]);
    await expect(secondPage.getByText("Waiting on a committer")).toBeVisible();

    await server.runCommand("import", "pg", await download.path());
    await expect(firstPage.getByRole("link", { name: "posted to the list" })).toBeVisible();
    await firstPage.goto(`${url}/changes/4`);
    await expect(firstPage.locator("[data-stop=note]")).toHaveCount(1);
  });

  await test.step("a selected passage becomes a concern", async () => {
    await secondPage.goto(`${url}/thread`);
    const mail = secondPage.locator('[id="fk-probe-5@example.org"]');
    await expect(async () => {
      // On a slow machine, the form opens only after an attempt has timed out.
      if (!(await mail.getByLabel("Passage").isVisible())) {
        await mail.getByText("Permissions are not checked").selectText();
        await mail.getByRole("button", { name: "Raise a concern" }).click({ timeout: 1000 });
      }
      await expect(mail.getByLabel("Passage")).toHaveValue(/Permissions are not checked/, { timeout: 1000 });
    }).toPass();
    await mail.getByLabel("Title").fill("The owner's rights");
    await mail.getByRole("button", { name: "Raise concern" }).click();
    await expect(secondPage.getByText("Waiting on the author: 1 concern to answer")).toBeVisible();
  });
});

test("a long diff is read side by side, from the keyboard, with more context and files marked as seen", async ({
  page,
  server,
}) => {
  await server.start("--no-worker");
  const thread = await TestThread.create(server, "long");
  const longSource = joinLines(createStatements("long", 3000));
  await thread.sendVersion({
    Change: {
      "a.c": createSourceWithProbe().replace("one_2(argument", "one_2(other"),
      "dir/long.c": longSource,
      "dir/z.c": "int last;\n",
    },
  });
  await signInAsNewUser(page, server, "Reviewer");
  const changesUrl = `${server.url}/series/${thread.id}/changes/1`;
  const focusedElement = page.locator(":focus");

  await page.goto(`${changesUrl}#file-dir/long.c:2500`);
  await expect(getDiffLine(page, "long_2500(")).toBeInViewport();
  await expect(page.getByText("long_1500(")).toBeAttached();
  expect(await page.locator("tr[data-stop]").count()).toBeLessThan(1000);

  await page.goto(changesUrl);
  await expect(page.getByRole("heading", { name: "dir/z.c" })).toBeAttached();
  for (const code of ["one_2(argument", /probe_key|static void/, "long_1(", "int last;"]) {
    await page.keyboard.press("n");
    await expect(focusedElement).toContainText(code);
  }
  await page.keyboard.press("k");
  await expect(focusedElement).toContainText("long_3000(");
  await page.keyboard.press("c");
  await expect(page.getByLabel("Title")).toBeFocused();
  await getDiffLine(page, "long_2998(")
    .getByRole("button")
    .click({ modifiers: ["Shift"] });
  await page.getByLabel("Title").fill("Three lines");
  await page.getByRole("button", { name: "Raise concern" }).click();
  await expect
    .poll(async () => (await thread.runConcernCommand("list"))[0]?.anchor)
    .toMatchObject({ line: 2998, endLine: 3000 });

  await page.getByRole("button", { name: "Show the rest" }).click();
  await expect(getDiffLine(page, BASE_SOURCE_LINES.at(-3).trim())).toBeVisible();
  // The checkbox updates optimistically, and a reload could abort its request.
  const seenResponse = page.waitForResponse(/account\/seen/);
  await page.getByLabel("Seen: dir/long.c").check();
  await expect(page.getByText("long_1500(")).toHaveCount(0);
  await page.keyboard.press("s");
  await expect(getDiffLine(page, "one_2(argument").locator("mark")).toHaveText(["argument", "other"]);
  await seenResponse;
  await page.reload();
  await expect(page.getByLabel("Seen: dir/long.c")).toBeChecked();
  await expect(getDiffLine(page, "one_2(argument")).toContainText("one_2(other");
  await expectAccessible(page);
});

test("an edit that conflicts with a concurrent edit is rejected once, even after a reload", async ({
  page,
  server,
}) => {
  await server.start("--no-worker");
  const thread = await TestThread.create(server, "edits", { hasRepo: false });
  await thread.sendVersion({ Change: { "a.c": createSourceWithProbe() } });
  const { id } = await thread.runConcernCommand("add", "--title", "First");
  await signInAsNewUser(page, server, "Reviewer");
  await page.goto(`${server.url}/series/${thread.id}/concerns`);
  const concern = page.getByRole("article");
  await expect(async () => {
    await concern.getByRole("button", { name: "Edit the concern" }).click({ timeout: 1000 });
    await concern.getByLabel("Title").fill("Mine", { timeout: 1000 });
  }).toPass();
  await thread.runConcernCommand("edit", id, "--title", "Theirs");
  await page.reload();
  await concern.getByRole("button", { name: "Save changes" }).click();
  await expect(concern.getByRole("alert")).toContainText('is now "Theirs"');
  await concern.getByRole("button", { name: "Save changes" }).click();
  await expect(concern.getByRole("heading", { name: "Mine" })).toBeVisible();
  await expect(concern).toContainText('changed the title from "Theirs"');
});

test("an admin invites a reader, who creates a token and cannot review", async ({ page, browser, server }) => {
  await server.start("--no-worker");
  const thread = await TestThread.create(server, "private", { hasRepo: false });
  await thread.sendVersion({ Change: { "a.c": createSourceWithProbe() } });
  await signInWithLink(page, server.signInLink);
  await page.getByRole("link", { name: "People" }).click();
  await page.getByLabel("Mail address").fill("reader@example.org");
  await page.getByLabel(/^Role(?! of)/).selectOption("reader");
  await page.getByRole("button", { name: "Invite" }).click();
  const link = await page.getByLabel("Sign-in link for reader@example.org").textContent();
  await expectAccessible(page);

  const readerPage = await openPageInNewContext(browser);
  await signInWithLink(readerPage, link);
  await readerPage.getByLabel("Token name").fill("laptop");
  await readerPage.getByRole("button", { name: "Create token" }).click();
  const token = await readerPage.getByLabel("New token", { exact: true }).textContent();
  expect((await server.callApi("GET", `/series/${thread.id}`, { token })).status).toBe(200);
  await readerPage.goto(`${server.url}/series/${thread.id}/changes/1`);
  await expect(getDiffLine(readerPage, "GetLatestSnapshot")).toBeVisible();
  await expect(readerPage.getByRole("button", { name: /Raise a concern/ })).toHaveCount(0);
});

test("a draft review opens on a newer version, and a closed series is not reported as unblocked", async ({
  page,
  server,
}) => {
  await server.start("--no-worker");
  await signInWithLink(page, server.signInLink);
  const thread = await TestThread.create(server, "begun", { hasRepo: false });
  await thread.sendVersion({ Probe: { "a.c": createSourceWithProbe() } });
  await page.goto(`${server.url}/series/${thread.id}/review`);
  await expect(page.getByLabel("Preview of the reply")).toBeVisible();
  await expect(async () => {
    await page.getByLabel("Review summary").fill("So far, so good.");
    await expect(page.getByLabel("Preview of the reply")).toContainText("So far", { timeout: 2000 });
  }).toPass();
  await thread.sendVersion({ Probe: { "a.c": createSourceWithProbe(undefined, "renamed") } });
  await page.reload();
  await expect(page.getByLabel("Review summary")).toHaveValue("So far, so good.");
  await expect(page.getByRole("combobox", { name: "Version" })).toHaveValue("2");

  await thread.sendMail({ from: "first", body: "Reviewed-by: First <first@example.org>" });
  await page.goto(`${server.url}/series/${thread.id}`);
  await expect(page.getByText("Nothing is known to block it, but no test was run.")).toBeVisible();
  await server.runCommand("close", thread.id);
  await expect(page.getByRole("heading", { name: "Trailers" })).toBeVisible();
  await expect(page.getByText("Nothing is known to block it, but no test was run.")).toHaveCount(0);
});
