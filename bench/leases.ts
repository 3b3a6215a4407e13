import { setTimeout as sleep } from "node:timers/promises";
import type { RunnersView } from "../lib/api/schemas/runs.ts";
import type { SeriesView } from "../lib/api/schemas/series.ts";
import { createFakeRunner, type FakeRunner } from "./support/fake-runner.ts";
import { createPatchMail } from "./support/mbox.ts";
import { type BenchServer, createNotesRepository, importMbox, startServer } from "./support/server.ts";
import { measureDurationMs } from "./support/timing.ts";

const RUNNER_COUNT = 50;
const SUITE_COUNT = 20;

/** Queues one job per suite for the base and for each series, `jobCount` in total. Returns the series IDs. */
async function fillQueue(server: BenchServer, jobCount: number): Promise<number[]> {
  const suites = Array.from({ length: SUITE_COUNT }, (_, suite) => `[test.s${suite}]\nrun = "true"`);
  const recipe = server.writeFile("recipe.toml", ['[build.default]\nrun = "true"', ...suites].join("\n"));
  await server.runCliJson("project", "add", "p", "--repo", createNotesRepository(server, "repo"), "--recipe", recipe);
  const mails = Array.from({ length: jobCount / SUITE_COUNT - 1 }, (_, index) =>
    createPatchMail(`s${index}`, "notes", "first", String(index)),
  );
  const seriesIds = await importMbox(server, "p", mails.join(""), "--watch");

  const waitForQueueLength = async (length: number): Promise<void> => {
    while ((await server.callApi<RunnersView>("/runners")).queueLength < length) await sleep(250);
  };
  const builder = await createFakeRunner(server, "builder");
  await builder.reportResult(await builder.acquireLease(30));
  await waitForQueueLength(seriesIds.length);
  for (const _ of seriesIds) await builder.reportResult(await builder.acquireLease(30));
  await waitForQueueLength(jobCount);
  return seriesIds;
}

async function measureLeaseThroughput(jobCount: number): Promise<{ rate: number }> {
  const server = await startServer();
  try {
    const seriesIds = await fillQueue(server, jobCount);
    const runners = await Promise.all(
      Array.from({ length: RUNNER_COUNT }, (_, index) => createFakeRunner(server, `r${index}`)),
    );
    const leasedRunIds: number[] = [];
    const drainQueue = async ({ acquireLease, reportResult }: FakeRunner): Promise<void> => {
      for (let lease = await acquireLease(0); lease; lease = await acquireLease(0)) {
        leasedRunIds.push(lease.runId);
        await reportResult(lease);
      }
    };
    const durationMs = await measureDurationMs(() => Promise.all(runners.map(drainQueue)));
    let passedCount = 0;
    for (const id of seriesIds)
      passedCount += (await server.callApi<SeriesView>(`/series/${id}`)).versions[0]?.tests.passed ?? 0;
    if (
      leasedRunIds.length !== jobCount ||
      new Set(leasedRunIds).size !== jobCount ||
      passedCount !== jobCount - SUITE_COUNT
    ) {
      throw new Error(
        `Expected ${jobCount} jobs, but got ${leasedRunIds.length} leases of ${new Set(leasedRunIds).size} runs, and ${passedCount + SUITE_COUNT} stored results.`,
      );
    }
    return { rate: (jobCount / durationMs) * 1000 };
  } finally {
    await server.stop();
  }
}

export async function main(sizes: string[]): Promise<void> {
  let firstRate: number | undefined;
  for (const jobCount of sizes.map((size) => Math.ceil(Number(size) / SUITE_COUNT) * SUITE_COUNT)) {
    const { rate } = await measureLeaseThroughput(jobCount);
    firstRate ??= rate;
    console.log(
      `${jobCount} jobs, each done once: ${rate.toFixed(1)} a second, ${Math.round((100 * rate) / firstRate)}% of the first rate`,
    );
  }
}
