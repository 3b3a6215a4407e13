import { gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import { FakeArchiveServer } from "../test/support/fake-archive-server";
import { createMail, createMbox, createPatchAttachment, createTopicDiff } from "../test/support/mail-builders";
import { createPlaceholderVersionMails } from "../test/support/project";
import { expectAccessible, getRowCells, test } from "./fixtures";
import { signInWithLink } from "./sign-in";

const WIDE_TABLE_LINES = ["rows    | before | after", "--------+--------+------", "1000000 |   9.10 |  4.20"].map(
  (line) => line + "    | one more wide column".repeat(8),
);
const QUOTED_LINES = Array.from({ length: 20 }, (_, index) => `> Quoted line ${index}.`);
const THREAD_MAILS = [
  createMail({
    id: "start",
    files: [createPatchAttachment("v1", 1, "first"), createPatchAttachment("v1", 2, "second")],
  }),
  createMail({
    id: "timings",
    replyTo: "start",
    from: "tester",
    minute: 1,
    body: [...QUOTED_LINES, "", ...WIDE_TABLE_LINES].join("\n"),
  }),
  createMail({
    id: "idea",
    replyTo: "start",
    from: "reviewer",
    minute: 2,
    files: [{ name: "idea.diff", content: createTopicDiff("idea") }],
  }),
  createMail({
    id: "html",
    replyTo: "timings",
    from: "newcomer",
    minute: 3,
    content: "Content-Type: text/html\n\n<p>Looks <b>good</b> &lt;to me&gt;</p><script>throw 1</script>",
  }),
];

async function startServerAndSignIn(page, server, ...flags) {
  await server.start("--no-worker");
  await server.runCommand("project", "add", "p", ...flags);
  await signInWithLink(page, server.signInLink);
}

async function openSeriesTab(page, server, tab, ...flags) {
  await startServerAndSignIn(page, server, ...flags);
  const { series } = await server.runCommand("import", "p", server.writeFile(createMbox(THREAD_MAILS)));
  await page.goto(`${series[0].url}/${tab}`);
}

test("mail is uploaded, or fetched by a pasted link", async ({ page, server }) => {
  const archiveServer = await new FakeArchiveServer().start();
  archiveServer.threads.push(createPlaceholderVersionMails("linked", 2));
  await startServerAndSignIn(page, server, "--archive", archiveServer.url);
  await page.getByRole("link", { name: "Import", exact: true }).click();
  await page.getByLabel("Or mbox and .eml files").setInputFiles([
    { name: "notes.txt", mimeType: "text/plain", buffer: Buffer.from("Dear diary\n") },
    { name: "thread.mbox.gz", mimeType: "application/gzip", buffer: gzipSync(createMbox(THREAD_MAILS)) },
  ]);
  await page.getByRole("button", { name: "Import" }).click();
  await expect(page.getByText("Read 4 mails, 4 of them new, in 1 series.")).toBeVisible();
  await expect(page.getByText("notes.txt: This is not mail")).toBeVisible();
  await expectAccessible(page);

  await page.reload();
  await page.getByLabel("A link or a Message-ID").fill("https://postgr.es/m/linked-2@example.org");
  await page.getByRole("button", { name: "Import" }).click();
  await page.getByRole("link", { name: "About linked" }).click();
  await expect(getRowCells(page, "Patches")).toHaveCount(2);
  archiveServer.stop();
});

test("a thread is displayed as in a mail client, and an admin removes a mail", async ({ page, server }) => {
  await openSeriesTab(page, server, "thread", "--archive", "https://lists.example.org/devel/");
  const senders = page.getByRole("article").getByRole("heading");
  const getMailBySender = (name) => page.getByRole("article").filter({ has: page.getByRole("heading", { name }) });
  await expect(senders).toHaveText(["Author", "Tester", "Reviewer", "Newcomer"]);
  await page.getByRole("link", { name: "By reply" }).click();
  await expect(senders).toHaveText(["Author", "Tester", "Newcomer", "Reviewer"]);
  await expectAccessible(page);

  await expect(page.getByText("Quoted line 0.")).toBeHidden();
  await page.getByText("17 more quoted lines").click();
  await expect(page.getByText("Quoted line 0.")).toBeVisible();
  await expect(page.getByLabel("Aligned text").locator("pre")).toHaveCSS("white-space", "pre");
  await expect(getMailBySender("Newcomer")).toContainText("Looks good <to me>");
  await expect(getMailBySender("Author").getByRole("link", { name: "v1", exact: true })).toBeVisible();
  const archiveUrl = "https://lists.example.org/devel/timings%40example.org/";
  await expect(getMailBySender("Tester").getByRole("link", { name: "Archive" })).toHaveAttribute("href", archiveUrl);
  const attachment = await page.request.get(
    await page.getByRole("link", { name: "idea.diff" }).evaluate((link) => link.href),
  );
  expect(await attachment.text()).toBe(createTopicDiff("idea"));

  await getMailBySender("Tester").getByRole("button", { name: "Remove" }).click();
  await page.getByRole("button", { name: "Remove permanently" }).click();
  await expect(senders).toHaveText(["Author", "Reviewer", "Newcomer"]);
});

test("a reviewer corrects how a thread was parsed", async ({ page, server }) => {
  await openSeriesTab(page, server, "correct");
  const versionHeadings = page.getByRole("heading", { name: /^Version / });
  await expectAccessible(page);

  await page.getByRole("button", { name: /^Move .*second.* up/ }).click();
  await page.getByRole("button", { name: "Save this order" }).click();
  await expect(page.getByText(/Reordered patches: .*second.*first/)).toBeVisible();

  await page.getByRole("button", { name: "Make it a version" }).click();
  await expect(versionHeadings).toHaveCount(2);
  await page.getByRole("button", { name: "Not a version" }).last().click();
  await expect(versionHeadings).toHaveCount(1);
  await page.getByRole("button", { name: "Undo" }).last().click();
  await expect(versionHeadings).toHaveCount(2);

  await page.getByLabel("Split off this mail").selectOption("idea@example.org");
  await page.getByRole("button", { name: "Split off" }).click();
  await expect(page).toHaveURL(/series\/2$/);
  await page.getByRole("link", { name: "Corrections" }).click();
  await page.getByLabel("Merge with this series").fill("1");
  await page.getByRole("button", { name: "Merge" }).click();
  await expect(page).toHaveURL(/series\/1$/);
  await expect(getRowCells(page, "Patches")).toHaveCount(2);
});
