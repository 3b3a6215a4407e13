import { expect } from "@playwright/test";
import { createCostBenchmark, runBenchmark } from "../test/support/benchmarks";
import { createMail, createMbox } from "../test/support/mail-builders";
import { createPlaceholderVersionMails, createTestProject, createThreadMbox } from "../test/support/project";
import { expectAccessible, test } from "./fixtures";
import { signInWithLink } from "./sign-in";

/** A string that identifies each large bundle. That of the flame graph is the label of its search field. */
const BUNDLE_MARKERS = { chart: "chartjs", highlighter: "listLanguages", flameGraph: "Search functions" };

const getSeriesRows = (page) => page.getByRole("table", { name: "Series" }).locator("[data-stop]");
const importMails = (server, mails) => server.runCommand("import", "p", server.writeFile(createMbox(mails)));

async function startServerAndSignIn(page, server, mails) {
  await server.start("--no-worker");
  await server.runCommand("project", "add", "p");
  await importMails(server, mails);
  await signInWithLink(page, server.signInLink);
}

test("a reviewer searches, sorts, pages and saves a filter, with all state in the URL", async ({ page, server }) => {
  await startServerAndSignIn(
    page,
    server,
    Array.from({ length: 35 }, (_, index) =>
      createPlaceholderVersionMails(`topic${String(index).padStart(2, "0")}`, 1),
    ).flat(),
  );
  await expect(getSeriesRows(page)).toHaveCount(30);
  await page.getByRole("link", { name: "Series", exact: true }).click();
  await expect(getSeriesRows(page).first()).toHaveText("About topic00");
  await page.getByRole("link", { name: "Next" }).click();
  await expect(getSeriesRows(page)).toHaveCount(5);
  await page.reload();
  await expect(getSeriesRows(page).first()).toHaveText("About topic30");
  await page.getByRole("link", { name: "Previous" }).click();
  await expect(getSeriesRows(page).last()).toHaveText("About topic29");

  await page.keyboard.press("/");
  await page.keyboard.type("topic07 file:feature.c\n");
  await expect(page.locator("mark")).toHaveText(["topic07"]);
  await expectAccessible(page);
  await page.getByRole("button", { name: "Save this filter" }).click();
  await page.keyboard.type("Seventh\n");
  await expect(page.getByRole("button", { name: "Remove this filter" })).toBeVisible();
  await page.getByRole("link", { name: "Ready" }).click();
  await expect(page.getByText("Nothing matches in Ready")).toBeVisible();
  await page.getByRole("link", { name: "Seventh" }).click();
  await expect(getSeriesRows(page)).toHaveText(["About topic07"]);
  const feed = await fetch(await page.getByRole("link", { name: "Atom" }).getAttribute("href"));
  expect((await feed.text()).match(/About topic\d+/g)).toEqual(["About topic07"]);

  await page.getByRole("searchbox").fill("is:redy");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Unknown state is:redy")).toBeVisible();
  await expectAccessible(page);
});

test("a reviewer navigates by keyboard, self-assigns a series, and gets live notifications about it", async ({
  page,
  server,
}) => {
  const [firstVersionMail, secondVersionMail] = createPlaceholderVersionMails("live", 2);
  await startServerAndSignIn(page, server, [firstVersionMail]);
  await expect(async () => {
    await page.keyboard.press("?");
    await expect(page.getByRole("dialog")).toContainText("symbol:", { timeout: 1000 });
  }).toPass();
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expect(page.getByRole("row", { name: "About live" })).toBeVisible();
  await page.keyboard.press("j");
  await expect(page.getByRole("link", { name: "About live" })).toBeFocused();
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Assign to me" }).click();
  await page.getByRole("button", { name: "Add a label" }).click();
  await page.keyboard.type("planner\n");
  await expect(page.getByRole("button", { name: "Remove label planner" })).toBeVisible();
  await expectAccessible(page);
  const visitResponse = page.waitForResponse(/visits$/);
  await page.keyboard.press("2");
  await visitResponse;
  await page.keyboard.type("gd");
  const row = page.getByRole("row", { name: "About live" });
  await expect(row).toContainText(/planner.*assigned to Admin.*You are assigned to review v1.*1 mail/);

  await importMails(server, [secondVersionMail]);
  await expect(row).toContainText(/You are assigned to review v2.*1 unread/);
  await page.getByRole("link", { name: "Inbox 1" }).click();
  await expect(page.getByRole("list", { name: "Notifications" })).toContainText("Author sent v2");
  await expectAccessible(page);
  await page.goBack();
  await row.getByRole("link", { name: "1 unread" }).click();
  await expect(page.getByRole("link", { name: "Inbox", exact: true })).toBeVisible();
  await expect(page.getByRole("article").filter({ has: page.getByText("new", { exact: true }) })).toHaveId(
    "live-2@example.org",
  );

  await page.getByRole("button", { name: "Close the series" }).click();
  await page.keyboard.type("Superseded\n");
  await expect(page.getByText("Admin closed it: Superseded")).toBeVisible();
  await page.keyboard.type("gd");
  await expect(page.getByText("No open series")).toBeVisible();
  await server.stop();
  await expect(page.getByText("No connection to the server")).toBeVisible();
});

test("a link scrolls to its mail on any page of a long thread, and a slow navigation shows a progress bar", async ({
  page,
  server,
}) => {
  const replies = Array.from({ length: 90 }, (_, index) =>
    createMail({
      id: `r${index}`,
      replyTo: index ? `r${index - 1}` : "long-1",
      minute: index + 1,
      body: index === 85 ? "A needle." : "Hay.",
    }),
  );
  await startServerAndSignIn(page, server, [...createPlaceholderVersionMails("long", 1), ...replies]);
  // The page refreshes once, shortly after its event stream opens.
  const refreshResponse = page.waitForResponse(/search=needle.*_rsc/);
  await page.goto(`${server.url}/?search=needle`, { waitUntil: "load" });
  const threadRequestGate = Promise.withResolvers();
  await page.route(/thread/, async (route) => route.continue(await threadRequestGate.promise));
  await refreshResponse;
  await page.getByRole("table").getByRole("link", { name: "Author" }).click();
  await expect(page.getByRole("progressbar")).toBeAttached();
  threadRequestGate.resolve();
  await expect(page.getByText("A needle.")).toBeInViewport();
  await expect(page.getByRole("progressbar")).toHaveCount(0);
  await expect(page.getByRole("article")).toHaveCount(11);
  await page.getByRole("article").first().getByRole("link", { name: "in reply to" }).click();
  await expect(page.locator('[id="r78@example.org"]')).toBeInViewport();
});

test("the results page compares series, and large script bundles load only on pages that use them", async ({
  page,
  server,
}) => {
  await server.start();
  const repo = await createTestProject(server, "p", { flags: ["--public"] });
  for (const [name, cost] of Object.entries({ faster: 50, slower: 300 })) {
    const base = repo.commit({ cost: `${100 + cost / 10}\n` });
    await server.runCommand(
      "import",
      "p",
      server.writeFile(
        createThreadMbox(name, [repo.createDiff({ cost: `${cost}\n` })]).replace("Text.", `base-commit: ${base}`),
      ),
      "--watch",
    );
    await runBenchmark(server, `${name}-1@example.org`, createCostBenchmark());
  }
  const expectLoadedBundles = async (path, expectedBundles, visibleSelector) => {
    const scripts = [];
    const recordScript = (response) => response.request().resourceType() === "script" && scripts.push(response.text());
    const listLoadedBundles = async () => {
      const code = (await Promise.all(scripts)).join("");
      return Object.keys(BUNDLE_MARKERS).filter((name) => code.includes(BUNDLE_MARKERS[name]));
    };
    page.on("response", recordScript);
    const refreshResponse = page.waitForResponse(/_rsc/);
    await page.goto(server.url + path);
    await refreshResponse;
    if (visibleSelector) await expect(page.locator(visibleSelector)).toBeVisible();
    // A bundle that an effect imports may arrive after the refresh.
    await expect.poll(listLoadedBundles, { message: path }).toEqual(expectedBundles);
    page.off("response", recordScript);
  };
  for (const path of ["/", "/results", "/series/1/thread", "/series/1/tests/1"]) await expectLoadedBundles(path, []);
  await expectLoadedBundles("/series/1/changes/1", ["highlighter"]);
  await expectLoadedBundles("/results?measure=Cost,+value", ["chart"], "canvas[width]");
  await expect(page.getByLabel("Open series").getByRole("row")).toContainText([
    "Open series",
    /slower.*2\.31× worse/,
    /faster.*2\.10× better/,
  ]);
  await page.setViewportSize({ width: 390, height: 800 });
  await expectAccessible(page);
  await page.getByRole("link", { name: "All benchmarks" }).click();
  await expect(page.getByRole("row", { name: "Cost, value" }).getByRole("cell")).toHaveText([
    "✗ 1",
    "✓ 1",
    "–",
    "–",
    "2",
  ]);
  await expectAccessible(page);
});
