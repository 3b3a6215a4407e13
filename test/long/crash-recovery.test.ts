import { setTimeout as sleep } from "node:timers/promises";
import * as fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { findFreePort } from "@/cli/serve/sockets";
import { ExternalDatabase, killProcessTree } from "../support/external-processes";
import { FakeRunner } from "../support/fake-runner";
import { createMail, createMbox } from "../support/mail-builders";
import { createPlaceholderVersionMails, createTestProject, createVersionMails } from "../support/project";
import { TestServer } from "../support/test-server";

const KILL_COUNT = 50;
const server = new TestServer();
let database;
afterAll(async () => {
  await server.stop();
  await database?.stop();
  await server.remove();
});

const isAcknowledged = (request) =>
  request.then(
    ({ status }) => status === 200,
    () => false,
  );

test(`every acknowledged write is stored exactly once, after ${KILL_COUNT} kills of the server and the database`, {
  timeout: 1_200_000,
}, async () => {
  const port = await findFreePort(0);
  const startServer = () => server.start("--no-worker", "--port", port);
  database = await ExternalDatabase.start(server);
  await startServer();
  const repo = await createTestProject(server, "p");
  const template = repo.createDiff({ cost: "COST\n" });
  await server.runCommand("import", "p", server.writeFile(createMbox(createPlaceholderVersionMails("first", 1))));
  const runner = await FakeRunner.register(server, "box");
  const uploadMails = (mails, watch) =>
    fetch(`${server.url}/api/v1/projects/p/mail?watch=${watch}`, {
      method: "POST",
      headers: { authorization: `Bearer ${server.token}` },
      body: createMbox(mails),
    });

  const acknowledged = { mails: [], watched: [], concerns: [], results: [] };
  let [isWriting, isFinished, failedRequestCount] = [true, false, 0];
  const repeatWhile = async (shouldContinue, pauseMs, sendRequest) => {
    for (let count = 0; shouldContinue(); count++) {
      const hasSucceeded = await sendRequest(count);
      if (!hasSucceeded) failedRequestCount++;
      await sleep(hasSucceeded ? pauseMs : 100);
    }
  };
  const writers = Promise.all([
    repeatWhile(
      () => isWriting,
      30,
      async (count) => {
        const ids = Array.from({ length: 20 }, (_, index) => `talk${count}-${index + 2}`);
        const mails = [
          ...createPlaceholderVersionMails(`talk${count}`, 1),
          ...ids.map((id) => createMail({ id, replyTo: `talk${count}-1` })),
        ];
        return (await isAcknowledged(uploadMails(mails, false))) && acknowledged.mails.push(...ids);
      },
    ),
    repeatWhile(
      () => isWriting,
      1500,
      async (count) => {
        const mails = createVersionMails(`built${count}`, [template.replace("COST", `cost ${count}`)]);
        return (await isAcknowledged(uploadMails(mails, true))) && acknowledged.watched.push(`built${count}-1`);
      },
    ),
    repeatWhile(
      () => isWriting,
      60,
      async (count) => {
        const title = `Concern ${count}`;
        return (
          (await isAcknowledged(server.callApi("POST", "/series/1/concerns", { body: { title } }))) &&
          acknowledged.concerns.push(title)
        );
      },
    ),
  ]);
  const runnerLoop = repeatWhile(
    () => !isFinished,
    0,
    async () => {
      const { status, body } = await runner.requestLease(0.2).catch(() => ({}));
      // Like a real runner, retry until the server accepts or rejects the outcome.
      for (let outcomeStatus; body?.lease && ![200, 409].includes(outcomeStatus); await sleep(50)) {
        outcomeStatus = (await runner.completeLease(body.lease).catch(() => ({}))).status;
        if (outcomeStatus === 200) acknowledged.results.push({ id: body.lease.runId, leaseId: body.lease.id });
      }
      return status === 200;
    },
  );

  const kills = await fc.sample(
    fc.tuple(
      fc.constantFrom("server", "database", "both"),
      fc.nat(9).map((tenths) => 150 * tenths),
    ),
    { numRuns: KILL_COUNT, unbiased: true },
  );
  for (const [victim, delayMs] of kills) {
    await sleep(delayMs);
    if (victim !== "database") killProcessTree(server.process.pid);
    if (victim !== "server")
      await database.kill().then(() => expect.poll(() => database.start().then(() => true)).toBe(true));
    if (victim !== "database") await server.process.then(startServer);
  }
  // On a slow machine, too few writes succeed between the kills.
  await expect.poll(() => acknowledged.mails.length).toBeGreaterThan(KILL_COUNT);
  await expect.poll(() => acknowledged.concerns.length).toBeGreaterThan(KILL_COUNT);
  await expect.poll(() => acknowledged.results.length).toBeGreaterThan(KILL_COUNT / 2);
  isWriting = false;
  await writers;
  for (const name of acknowledged.watched) await server.waitForSeries(`${name}@example.org`);
  isFinished = true;
  await runnerLoop;

  const queryColumn = async (query) => (await server.queryDatabase(query)).map((row) => Object.values(row)[0]);
  const [mails, concerns] = [
    await queryColumn(`select split_part("messageId", '@', 1) from "Mail"`),
    await queryColumn(`select title from "Concern"`),
  ];
  for (const [storedValues, expectedValues] of [
    [mails, acknowledged.mails],
    [concerns, acknowledged.concerns],
  ]) {
    expect(new Set(storedValues).size).toBe(storedValues.length);
    expect([...new Set(expectedValues).difference(new Set(storedValues))]).toEqual([]);
  }
  expect(new Set(acknowledged.results.map(({ id }) => id)).size).toBe(acknowledged.results.length);
  expect(await server.queryDatabase(`select id, "leaseId" from "Run" where state = 'done'`)).toEqual(
    expect.arrayContaining(acknowledged.results),
  );
  expect(failedRequestCount).toBeGreaterThan(KILL_COUNT);
  const states = await Promise.all(
    acknowledged.watched.map(async (name) => (await server.fetchSeries(name)).versions[0].tests.state),
  );
  expect(new Set(states)).toEqual(new Set(["passed"]));

  const countListedSeries = async () => (await server.runCommand("list", "p")).length;
  await expect
    .poll(countListedSeries, { interval: 2000 })
    .toBe((await queryColumn(`select count(distinct "seriesId")::int from "Version"`))[0]);
  expect((await server.runCommand("search", "first-1@example.org"))[0].openConcerns).toBe(concerns.length);
});
