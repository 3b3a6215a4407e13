import { XMLParser, XMLValidator } from "fast-xml-parser";
import { afterAll, beforeAll, expect, test } from "vitest";
import { createCostBenchmark, runBenchmark } from "../../support/benchmarks";
import { createMail, createMbox, createPatchAttachment } from "../../support/mail-builders";
import {
  createGreetingChange,
  createPlaceholderVersionMails,
  createTestProject,
  createThreadMbox,
  createVersionMails,
} from "../../support/project";
import { TestServer } from "../../support/test-server";
import { createSourceWithProbe, TestThread } from "../../support/test-thread";
import { createSignedInUser } from "../../support/users";

const server = new TestServer();
beforeAll(() => server.start());
afterAll(() => server.remove());

const importMails = (project, mails, ...flags) =>
  server.runCommand("import", project, server.writeFile(createMbox(mails)), ...flags);

/** Waits for the summaries instead of polling, since a poll for an unchanged value would pass on stale data. */
async function fetchAfterSummaryRefresh(client, path) {
  await server.waitForSummaries();
  return (await client.callApi("GET", path)).body;
}

const fetchSeriesRows = async (project, view = "all") =>
  (await fetchAfterSummaryRefresh(server, `/series?project=${project}&view=${view}`)).items;
const fetchSeriesTitles = async (project, view) =>
  (await fetchSeriesRows(project, view)).map(({ title }) => title.replace("About ", "")).sort();
const fetchActionItemTexts = async (user, project) =>
  (await fetchAfterSummaryRefresh(user, `/series?project=${project}&view=your-turn`)).items.flatMap(({ duties }) =>
    duties.map(({ text }) => text),
  );
const fetchNotificationTexts = async (user, seriesId) =>
  (await fetchAfterSummaryRefresh(user, "/account/inbox")).items
    .filter((notification) => notification.series === seriesId)
    .map(({ text }) => text)
    .reverse();
const createBackdatedFields = (days) => ({ headers: { Date: new Date(Date.now() - days * 86_400_000).toUTCString() } });

test("results determine the views of each series, and are compared across series", async () => {
  const repo = await createTestProject(server, "views");
  const changes = {
    faster: { cost: "50\n" },
    slower: { cost: "200\n" },
    breaks: createGreetingChange("bye"),
    stale: { "tests/greets": "hello\n", notes: "mine\n" },
    landed: { landed: "a line that went in\n" },
  };
  for (const [name, files] of Object.entries(changes)) {
    await server.runCommand(
      "import",
      "views",
      server.writeFile(createThreadMbox(name, [repo.createDiff(files)])),
      "--watch",
    );
    await server.waitForSeries(`${name}-1@example.org`);
  }
  for (const name of ["faster", "slower"]) await runBenchmark(server, `${name}-1@example.org`, createCostBenchmark());
  await importMails("views", [
    createMail({
      id: "ok",
      replyTo: "faster-1",
      from: "tester",
      minute: 9,
      body: "Reviewed-by: Tester <tester@example.org>",
    }),
  ]);
  repo.commit({ notes: "theirs\n", cost: "100\n" });
  const tip = repo.commit(changes.landed, "Land it\n\nDiscussion: https://postgr.es/m/landed-1@example.org");
  await server.runCommand("poll", "views");
  await expect.poll(() => fetchSeriesTitles("views", "needs-rebase")).toEqual(["stale"]);
  await expect.poll(() => fetchSeriesTitles("views", "committed")).toEqual(["landed"]);
  expect(await fetchSeriesTitles("views", "ready")).toEqual(["faster"]);
  expect(await fetchSeriesTitles("views", "regressed")).toEqual(["breaks", "slower"]);
  expect(await fetchSeriesTitles("views", "needs-review")).toEqual([]);
  expect(
    Object.fromEntries(
      (await server.callApi("GET", "/counts?project=views")).body.states.map(({ name, count }) => [name, count]),
    ),
  ).toMatchObject({ open: 4, ready: 1, regressed: 2 });
  expect(await fetchSeriesRows("views", "regressed")).toMatchObject([
    { tests: { text: "1 new failure" }, best: null, worst: null, turn: { who: "author" } },
    { version: { label: "v1", added: 1, removed: 1 }, best: null, worst: { gain: 0.5, measure: "Cost, value" } },
  ]);

  const mailsOnTip = createVersionMails("later", [repo.createDiff({ cost: "100\n", more: "1\n" })]).map((text) =>
    text.replace("Text.", `base-commit: ${tip}`),
  );
  await importMails("views", mailsOnTip, "--watch");
  await runBenchmark(server, "later-1@example.org", createCostBenchmark());
  await server.waitForSummaries();
  expect(await server.runCommand("results", "views")).toEqual([
    { measure: "Cost, value", better: 1, worse: 1, others: 1, errors: 0, bases: 2 },
  ]);
  const { effects, histories } = await server.runCommand("results", "views", "Cost, value");
  expect(effects.map(({ title, gain }) => [title, gain])).toEqual([
    ["About slower", 0.5],
    ["About later", 1],
    ["About faster", 2],
  ]);
  expect(histories).toMatchObject([
    {
      points: [
        { value: 100, runs: 2 },
        { value: 100, runs: 1, commit: tip },
      ],
    },
  ]);
  await runBenchmark(server, "later-1@example.org", createCostBenchmark().replace("cat cost", "echo 7"));
  await server.runCommand("close", "slower-1@example.org");
  await server.waitForSummaries();
  const updatedResults = await server.runCommand("results", "views", "Cost, value");
  expect([
    updatedResults.effects.length,
    updatedResults.histories.map(({ points }) => points.map(({ value }) => value)),
  ]).toEqual([2, [[7], [100]]]);
});

test("it is a reviewer's turn for new versions, concerns to verify and replies, until they act", async () => {
  const [reviewer, author] = [await createSignedInUser(server, "careful"), await createSignedInUser(server, "author")];
  const thread = await TestThread.create(server, "turns");
  await thread.sendVersion({ "Add a probe": { "a.c": createSourceWithProbe() } });
  const seriesPath = `/series/${thread.id}`;
  const { id } = (await reviewer.callApi("POST", `${seriesPath}/concerns`, { title: "Snapshot", symbol: "probe_key" }))
    .body;
  expect([await fetchActionItemTexts(reviewer, "turns"), await fetchActionItemTexts(author, "turns")]).toEqual([
    [],
    ["careful raised “Snapshot”"],
  ]);

  await thread.sendVersion({
    "Add a probe": { "a.c": createSourceWithProbe("\tsnapshot = GetTransactionSnapshot();") },
  });
  const expectedActionItems = ["v2 came after you reviewed v1", "Verify “Snapshot”: v2 changed its code"];
  expect(await fetchActionItemTexts(reviewer, "turns")).toEqual(expectedActionItems);
  await reviewer.callApi("POST", `${seriesPath}/concerns/${id}/history`, { state: "verified" });
  expect(await fetchActionItemTexts(reviewer, "turns")).toEqual([]);

  await thread.sendMail({ from: "home" });
  await thread.sendMail({ from: "tester" });
  await reviewer.callApi("PATCH", "/account", { addresses: ["HOME@example.org"] });
  expect(await fetchActionItemTexts(reviewer, "turns")).toEqual(["Tester replied to you"]);
  const fetchUnreadCount = async () =>
    (await fetchAfterSummaryRefresh(reviewer, "/series?project=turns")).items[0].unread;
  expect(await fetchUnreadCount()).toBe(4);
  await reviewer.callApi("POST", `${seriesPath}/visits`, {});
  expect([await fetchUnreadCount(), await fetchActionItemTexts(reviewer, "turns")]).toEqual([0, []]);

  await thread.sendVersion({ "Add a probe": { "a.c": createSourceWithProbe("\tsnapshot = NULL;") } });
  expect([await fetchUnreadCount(), (await fetchActionItemTexts(reviewer, "turns")).length]).toEqual([1, 2]);
  await reviewer.callApi("POST", `${seriesPath}/visits`, { done: true });
  expect(await fetchActionItemTexts(reviewer, "turns")).toEqual([]);
  expect(await fetchNotificationTexts(reviewer, thread.id)).toEqual([
    ...expectedActionItems,
    "Tester replied to you",
    "v3 came after you reviewed v2",
    "Verify “Snapshot”: v3 changed its code",
  ]);
  expect((await reviewer.callApi("GET", "/account/inbox")).body.unread).toBe(0);
});

test("an unchanged failure is notified once, across new tips, reruns, versions and a restart", async () => {
  const user = await createSignedInUser(server, "patient");
  const repo = await createTestProject(server, "failing");
  const createFailingDiff = (word) => repo.createDiff(createGreetingChange(word));
  const mails = createVersionMails("failing", [
    createFailingDiff("bye"),
    createFailingDiff("ciao"),
    repo.createDiff({ "program.sh": "if\n" }),
  ]);
  const { id } = (await importMails("failing", mails.slice(0, 1))).series[0];
  await user.callApi("POST", `/series/${id}/watch`);
  await server.waitForSeries(id);
  const initialNotifications = ["v1 has 1 new failure: unit/greets"];
  expect(await fetchNotificationTexts(user, id)).toEqual(initialNotifications);

  await server.queryDatabase(`update "Notification" set "createdAt" = now() - interval '8 days'`);
  repo.commit({ other: "1\n" });
  await server.runCommand("poll", "failing");
  const { runs } = (await server.callApi("GET", `/series/${id}/versions/1/tests`)).body;
  await server.runCommand("run", "again", runs.at(-1).id);
  await server.waitForSeries(id);
  await server.stop();
  await server.start("--port", new URL(server.url).port);
  await importMails("failing", mails.slice(1, 2));
  await server.waitForSeries(id);
  expect(await fetchNotificationTexts(user, id)).toEqual([...initialNotifications, "Author sent v2"]);
  await importMails("failing", mails.slice(2));
  await server.waitForSeries(id);
  expect((await fetchNotificationTexts(user, id)).slice(2)).toEqual(["Author sent v3", "v3 does not build"]);
});

test("labels, reviewers and the closed state survive a merge and `derive`, and a new version reopens", async () => {
  await server.runCommand("project", "add", "marks");
  const [firstMail, secondMail] = createPlaceholderVersionMails("kept", 2);
  await importMails("marks", [
    createMail({ id: "other", subject: "Other", minute: -5, files: [createPatchAttachment("v1", 1, "feature", 9)] }),
  ]);
  const { id } = (await importMails("marks", [firstMail])).series[0];
  await server.runCommand("label", id, "Needs  Docs");
  await server.runCommand("take", id);
  await server.runCommand("close", id, "--reason", "Superseded");
  await server.runCommand("correct", "merge", id, "other@example.org");
  await server.runCommand("derive", "marks");
  expect(await server.runCommand("show", id)).toMatchObject({
    labels: ["needs docs"],
    reviewers: [{ name: "Admin" }],
    turn: { reason: "Admin closed it: Superseded" },
  });
  expect([(await fetchSeriesRows("marks")).length, await fetchSeriesTitles("marks", "open")]).toEqual([1, []]);
  await importMails("marks", [secondMail]);
  expect(await server.runCommand("list", "marks", "--search", 'label:"needs docs" reviewer:me is:open')).toHaveLength(
    1,
  );
  expect((await server.runCommand("todo")).find(({ project }) => project === "marks").duties).toMatchObject([
    { text: "You are assigned to review v2" },
  ]);
  expect(await server.runCommand("label", id, "needs docs", "--remove")).toMatchObject({ labels: [] });
});

test("an inactive series is dormant unless it has a reviewer, and old mail creates no notification", async () => {
  const participant = await createSignedInUser(server, "veteran");
  await server.runCommand("project", "add", "ages");
  const ageInDaysByName = { old: 400, held: 400, recent: 1, forged: -3000 };
  const mails = Object.entries(ageInDaysByName).flatMap(([name, days]) => [
    ...createPlaceholderVersionMails(name, 1, createBackdatedFields(days)),
    createMail({ id: `${name}-2`, replyTo: `${name}-1`, from: "veteran", ...createBackdatedFields(days) }),
    createMail({ id: `${name}-3`, replyTo: `${name}-2`, ...createBackdatedFields(days) }),
  ]);
  await importMails("ages", mails);
  expect((await participant.callApi("GET", "/account/inbox")).body.items.map(({ title }) => title)).toEqual([
    "About recent",
  ]);
  await server.runCommand("take", "held-1@example.org");
  expect(await fetchSeriesTitles("ages", "open")).toEqual(["forged", "held", "recent"]);
  expect((await fetchSeriesRows("ages"))[0].title).toBe("About recent");
  expect((await server.runCommand("search", "is:dormant", "--project", "ages")).map(({ states }) => states)).toEqual([
    ["dormant"],
  ]);
});

test("a feed key grants access to that feed only, until it is revoked", async () => {
  const user = await createSignedInUser(server, "subscriber", "reader");
  await server.runCommand("project", "add", "fed");
  const mails = createPlaceholderVersionMails("fed", 2, { headers: { Subject: "<b>A & B</b> ]]> \uffff" } });
  const { id } = (await importMails("fed", mails.slice(0, 1))).series[0];
  await user.callApi("POST", `/series/${id}/subscribers`);
  await importMails("fed", mails.slice(1));
  const [{ feed: seriesFeedUrl }, { feed: inboxFeedUrl }] = [
    (await user.callApi("GET", "/series?project=fed&search=author")).body,
    (await user.callApi("GET", "/account/inbox")).body,
  ];
  const fetchFeedEntries = async (url) => {
    const text = await (await fetch(url)).text();
    expect(XMLValidator.validate(text)).toBe(true);
    return new XMLParser().parse(text).feed.entry;
  };
  expect(await fetchFeedEntries(seriesFeedUrl)).toMatchObject({
    title: "<b>A & B</b> ]]> , v2",
    id: `${server.url}/series/${id}#2`,
  });
  expect(await fetchFeedEntries(inboxFeedUrl)).toMatchObject({ summary: "Author sent v2" });
  const key = new URL(seriesFeedUrl).searchParams.get("key");
  const unauthorizedUrls = [
    seriesFeedUrl.replace("project=fed", ""),
    `${server.url}/api/v1/feeds/inbox?key=${key}`,
    `${server.url}/api/v1/series/${id}?key=${key}`,
    seriesFeedUrl.replace(key, ""),
  ];
  for (const url of unauthorizedUrls) expect((await fetch(url)).status, url).toBe(401);
  await user.callApi("DELETE", "/account/feeds");
  expect((await fetch(seriesFeedUrl)).status).toBe(401);
});

test("filters are saved per user", async () => {
  await server.runCommand("project", "add", "filters");
  await importMails("filters", createPlaceholderVersionMails("filtered", 1));
  await server.runCommand("take", "filtered-1@example.org");
  await server.waitForSummaries();
  await server.runCommand("filter", "save", "mine", "--project", "filters", "--search", "reviewer:me");
  expect(await server.runCommand("filter", "show", "mine")).toHaveLength(1);
  expect((await (await createSignedInUser(server, "else")).callApi("GET", "/account/filters")).body).toEqual([]);
  expect((await server.tryCommand("filter", "save", "bad", "--search", "is:what")).exitCode).toBe(2);
  await server.runCommand("filter", "remove", "mine");
  expect(await server.runCommand("filter", "list")).toEqual([]);
});

test("the sender of a version is notified of the next one, and a merge does not repeat the notification", async () => {
  const contributor = await createSignedInUser(server, "helper");
  await server.runCommand("project", "add", "joined");
  await importMails("joined", [
    createMail({
      id: "elder",
      subject: "Elder",
      files: [createPatchAttachment("v1", 1, "feature", 9)],
      ...createBackdatedFields(3),
    }),
  ]);
  const { id } = (
    await importMails("joined", [
      createMail({
        id: "mine",
        from: "helper",
        files: [createPatchAttachment("v2", 1, "feature", 1)],
        ...createBackdatedFields(2),
      }),
      createMail({
        id: "theirs",
        replyTo: "mine",
        files: [createPatchAttachment("v3", 1, "feature", 2)],
        ...createBackdatedFields(1),
      }),
    ])
  ).series[0];
  expect(await fetchActionItemTexts(contributor, "joined")).toEqual(["v3 came after you sent v2"]);
  await contributor.callApi("POST", `/series/${id}/visits`, { done: true });
  const mergedSeries = await server.runCommand("correct", "merge", id, "elder@example.org");
  expect([
    await fetchActionItemTexts(contributor, "joined"),
    await fetchNotificationTexts(contributor, mergedSeries.id),
  ]).toEqual([[], ["v3 came after you sent v2"]]);
});

test("a series reopens when a force push drops its commit, and a tag can be its base", async () => {
  const repo = await createTestProject(server, "pushed");
  const files = { landed: "a line that went in\n" };
  await server.runCommand("import", "pushed", server.writeFile(createThreadMbox("undone", [repo.createDiff(files)])));
  repo.commit(files, "Land it\n\nDiscussion: https://postgr.es/m/undone-1@example.org");
  await server.runCommand("poll", "pushed");
  await expect.poll(() => fetchSeriesTitles("pushed", "committed")).toEqual(["undone"]);
  repo.runGit("reset", "--hard", "HEAD^");
  await server.runCommand("poll", "pushed");
  await expect.poll(() => fetchSeriesTitles("pushed", "open")).toEqual(["undone"]);
  repo.runGit("tag", "release");
  expect((await server.tryCommand("correct", "base", "undone-1@example.org", 1, "release")).exitCode).toBe(0);
});
