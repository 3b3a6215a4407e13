import { join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, expect, test } from "vitest";
import { createMail, createMbox, createPatchAttachment, createTopicDiff } from "../../support/mail-builders";
import { createPlaceholderVersionMails, createTestProject, createVersionMails } from "../../support/project";
import { TestServer } from "../../support/test-server";

const server = new TestServer();
beforeAll(async () => {
  await server.start();
  await server.runCommand("project", "add", "p");
});
afterAll(() => server.remove());

async function importSeries(mails, project = "p", ...flags) {
  const { series } = await server.runCommand("import", project, server.writeFile(createMbox(mails)), ...flags);
  return (await server.callApi("GET", `/series/${series[0].id}`)).body;
}

/** Runs `correct`, asserts that `derive` then changes nothing, and returns the series. */
async function applyCorrection(...args) {
  const { id, project, versions, sidePatches, messageIds } = await server.runCommand("correct", ...args);
  await server.runCommand("derive", project);
  const getVersionContent = (version) => [version.messageId, version.patches];
  const derivedSeries = await server.runCommand("show", messageIds[0]);
  expect([derivedSeries.id, derivedSeries.versions.map(getVersionContent), derivedSeries.sidePatches]).toEqual([
    id,
    versions.map(getVersionContent),
    sidePatches,
  ]);
  return derivedSeries;
}

const getVersionMailNames = ({ versions }) => versions.map(({ messageId }) => messageId.split("@")[0]);

test("a side patch can be promoted to a version and demoted, and a concern stays with its mail", async () => {
  const [firstMail, secondMail] = createPlaceholderVersionMails("role", 2);
  const files = [{ name: "other.diff", content: createTopicDiff("other") }];
  const series = await importSeries([
    firstMail,
    createMail({ id: "idea", replyTo: "role-1", from: "reviewer", files }),
    secondMail,
  ]);
  await server.runCommand("concern", "add", series.id, "--title", "Why?", "--version", 2);
  const patchId = series.sidePatches[0].id;

  const promotedSeries = await applyCorrection("version", series.id, patchId);
  expect(getVersionMailNames(promotedSeries)).toEqual(["role-1", "idea", "role-2"]);
  expect([promotedSeries.versions[1].reason, promotedSeries.concerns[0].anchor.version]).toEqual([
    "a reviewer made it a version",
    3,
  ]);
  expect(getVersionMailNames(await applyCorrection("side-patch", series.id, patchId))).toEqual(["role-1", "role-2"]);

  const [, demotion] = await server.runCommand("correct", "list", series.id);
  expect(getVersionMailNames(await applyCorrection("undo", series.id, demotion.id))).toHaveLength(3);
});

test("patches can be reordered, and the order must list each patch once", async () => {
  const series = await importSeries([
    createMail({
      id: "order",
      subject: "Order",
      files: [createPatchAttachment("v1", 1, "a"), createPatchAttachment("v1", 2, "b")],
    }),
  ]);
  const [firstPatchId, secondPatchId] = series.versions[0].patches.map(({ id }) => id);
  expect((await server.tryCommand("correct", "order", series.id, 1, firstPatchId, firstPatchId)).stderr).toMatch(
    /each of the 2 patches/,
  );
  const { versions } = await applyCorrection("order", series.id, 1, secondPatchId, firstPatchId);
  expect(versions[0].patches.map(({ subject }) => subject)).toEqual(["Change b", "Change a"]);
});

test("a version is built on the base that a reviewer sets", async () => {
  const repo = await createTestProject(server, "based");
  const oldCommit = repo.readHeadCommit();
  const mails = createVersionMails("base", [repo.createDiff({ cost: "1\n" })]);
  repo.commit({ NEWS: "Moved on\n" });
  const { id } = await importSeries(mails, "based", "--watch");
  expect((await server.waitForSeries(id)).versions[0].apply.base).not.toBe(oldCommit);
  expect((await server.tryCommand("correct", "base", id, 1, "no-such-tag")).stderr).toContain("no-such-tag");
  await applyCorrection("base", id, 1, oldCommit.slice(0, 10));
  expect((await server.waitForSeries(id)).versions[0]).toMatchObject({
    apply: { base: oldCommit },
    tests: { state: "passed" },
  });
});

test("two series are merged under the older ID, and undoing the merge restores them with their concerns", async () => {
  const olderSeries = await importSeries(createPlaceholderVersionMails("older", 1));
  const newerSeries = await importSeries([
    createMail({ id: "newer", subject: "Renamed", minute: 9, files: [createPatchAttachment("v2", 1, "feature")] }),
  ]);
  await server.runCommand("concern", "add", newerSeries.id, "--title", "Why?");
  const mergedSeries = await applyCorrection("merge", newerSeries.id, olderSeries.id);
  expect([mergedSeries.id, getVersionMailNames(mergedSeries), mergedSeries.concerns.length]).toEqual([
    olderSeries.id,
    ["older-1", "newer"],
    1,
  ]);
  expect((await server.runCommand("show", newerSeries.id)).id).toBe(olderSeries.id);
  const headers = { authorization: `Bearer ${server.token}` };
  const redirectedResponse = await fetch(`${server.url}/series/${newerSeries.id}/thread?order=replies`, { headers });
  expect(redirectedResponse.url).toBe(`${server.url}/series/${olderSeries.id}/thread?order=replies`);

  await applyCorrection("undo", olderSeries.id, (await server.runCommand("correct", "list", olderSeries.id))[0].id);
  expect(await server.fetchSeries("newer")).toMatchObject({ id: newerSeries.id, concerns: [{ title: "Why?" }] });
  expect(await server.fetchSeries("older-1")).toMatchObject({ id: olderSeries.id, concerns: [] });
});

test("a series is split at a mail, and later replies follow their parent", async () => {
  const mails = createPlaceholderVersionMails("split", 4);
  const { id } = await importSeries(mails.slice(0, 3));
  expect((await server.tryCommand("correct", "split", id, "split-1@example.org")).stderr).toMatch(
    /Nothing would be split/,
  );
  expect(getVersionMailNames(await applyCorrection("split", id, "split-3@example.org"))).toEqual(["split-3"]);
  expect(getVersionMailNames(await importSeries([mails[3]]))).toEqual(["split-3", "split-4"]);
  expect(getVersionMailNames(await server.runCommand("show", id))).toEqual(["split-1", "split-2"]);
});

test("removing a mail deletes its text and commit, keeps the thread connected, and survives a reimport", async () => {
  const repo = await createTestProject(server, "removal");
  const mails = createVersionMails(
    "gone",
    ["1\n", "hunter2\n", "3\n"].map((cost) => repo.createDiff({ cost })),
  );
  mails[1] = mails[1].replace("Re: About gone", "Re: hunter2");
  const { id } = await importSeries(mails, "removal", "--watch");
  const { commit } = (await server.waitForSeries(id)).versions[1].apply;
  const mailId = (await server.callApi("GET", `/series/${id}/mails`)).body.items[1].id;
  const isFetchable = async () => {
    const args = [
      "-c",
      `http.extraHeader=Authorization: Bearer ${server.token}`,
      "fetch",
      `${server.url}/api/v1/projects/removal/git`,
      commit,
    ];
    const cwd = join(server.directory, `clone-${Math.random()}`);
    await execa("git", ["init", cwd]);
    return !(await execa("git", args, { cwd, reject: false })).failed;
  };
  expect(await isFetchable()).toBe(true);

  await server.runCommand("remove", "removal", "<gone-2@example.org>");
  expect((await server.runCommand("import", "removal", server.writeFile(createMbox(mails)))).added).toBe(0);
  await server.runCommand("derive", "removal");
  const derivedSeries = await server.waitForSeries(id);
  expect(derivedSeries.versions.map((version) => [version.messageId, version.tests.state])).toEqual([
    ["gone-1@example.org", "passed"],
    ["gone-3@example.org", "passed"],
  ]);
  expect(await server.runCommand("list", "removal", "--search", "hunter2")).toEqual([]);
  expect((await server.callApi("GET", `/series/${id}/mails/${mailId}/raw`)).status).toBe(404);
  expect(await isFetchable()).toBe(false);
});

test("a series is not split when the cover letter that joined its threads is removed", async () => {
  const mails = [1, 2].flatMap((versionNumber) => [
    createMail({
      id: `cover${versionNumber}`,
      subject: `[PATCH v${versionNumber} 0/2] Joined`,
      minute: versionNumber * 60,
    }),
    ...[1, 2].map((part) =>
      createMail({
        id: `part${versionNumber}${part}`,
        replyTo: `cover${versionNumber}`,
        subject: `[PATCH v${versionNumber} ${part}/2] Step ${part}`,
        minute: versionNumber * 60,
        body: createTopicDiff(`step${part}`, versionNumber),
      }),
    ),
  ]);
  const { id } = await importSeries(mails);
  await server.runCommand("remove", "p", "cover2@example.org");
  await server.runCommand("derive", "p");
  expect(getVersionMailNames(await server.runCommand("show", id))).toEqual(["cover1", "part21"]);
});
