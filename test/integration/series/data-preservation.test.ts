import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { createCostBenchmark, runBenchmark, summarizeBenchmarkResults } from "../../support/benchmarks";
import { startExternalRunner } from "../../support/external-processes";
import { createMail, createMbox, createTopicDiff } from "../../support/mail-builders";
import { createTestProject, createThreadMbox } from "../../support/project";
import { TestServer } from "../../support/test-server";
import { createSourceWithProbe, TestThread } from "../../support/test-thread";

const server = new TestServer();
let [runner, repository] = [];

beforeAll(async () => {
  await server.start("--no-worker");
  runner = await startExternalRunner(server, "first");
  repository = await createTestProject(server, "p");
});
afterAll(async () => {
  await runner.stop();
  await server.remove();
});

const postJson = (path, body) => server.callApi("POST", path, { body });
const fetchJson = async (path) => (await server.callApi("GET", path)).body;
const getRunIds = ({ versions }) => versions.flatMap(({ benchmarks }) => benchmarks.map(({ run }) => run));
const loadFinishTime = async (runId) =>
  (await server.queryDatabase(`select "finishedAt" from "Run" where id = ${runId}`))[0].finishedAt;

async function importMails(mails, ...flags) {
  return (await server.runCommand("import", "p", server.writeFile(mails), ...flags)).series[0].id;
}

const importCostVersions = (name, costs) =>
  importMails(
    createThreadMbox(
      name,
      costs.map((cost) => repository.createDiff({ cost: `${cost}\n` })),
    ),
    "--watch",
  );

const removeMail = (name, project = "p") => server.runCommand("remove", project, `${name}@example.org`);

test("a regression remains while its run is repeated, cancelled or retried, until a new result replaces it", async () => {
  const id = await importCostVersions("rerun", [200]);
  const source = createCostBenchmark('[params]\nfile = ["cost", "missing"]').replace("cat cost", "cat {{file}}");
  const expectedResults = [
    [100, 200, "worse"],
    [null, null, "error"],
  ];
  const [runId] = getRunIds(await runBenchmark(server, id, source));
  const [originalRun, finishTime] = [await fetchJson(`/runs/${runId}`), await loadFinishTime(runId)];
  await runner.stop();

  for (const path of [`/runs/${runId}/again`, `/series/${id}/retry`]) {
    expect((await postJson(path)).status).toBe(200);
    const { versions, progress } = await fetchJson(`/series/${id}`);
    expect([summarizeBenchmarkResults(versions[0]), progress.finished]).toEqual([expectedResults, false]);
    expect(await fetchJson(`/series/${id}/results?format=json`)).toMatchObject([
      { evidence: { samples: expect.any(Array) } },
      {},
    ]);
    await postJson(`/runs/${runId}/cancel`);
    expect(summarizeBenchmarkResults((await server.waitForSeries(id)).versions[0])).toEqual(expectedResults);
    expect(await fetchJson(`/runs/${runId}`)).toEqual({
      ...originalRun,
      rerunError: expect.stringContaining("cancelled"),
    });
  }

  runner = await startExternalRunner(server, "second");
  await postJson(`/runs/${runId}/again`);
  expect(summarizeBenchmarkResults((await server.waitForSeries(id)).versions[0])).toEqual(expectedResults);
  expect(await fetchJson(`/runs/${runId}`)).toMatchObject({ runner: "second", rerunError: null });
  expect(await loadFinishTime(runId)).not.toEqual(finishTime);
});

describe("removing a mail", () => {
  async function importInlineSeries(name, topics) {
    const coverLetter = createMail({ id: `${name}-cover`, subject: `[PATCH 0/${topics.length}] About ${name}` });
    const parts = topics.map((topic, index) =>
      createMail({
        ...{ id: `${name}-${topic}`, replyTo: `${name}-cover`, body: createTopicDiff(name + topic) },
        subject: `[PATCH ${index + 1}/${topics.length}] Subject ${topic}`,
      }),
    );
    const id = await importMails(createMbox([coverLetter, ...parts]));
    return { id, patchIds: (await fetchJson(`/series/${id}`)).versions[0].patches.map((patch) => patch.id) };
  }
  const fetchPatchSubjects = async (id) =>
    (await fetchJson(`/series/${id}`)).versions[0].patches.map(({ subject }) => subject);
  const fetchCorrectionSummaries = async (id) =>
    (await fetchJson(`/series/${id}/corrections`)).map(({ summary }) => summary);

  test("keeps the order of the other patches, and the concerns on a version whose cover letter is removed", async () => {
    const { id, patchIds } = await importInlineSeries("order", ["a", "b", "c"]);
    await postJson(`/series/${id}/corrections`, { kind: "order", version: 1, patches: patchIds.toReversed() });
    await postJson(`/series/${id}/concerns`, { title: "On patch c", patch: 1 });
    for (const name of ["order-cover", "order-a"]) await removeMail(name);
    expect(await fetchPatchSubjects(id)).toEqual(["Subject c", "Subject b"]);
    expect(await fetchCorrectionSummaries(id)).toEqual(["Reordered patches: Subject c, Subject b"]);
    expect(await fetchJson(`/series/${id}/concerns`)).toMatchObject([{ anchor: { version: 1, patch: 1 } }]);
  });

  test("keeps the other patches of a side-patch correction as side patches", async () => {
    const { id, patchIds } = await importInlineSeries("aside", ["a", "b", "c"]);
    await postJson(`/series/${id}/corrections`, { kind: "side-patch", patches: patchIds.slice(1) });
    await removeMail("aside-b");
    expect(await fetchPatchSubjects(id)).toEqual(["Subject a"]);
    expect(await fetchCorrectionSummaries(id)).toEqual(["Marked Subject c as a side patch"]);
  });

  test("keeps the results of later versions, although one run measured all versions", async () => {
    const id = await importCostVersions("results", [50, 300, 400]);
    const seriesBefore = await runBenchmark(server, id, createCostBenchmark());
    const [runId] = getRunIds(seriesBefore);
    const finishTime = await loadFinishTime(runId);
    await removeMail("results-1");
    const seriesAfter = await server.waitForSeries(id);
    expect(seriesAfter.versions.map(summarizeBenchmarkResults)).toEqual([[[100, 300, "worse"]], [[100, 400, "worse"]]]);
    expect([getRunIds(seriesAfter), await loadFinishTime(runId)]).toEqual([[runId, runId], finishTime]);
    const { result } = await fetchJson(`/runs/${runId}`);
    const samples = result.cells.flatMap(({ samples }) => samples.flatMap(Object.values));
    expect(new Set(samples)).toEqual(new Set([100, 300, 400]));
    expect(
      await server.queryDatabase(`select from "Run" where job::text like '%${seriesBefore.versions[0].apply.commit}%'`),
    ).toEqual([]);
  });

  test("keeps the labels and concerns of a series whose next version is in a new thread", async () => {
    const mails = [1, 2].map((number) =>
      createMail({
        id: `alone-${number}`,
        minute: number * 60,
        subject: `[PATCH v${number}] Alone`,
        body: createTopicDiff("alone", number),
      }),
    );
    const id = await importMails(createMbox(mails));
    await postJson(`/series/${id}/labels`, { name: "kept" });
    await postJson(`/series/${id}/concerns`, { title: "Kept", version: 1 });
    await removeMail("alone-1");
    expect(await server.fetchSeries("alone-2")).toMatchObject({
      id,
      labels: ["kept"],
      concerns: [{ anchor: { version: 1 } }],
    });
  });

  test.each([true, false])("moves a concern to the next version (with a repository: %s)", async (hasRepo) => {
    const name = `moved-${hasRepo}`;
    const thread = await TestThread.create(server, name, { hasRepo });
    await thread.sendVersion({ Probe: { "a.c": createSourceWithProbe(), "b.c": "int removed_in_v2;\n" } });
    const path = `/series/${thread.id}/concerns`;
    for (const anchor of [
      { path: "a.c", line: 25 },
      { path: "a.c", line: 28 },
      { path: "b.c", line: 1 },
    ]) {
      const concern = (await postJson(path, { title: "Why?", ...anchor })).body;
      await postJson(`${path}/${concern.id}/history`, { state: "verified" });
    }
    await thread.sendVersion({ Probe: { "a.c": createSourceWithProbe("\tsnapshot = GetTransactionSnapshot();") } });
    await removeMail(`${name}-1`, name);
    await thread.sendVersion({ Probe: { "a.c": createSourceWithProbe("\tsnapshot = GetActiveSnapshot();") } });

    const concerns = await fetchJson(path);
    expect(
      concerns.map(({ changedIn, places }) => [
        changedIn,
        ...places.map(({ path, line, change }) => `${path}:${line} ${change}`),
      ]),
    ).toEqual([
      [1, "a.c:25 changed", "a.c:25 changed"],
      [null, "a.c:28 same", "a.c:28 same"],
      [1, "b.c:1 gone", "b.c:1 gone"],
    ]);
    expect(concerns[0].history.at(-1).edit).toContain("removed mail");
    expect(JSON.stringify(concerns)).not.toMatch(/GetLatestSnapshot|removed_in_v2/);
  });
});

describe("name conflicts and renames", () => {
  test("a filter is replaced only on request", async () => {
    const saveFilter = async (...flags) => (await server.tryCommand("filter", "save", "mine", ...flags)).exitCode;
    expect([
      await saveFilter("--search", "a"),
      await saveFilter("--search", "a"),
      await saveFilter("--search", "b"),
    ]).toEqual([0, 0, 2]);
    expect(await fetchJson("/account/filters")).toEqual([{ name: "mine", filter: { search: "a" } }]);
    await saveFilter("--search", "b", "--replace");
    expect(await fetchJson("/account/filters")).toEqual([{ name: "mine", filter: { search: "b" } }]);
  });

  test("a probe is replaced only on request", async () => {
    const id = await importCostVersions("probe", [1]);
    const addProbe = async (source) => (await postJson(`/series/${id}/probes`, { name: "check.sh", source })).status;
    expect([await addProbe("echo a"), await addProbe("echo a"), await addProbe("echo b")]).toEqual([200, 200, 409]);
    expect(await fetchJson(`/series/${id}/probes`)).toMatchObject([{ source: "echo a" }]);
    await server.runCommand("probe", "add", id, server.writeFile("echo b", "check.sh"), "--replace");
    expect(await fetchJson(`/series/${id}/probes`)).toMatchObject([{ source: "echo b" }]);
  });

  test("one passage can be a claim on two results, and a rename keeps claims, concerns, studies and results", async () => {
    const [id, otherId] = [await importCostVersions("renamed", [10, 20]), await importCostVersions("twin", [10, 20])];
    const source = createCostBenchmark("[params]\nsize = [1, 2]");
    const [runId] = getRunIds(await runBenchmark(server, id, source));
    expect(getRunIds(await runBenchmark(server, otherId, source))).toContain(runId);
    for (const size of [1, 2, 2])
      await postJson(`/series/${id}/claims`, {
        mail: "renamed-1@example.org",
        passage: "Text.",
        measure: `Cost, size=${size}, value`,
      });
    await postJson(`/series/${id}/concerns`, { title: "Why?", measure: "Cost, size=1, value" });
    await postJson(`/series/${id}/studies`, { kind: "versions", against: 1, benchmark: "Cost" });
    const seriesBefore = await server.waitForSeries(id);
    await runner.stop();

    const renamedFile = server.writeFile(source.replace("Cost", "Price"));
    const { stderr } = await server.tryCommand("bench", "add", id, renamedFile, "--replaces", "Cost");
    expect(stderr).toMatch(/Replaced the benchmark "Cost"[\s\S]*cat cost/);
    const seriesAfter = await fetchJson(`/series/${id}`);
    expect(seriesAfter).toMatchObject({
      progress: { finished: true },
      concerns: [{ anchor: { measure: "Price, size=1, value" } }],
      studies: [{ state: "done", title: expect.stringContaining("Price") }],
    });
    expect(seriesAfter.versions.map(summarizeBenchmarkResults)).toEqual(
      seriesBefore.versions.map(summarizeBenchmarkResults),
    );
    expect((await fetchJson(`/series/${id}/claims`)).claims.map(({ measure }) => measure)).toEqual([
      "Price, size=1, value",
      "Price, size=2, value",
    ]);
    expect(getRunIds(await fetchJson(`/series/${otherId}`))).toEqual(Array(4).fill(runId));
  });

  test("a renamed standing benchmark keeps its results", async () => {
    const id = await importCostVersions("standing", [10, 20]);
    runner = await startExternalRunner(server, "third");
    const source = createCostBenchmark('paths = ["cost"]', "Standing");
    await postJson("/projects/p/benchmarks", { source });
    const runIds = getRunIds(await server.waitForSeries(id));
    await postJson("/projects/p/benchmarks", { source: source.replace("Standing", "Renamed"), replaces: "Standing" });
    const seriesAfter = await fetchJson(`/series/${id}`);
    expect([getRunIds(seriesAfter), seriesAfter.measures.map(({ name }) => name)]).toEqual([runIds, ["Renamed"]]);
    expect(runIds).toHaveLength(2);
  });
});
