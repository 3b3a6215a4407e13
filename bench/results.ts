// usage: npm run bench -- results COMBINATIONSxVERSIONS...
// Times the pages, the API and the CLI on a series with that many results, using random samples from a fake runner.

import type { SeriesView } from "../lib/api/schemas/series.ts";
import { listScenarios } from "../lib/definitions/scenarios.ts";
import type { BenchmarkJob } from "../lib/runner-protocol/jobs.ts";
import { computeAnalysisSchedule } from "../lib/statistics/schedule.ts";
import { createFakeRunner } from "./support/fake-runner.ts";
import { createPatchMail } from "./support/mbox.ts";
import { type BenchServer, createNotesRepository, importMbox, startServer } from "./support/server.ts";
import { COMMAND_SAMPLE_COUNT, measureMedianMs, REQUEST_SAMPLE_COUNT } from "./support/timing.ts";

const FAKE_MACHINE = {
  host: "box",
  cpu: "none",
  cores: 1,
  memoryBytes: 1,
  kernel: "6",
  fileSystem: "ext4",
  compiler: "cc",
};

function generateBenchmarkResult({ benchmark, pairs }: BenchmarkJob): object {
  const schedule = computeAnalysisSchedule(listScenarios(benchmark).length * pairs.length);
  const cells = listScenarios(benchmark).flatMap(({ params, variant }) =>
    pairs.map(({ head, against, isMinor }) => ({
      ...{ arm: { tree: head.tree, variant }, against: { tree: against.tree, variant }, isMinor, params },
      ...{ metric: "time", done: true, error: null },
      samples: Array.from({ length: schedule.looks[1] ?? 0 }, () => ({
        value: 90 + 20 * Math.random(),
        against: 95 + 20 * Math.random(),
      })),
    })),
  );
  const spent = { samples: 1, seconds: 1, usefulSeconds: 1 };
  return { kind: "benchmark", machine: FAKE_MACHINE, relinked: false, schedule, cells, observations: [], spent };
}

async function createSeriesWithResults(
  server: BenchServer,
  project: string,
  combinationCount: number,
  versionCount: number,
): Promise<SeriesView> {
  await server.runCliJson(
    "project",
    "add",
    project,
    "--repo",
    createNotesRepository(server, project),
    "--recipe",
    server.writeFile("recipe", '[build.default]\nrun = "true"'),
  );
  const mails = Array.from({ length: versionCount }, (_, index) =>
    createPatchMail(project, "notes", "first", `version ${index}`)
      .replace("[PATCH]", `[PATCH v${index + 1}]`)
      .replace("Message-ID: <", `Message-ID: <${index}.`),
  );
  const id = String((await importMbox(server, project, mails.join("")))[0]);
  const values = Array.from({ length: combinationCount }, (_, index) => index + 1);
  await server.runCliJson(
    "bench",
    "add",
    id,
    server.writeFile("benchmark", `name = "Sweep"\nkind = "command"\nrun = "true {{size}}"\nparams.size = [${values}]`),
  );
  const runner = await createFakeRunner(server, project);
  for (let lease = await runner.acquireLease(30); lease; lease = await runner.acquireLease(5))
    await runner.reportResult(lease, lease.job.kind === "benchmark" ? generateBenchmarkResult(lease.job) : undefined);
  return server.runCliJson<SeriesView>("wait", id);
}

export async function main(sizes: string[]): Promise<void> {
  const server = await startServer();
  try {
    const rows: Record<string, Record<string, number>> = {};
    for (const size of sizes) {
      const [combinationCount = 1, versionCount = 1] = size.split("x").map(Number);
      const { id, versions } = await createSeriesWithResults(server, `size-${size}`, combinationCount, versionCount);
      const measurePageMs = (path: string): Promise<number> =>
        measureMedianMs(REQUEST_SAMPLE_COUNT, () => server.fetchText(path));
      const lastResult = versions.at(-1)?.benchmarks.at(-1);
      rows[size] = {
        results: versions.flatMap(({ benchmarks }) => benchmarks).length,
        "layout only": await measurePageMs("/sign-in"),
        "series page": await measurePageMs(`/series/${id}`),
        performance: await measurePageMs(`/series/${id}/performance`),
        "one result": await measurePageMs(`/series/${id}/performance/${lastResult?.run}/${lastResult?.cell}`),
        claims: await measurePageMs(`/series/${id}/claims`),
        API: await measurePageMs(`/api/v1/series/${id}`),
        CSV: await measurePageMs(`/api/v1/series/${id}/results?format=csv`),
        "CLI show": await measureMedianMs(COMMAND_SAMPLE_COUNT, () => server.runCli("show", String(id))),
      };
    }
    console.table(rows);
  } finally {
    await server.stop();
  }
}
