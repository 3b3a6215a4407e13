import PostalMime from "postal-mime";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { createStatements, getChangedLines, joinLines } from "../../support/diff-lines";
import { createTopicDiff } from "../../support/mail-builders";
import { TestServer } from "../../support/test-server";
import {
  BASE_SOURCE_LINES,
  createFunctionLines,
  createProbeFunctionBody,
  createSourceWithProbe,
  SNAPSHOT_LINE,
  TestThread,
} from "../../support/test-thread";
import { createSignedInUser } from "../../support/users";

const server = new TestServer();
let firstReviewer;
let secondReviewer;
beforeAll(async () => {
  await server.start("--no-worker");
  [firstReviewer, secondReviewer] = [
    await createSignedInUser(server, "first"),
    await createSignedInUser(server, "second"),
  ];
});
afterAll(() => server.remove());

const FIXED_SNAPSHOT_LINE = "\tsnapshot = GetTransactionSnapshot();";
const SNAPSHOT_ANCHOR_FLAGS = ["--path", "a.c", "--line", 25];

const formatConcernLocations = ({ places }) =>
  places.map(
    ({ version, path, line, patches, change }) => `${version} ${path ? `${path}:${line}` : patches} ${change}`,
  );

describe.each([
  ["with a repository", true],
  ["without a repository", false],
])("%s", (_, hasRepo) => {
  const createThread = (name) => TestThread.create(server, `${name}-${hasRepo}`, { hasRepo });

  test("concerns follow a line, a function and a patch through a change, a rebase, a squash, a move and a removal", async () => {
    const thread = await createThread("follow");
    const otherFiles = { "other.c": joinLines(createStatements("other", 6)) };
    await thread.sendVersion({ "Add a probe": { "a.c": createSourceWithProbe() }, Other: otherFiles });
    await thread.runConcernCommand("add", "--title", "Line", ...SNAPSHOT_ANCHOR_FLAGS);
    await thread.runConcernCommand("add", "--title", "Function", "--symbol", "probe_key");
    await thread.runConcernCommand("add", "--title", "Patch", "--patch", 2);
    await thread.sendVersion({
      Other: otherFiles,
      "Add a probe": { "a.c": createSourceWithProbe(FIXED_SNAPSHOT_LINE) },
    });
    const upstreamLines = [...createStatements("new", 7), ...BASE_SOURCE_LINES];
    thread.repo.commit({ "a.c": joinLines(upstreamLines) });
    await thread.sendVersion({
      "Add a probe": { ...otherFiles, "a.c": createSourceWithProbe(FIXED_SNAPSHOT_LINE, "probe_row", upstreamLines) },
    });
    await thread.sendVersion({
      "Add a probe": {
        ...otherFiles,
        "probe.c": joinLines(createFunctionLines("probe_row", createProbeFunctionBody(FIXED_SNAPSHOT_LINE))),
      },
    });
    await thread.sendVersion({ "Add a probe": otherFiles });

    const [lineConcern, symbolConcern, patchConcern] = await thread.runConcernCommand("list");
    expect(formatConcernLocations(lineConcern)).toEqual([
      "1 a.c:25 same",
      "2 a.c:25 changed",
      "3 a.c:32 same",
      "4 probe.c:8 same",
      "5 probe.c:8 gone",
    ]);
    expect(getChangedLines([{ lines: lineConcern.places[1].diff }])).toEqual([
      `-${SNAPSHOT_LINE}`,
      `+${FIXED_SNAPSHOT_LINE}`,
    ]);
    expect(formatConcernLocations(symbolConcern)).toEqual([
      "1 a.c:19 same",
      "2 a.c:19 changed",
      "3 a.c:26 changed",
      "4 probe.c:2 same",
      "5 probe.c:2 gone",
    ]);
    expect(symbolConcern.places[2].symbol).toBe("probe_row");
    expect(formatConcernLocations(patchConcern).slice(0, 3)).toEqual(["1 2 same", "2 1 same", "3 1 changed"]);
  });

  test("a verified concern needs verification again when its code changes, and the turn follows", async () => {
    const thread = await createThread("again");
    const fetchTurnState = async () => {
      const { who, obstacles } = (await thread.fetchSeriesResource("")).turn;
      return [who, obstacles.length];
    };
    await thread.sendVersion({ Probe: { "a.c": createSourceWithProbe() } });
    expect(await fetchTurnState()).toEqual(["reviewers", 0]);
    const { id } = await thread.runConcernCommand(
      "add",
      "--title",
      "Which?",
      "--weight",
      "blocking",
      ...SNAPSHOT_ANCHOR_FLAGS,
    );
    expect(await fetchTurnState()).toEqual(["author", 1]);

    const fixMessageId = await thread.sendVersion({ Probe: { "a.c": createSourceWithProbe(FIXED_SNAPSHOT_LINE) } });
    await thread.sendMail({
      from: "first",
      body: "Verified. Please close the concern.\n\nReviewed-by: First <first@example.org>",
    });
    expect((await thread.runConcernCommand("list"))[0]).toMatchObject({ state: "open", changedIn: 2 });
    const addressedConcern = await thread.runConcernCommand("set", id, "addressed", "--mail", fixMessageId);
    expect(addressedConcern.history.at(-1)).toMatchObject({ state: "addressed", version: 2, mail: fixMessageId });
    expect(await fetchTurnState()).toEqual(["reviewers", 1]);
    await thread.runConcernCommand("set", id, "verified");
    expect(await fetchTurnState()).toEqual(["committer", 0]);

    await thread.sendVersion({ Probe: { "a.c": createSourceWithProbe(FIXED_SNAPSHOT_LINE, "renamed") } });
    expect((await thread.runConcernCommand("list"))[0]).toMatchObject({ state: "verified", changedIn: null });
    await thread.sendVersion({
      Probe: { "a.c": createSourceWithProbe("\tsnapshot = GetActiveSnapshot();", "renamed") },
    });
    expect((await thread.runConcernCommand("list"))[0]).toMatchObject({ state: "verified", changedIn: 4 });
    expect(await fetchTurnState()).toEqual(["reviewers", 1]);
    expect((await server.tryCommand("show", thread.id)).stdout).toMatch(
      /raised +✓ verified +still verified +! verify again/,
    );
  });
});

test("a concern stays on its line when its version is later applied at an offset", async () => {
  const thread = await TestThread.create(server, "offset");
  const diffs = thread.repo.createStackedDiffs({ "a.c": createSourceWithProbe() });
  thread.repo.commit({ "a.c": joinLines([...createStatements("new", 7), ...BASE_SOURCE_LINES]) });
  await thread.sendMail({ files: [{ name: "v1.patch", content: diffs[0] }], watches: false });
  expect(
    formatConcernLocations(await thread.runConcernCommand("add", "--title", "Which?", ...SNAPSHOT_ANCHOR_FLAGS)),
  ).toEqual(["1 a.c:25 same"]);
  await server.runCommand("watch", thread.id);
  await server.waitForSeries(thread.id);
  expect(formatConcernLocations((await thread.runConcernCommand("list"))[0])).toEqual(["1 a.c:32 same"]);
});

test("a line that a later patch of the same version removes is tracked in its own patch", async () => {
  const thread = await TestThread.create(server, "interim");
  const laterPatches = { Remove: { "a.c": createSourceWithProbe().replace(`${SNAPSHOT_LINE}\n`, "") } };
  await thread.sendVersion({ Probe: { "a.c": createSourceWithProbe() }, ...laterPatches });
  await thread.runConcernCommand("add", "--title", "Which?", "--patch", 1, ...SNAPSHOT_ANCHOR_FLAGS);
  await thread.sendVersion({
    First: { "b.c": "int first;\n" },
    Probe: { "a.c": createSourceWithProbe(FIXED_SNAPSHOT_LINE) },
    ...laterPatches,
  });
  const [concern] = await thread.runConcernCommand("list");
  expect([formatConcernLocations(concern), concern.places[1].patches]).toEqual([
    ["1 a.c:25 same", "2 a.c:25 changed"],
    [2],
  ]);
});

test("a concern is tracked through a version that does not apply, and through a file rename", async () => {
  const thread = await TestThread.create(server, "conflicted");
  await thread.sendVersion({ Probe: { "a.c": createSourceWithProbe() } });
  await thread.runConcernCommand("add", "--title", "Which?", ...SNAPSHOT_ANCHOR_FLAGS);
  const content = thread.repo
    .createStackedDiffs({ "a.c": createSourceWithProbe(FIXED_SNAPSHOT_LINE) })[0]
    .replace(/^ .*/gm, "$& /* of another base */")
    .replace(/^index .*\n/m, "");
  await thread.sendMail({ files: [{ name: "v2.patch", content }] });
  await thread.sendMail({
    files: [
      {
        name: "v3.patch",
        content: thread.repo.createStackedDiffs({
          "a.c": null,
          "dir/é b.c": createSourceWithProbe(FIXED_SNAPSHOT_LINE),
        })[0],
      },
    ],
  });
  const { versions, concerns } = await thread.fetchSeriesResource("");
  expect(versions.map(({ apply }) => apply.state)).toEqual(["applied", "conflict", "applied"]);
  expect(formatConcernLocations(concerns[0])).toEqual(["1 a.c:25 same", "2 a.c:25 changed", "3 dir/é b.c:25 same"]);
});

test.each([
  [["--symbol", "missing"], /defines no function missing/],
  [["--path", "a.c", "--line", 999], /no line 999/],
  [["--test", "unit/none"], /No test unit\/none/],
  [["--result", "Speed"], /Unknown result "Speed"/],
  [["--mail", "refusals-1@example.org", "--passage", "Never said"], /not in the mail/],
  [["--symbol", "first", ...SNAPSHOT_ANCHOR_FLAGS], /only one of/],
])("%j is rejected", async (flags, expectedError) => {
  if (!(await server.fetchSeries("refusals-1")))
    await (await TestThread.create(server, "refusals")).sendVersion({ Probe: { "a.c": createSourceWithProbe() } });
  const result = await server.tryCommand("concern", "add", "refusals-1@example.org", "--title", "Why?", ...flags);
  expect(result).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(expectedError) });
});

test("removing a patch mail deletes the code excerpt of a concern and keeps its text", async () => {
  const thread = await TestThread.create(server, "removal", { hasRepo: false });
  const diffs = thread.repo.createStackedDiffs({ "b.c": "int first;\n" }, { "a.c": createSourceWithProbe() });
  await thread.sendMail({ subject: "[PATCH 1/2] First", body: diffs[0] });
  const partMessageId = await thread.sendMail({ subject: "[PATCH 2/2] Second", body: diffs[1] });
  expect(
    JSON.stringify(await thread.runConcernCommand("add", "--title", "Which?", ...SNAPSHOT_ANCHOR_FLAGS)),
  ).toContain("GetLatestSnapshot");
  await server.runCommand("remove", "removal", partMessageId);
  const concerns = await thread.runConcernCommand("list");
  expect(concerns).toMatchObject([{ title: "Which?" }]);
  expect(JSON.stringify(concerns)).not.toContain("GetLatestSnapshot");
});

test("the single-file view shows only the notes on that file", async () => {
  const thread = await TestThread.create(server, "alone", { hasRepo: false });
  await thread.sendVersion({ Probe: { "a.c": createSourceWithProbe(), "b.c": "int other;\n" } });
  await thread.runConcernCommand("add", "--title", "Which snapshot?", ...SNAPSHOT_ANCHOR_FLAGS);
  const pageShowsNote = async (file) => {
    const page = await fetch(`${server.url}/series/${thread.id}/changes/1?file=${file}`, {
      headers: firstReviewer.headers,
    });
    return (await page.text()).includes('data-stop="note"');
  };
  expect([await pageShowsNote("a.c"), await pageShowsNote("b.c")]).toEqual([true, false]);
});

test("a draft is visible only to its author until it is published", async () => {
  const thread = await TestThread.create(server, "drafts", { hasRepo: false });
  await thread.sendVersion({ Probe: { "a.c": createSourceWithProbe() } });
  const path = `/series/${thread.id}/concerns`;
  const fetchConcernStates = async (reviewer) =>
    (await reviewer.callApi("GET", path)).body.map(
      ({ title, state, history }) => `${title} ${state} ${history.length}`,
    );
  const publicConcern = (await secondReviewer.callApi("POST", path, { title: "Public" })).body;
  const draft = (await firstReviewer.callApi("POST", path, { title: "Private", draft: true })).body;
  const discardedDraft = (await firstReviewer.callApi("POST", path, { title: "Mistake", draft: true })).body;
  await firstReviewer.callApi("POST", `${path}/${publicConcern.id}/history`, { state: "verified", draft: true });
  await firstReviewer.callApi("DELETE", `${path}/${discardedDraft.id}/history/${discardedDraft.history[0].id}`);

  expect(await fetchConcernStates(firstReviewer)).toEqual(["Public open 2", "Private open 1"]);
  expect(await fetchConcernStates(secondReviewer)).toEqual(["Public open 1"]);
  expect(JSON.stringify(await thread.fetchSeriesResource(""))).not.toContain("Private");
  expect((await secondReviewer.callApi("POST", `${path}/${draft.id}/history`, { note: "Seen" })).status).toBe(404);
  await firstReviewer.callApi("POST", `/series/${thread.id}/drafts/publish`);
  expect(await fetchConcernStates(secondReviewer)).toEqual(["Public verified 2", "Private open 1"]);
  expect((await firstReviewer.callApi("DELETE", `${path}/${draft.id}/history/${draft.history[0].id}`)).status).toBe(
    409,
  );
});

test("concurrent writes by two users lose no text", async () => {
  const thread = await TestThread.create(server, "together", { hasRepo: false });
  await thread.sendVersion({ Probe: { "a.c": createSourceWithProbe() } });
  const { id, history } = (
    await firstReviewer.callApi("POST", `/series/${thread.id}/concerns`, { title: "Before", note: "Mine" })
  ).body;
  const path = `/series/${thread.id}/concerns/${id}`;
  const sendConcurrently = (sendRequest) =>
    Promise.all(
      [firstReviewer, secondReviewer].map(async (reviewer, index) => (await sendRequest(reviewer, index)).status),
    );

  expect(
    await sendConcurrently((reviewer, index) =>
      reviewer.callApi("POST", `${path}/history`, { note: `Reply ${index}` }),
    ),
  ).toEqual([200, 200]);
  expect(
    (
      await sendConcurrently((reviewer, index) =>
        reviewer.callApi("PATCH", path, { title: `Title ${index}`, revision: 0 }),
      )
    ).sort(),
  ).toEqual([200, 409]);
  const notePath = `${path}/history/${history[0].id}`;
  expect(
    await sendConcurrently((reviewer) => reviewer.callApi("PATCH", notePath, { note: "Edited", revision: 0 })),
  ).toEqual([200, 403]);
  expect((await firstReviewer.callApi("PATCH", notePath, { note: "From another tab", revision: 0 })).status).toBe(409);
  const [concern] = await thread.runConcernCommand("list");
  expect(concern.history.map(({ note, edit }) => edit ?? note).sort()).toEqual([
    "Edited",
    "Reply 0",
    "Reply 1",
    'the title from "Before"',
  ]);
});

describe("mailing list integration", () => {
  test("a comment attaches to the version that it quotes, and a trailer to the version that it replies to", async () => {
    const thread = await TestThread.create(server, "quoting");
    await thread.sendVersion({ Probe: { "a.c": createSourceWithProbe() } });
    await thread.sendVersion({ Probe: { "a.c": createSourceWithProbe(FIXED_SNAPSHOT_LINE) } });
    const body = [
      `> +${SNAPSHOT_LINE}`,
      "About the old one.",
      "",
      `+${FIXED_SNAPSHOT_LINE}`,
      "About the new one.",
      "",
      "> Acked-by: Quoted <q@example.org>",
      "tested-by: Other <other@example.org>",
    ];
    const mail = await thread.sendMail({ from: "first", body: body.join("\n") });
    const fetchComments = async (versionNumber) =>
      (await thread.fetchSeriesResource(`/versions/${versionNumber}/comments`)).map(({ text, code }) => [
        code.at(-1).newNumber,
        text,
      ]);
    expect([await fetchComments(1), await fetchComments(2)]).toEqual([
      [[25, "About the old one."]],
      [[25, "About the new one."]],
    ]);
    expect((await thread.fetchSeriesResource("")).trailers).toEqual([
      {
        tag: "Tested-by",
        who: "Other <other@example.org>",
        version: 2,
        patch: null,
        messageId: mail,
        isFromSender: false,
      },
    ]);
    const concern = await thread.runConcernCommand(
      "add",
      "--title",
      "Old",
      "--mail",
      mail,
      "--passage",
      "About the  old one.",
    );
    expect(formatConcernLocations(concern)).toEqual(["1 a.c:25 same", "2 a.c:25 changed"]);

    const proseMessageId = await thread.sendMail({ from: "second", body: "A remark on the old one." });
    await thread.runConcernCommand(
      "add",
      "--title",
      "Remark",
      "--mail",
      proseMessageId,
      "--passage",
      "A remark on the old one.",
    );
    expect((await server.callApi("POST", `/series/${thread.id}/reviews`, { body: {} })).body.text).toContain(
      "> A remark",
    );

    for (const messageId of [mail, proseMessageId]) await server.runCommand("remove", "quoting", messageId);
    const remainingData = [
      await thread.runConcernCommand("list"),
      await fetchComments(1),
      (await thread.fetchSeriesResource("")).trailers,
      await thread.fetchSeriesResource("/reviews"),
    ];
    expect(JSON.stringify(remainingData)).not.toMatch(/old one|other@/);
  });

  test("with two identical comments, a concern is anchored to the specified one, or to no line if ambiguous", async () => {
    const thread = await TestThread.create(server, "ditto", { hasRepo: false });
    await thread.sendVersion({ Probe: { "a.c": createSourceWithProbe() } });
    const mail = await thread.sendMail({
      from: "first",
      body: `> +${SNAPSHOT_LINE}\nWhy?\n\n> +\tafter_4(argument);\nWhy?`,
    });
    const getAnchorLine = async (comment) =>
      (
        await firstReviewer.callApi("POST", `/series/${thread.id}/concerns`, {
          title: "Why?",
          mail,
          passage: "Why?",
          comment,
        })
      ).body.anchor.line;
    expect([await getAnchorLine(1), await getAnchorLine(2), await getAnchorLine()]).toEqual([25, 29, null]);
  });

  test("a Reviewed-by counts only for the resent patch, even when repeated, and not from the author", async () => {
    const thread = await TestThread.create(server, "vouching", { hasRepo: false });
    const fetchTurnReason = async () => (await thread.fetchSeriesResource("")).turn.reason;
    await thread.sendMail({ subject: "[PATCH 1/2] First", body: createTopicDiff("first") });
    await thread.sendMail({ subject: "[PATCH 2/2] Second", body: createTopicDiff("second") });
    await thread.sendMail({ subject: "[PATCH v2 2/2] Second", body: createTopicDiff("second", 1) });
    await thread.sendMail({ body: "Reviewed-by: Author <AUTHOR@example.org>" });
    expect(await fetchTurnReason()).toBe("v2 has no Reviewed-by yet");
    for (const _ of [1, 2]) {
      await thread.sendMail({ from: "first", body: "Reviewed-by: First <first@example.org>" });
      expect(await fetchTurnReason()).toBe("no Reviewed-by yet for 1 patch of v2");
    }
  });

  test("a review is exported as a reply, which is recognized when it is imported from the list", async () => {
    const thread = await TestThread.create(server, "replying");
    const firstMessageId = await thread.sendVersion({ Probe: { "a.c": createSourceWithProbe() } });
    const latestMessageId = await thread.sendVersion(
      { Probe: { "a.c": createSourceWithProbe(FIXED_SNAPSHOT_LINE) } },
      { headers: { References: `<${firstMessageId}>`, Cc: "Me <first@example.org>, Zoë <z@example.org>" } },
    );
    const seriesPath = `/series/${thread.id}`;
    const note = "Is `snapshot` régistered? ".repeat(5);
    await firstReviewer.callApi("POST", `${seriesPath}/concerns`, {
      title: "Which snapshot?",
      weight: "blocking",
      note,
      path: "a.c",
      line: 25,
      draft: true,
    });
    const { id, text } = (
      await firstReviewer.callApi("POST", `${seriesPath}/reviews`, { summary: "Thanks.", trailers: ["Tested-by"] })
    ).body;
    expect(text).toContain(
      `Thanks.\n\n> +++ b/a.c\n> +\tbefore_3(argument);\n> +\tbefore_4(argument);\n> +${FIXED_SNAPSHOT_LINE}\n\n[blocking] Which snapshot?\n\nIs`,
    );
    expect(text).toMatch(/Build +applies\n\nTested-by: first <first@example.org>\n$/);
    expect(Math.max(...text.split("\n").map(({ length }) => length))).toBeLessThanOrEqual(72);
    expect((await firstReviewer.callApi("POST", `${seriesPath}/reviews/preview`, { tests: false })).body.text).toBe(
      "Not settled yet:\n- Which snapshot? (blocking; open)\n",
    );

    const eml = (await firstReviewer.callApi("GET", `${seriesPath}/reviews/${id}/eml`)).body;
    expect(await PostalMime.parse(eml)).toMatchObject({
      ...{
        subject: "Re: About replying",
        inReplyTo: `<${latestMessageId}>`,
        references: `<${firstMessageId}> <${latestMessageId}>`,
        text,
      },
      ...{
        to: [{ address: "author@example.org" }],
        cc: [{ address: "devel@example.org" }, { address: "z@example.org" }],
      },
    });
    expect((await secondReviewer.callApi("GET", `${seriesPath}/reviews/${id}/eml`)).status).toBe(404);

    const addedComment = "One more thought came to me while sending this.";
    const replyMessageId = await thread.sendMail({
      from: "first",
      body: `Hi,\n\n${text}\n> +\tafter_4(argument);\n${addedComment}`,
    });
    expect((await firstReviewer.callApi("GET", `${seriesPath}/reviews`)).body).toMatchObject([
      { id, returnedAs: replyMessageId },
    ]);
    expect((await thread.fetchSeriesResource("/versions/2/comments")).map(({ text }) => text)).toEqual([addedComment]);
    expect((await thread.fetchSeriesResource("")).concerns).toHaveLength(1);
  });
});
