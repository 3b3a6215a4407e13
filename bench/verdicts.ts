// usage: npm run bench -- verdicts REPORTS COMMAND
// Counts false positives on two equivalent builds, and the rounds needed to detect an injected 5% slowdown.
// COMMAND is a shell command whose duration is proportional to $WORK, which is 100 or 105.
import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { stringify } from "smol-toml";
import type { DetailedBenchmarkResult } from "../lib/api/schemas/performance.ts";
import { computeMedian } from "../lib/statistics/signed-rank.ts";
import { runGit } from "./support/git.ts";
import { type BenchServer, startServer } from "./support/server.ts";
import {
  computeLogStandardDeviation,
  isSimulatedSlowdownDetected,
  MAX_DETECTION_ROUNDS,
} from "./support/simulated-slowdown.ts";

const SLOWDOWN_REPORT_FRACTION = 0.25;

function createWorkloadRepository(directory: string): void {
  runGit(directory, "init", "--quiet", "--initial-branch=main");
  for (const [branch, work] of Object.entries({ base: "100", same: "100\n", slower: "105" })) {
    writeFileSync(join(directory, "work"), work);
    runGit(directory, "add", "work");
    runGit(directory, "commit", "--quiet", "--message", branch);
    runGit(directory, "branch", branch);
  }
}

/** Each report comes from a separate job, executed by a real server and runner. */
async function collectReports(
  server: BenchServer,
  ref: string,
  command: string,
  reportCount: number,
): Promise<DetailedBenchmarkResult[]> {
  const { id } = await server.runCliJson<{ id: number }>("compare", "verdicts", "base", ref);
  const reports: DetailedBenchmarkResult[] = [];
  while (reports.length < reportCount) {
    const source = stringify({ name: `${reports.length + 1}`, kind: "command", run: `read WORK <work; ${command}` });
    await server.callApi(`/series/${id}/benchmarks`, { source, replaces: `${reports.length}` });
    await server.runCli("wait", String(id));
    const [report] = await server.callApi<DetailedBenchmarkResult[]>(`/series/${id}/results`);
    if (!report || report.message) throw new Error(report?.message ?? `Series ${id} has no benchmark result.`);
    reports.push(report);
  }
  return reports;
}

const getSamples = ({ evidence }: DetailedBenchmarkResult): { value: number; against: number }[] =>
  evidence?.samples ?? [];

function computeMedianOfThreeGain(report: DetailedBenchmarkResult): number {
  const firstSamples = getSamples(report).slice(0, 3);
  return (
    computeMedian(firstSamples.map(({ against }) => against)) / computeMedian(firstSamples.map(({ value }) => value))
  );
}

const computeBaseNoise = (report: DetailedBenchmarkResult): number =>
  computeLogStandardDeviation(getSamples(report).map(({ against }) => against));

function summarizeReports(reports: readonly DetailedBenchmarkResult[]): Record<string, number | string> {
  const countReports = (predicate: (report: DetailedBenchmarkResult) => boolean): number =>
    reports.filter(predicate).length;
  const getMedian = (getValue: (report: DetailedBenchmarkResult) => number): number =>
    Number(computeMedian(reports.map(getValue)).toFixed(1));
  return {
    reports: reports.length,
    "sample, ms": getMedian(({ base }) => base ?? 0),
    "noise, %": getMedian((report) => 100 * computeBaseNoise(report)),
    "slower by, %": getMedian(({ gain }) => 100 / (gain ?? 1) - 100),
    rounds: getMedian(({ rounds }) => rounds),
    better: countReports(({ verdict }) => verdict === "better"),
    worse: countReports(({ verdict }) => verdict === "worse"),
    [`worse by round ${MAX_DETECTION_ROUNDS}`]: countReports(
      ({ verdict, rounds }) => verdict === "worse" && rounds <= MAX_DETECTION_ROUNDS,
    ),
    "median of 3 past 5%": countReports((report) => Math.abs(computeMedianOfThreeGain(report) - 1) > 0.05),
  };
}

export async function main([reportCount = "", command = ""]: string[]): Promise<void> {
  const server = await startServer({ hasRunner: true });
  try {
    const repo = dirname(server.writeFile("repo/work", ""));
    createWorkloadRepository(repo);
    const recipe = server.writeFile("recipe", '[build.default]\nrun = "true"');
    await server.runCliJson("project", "add", "verdicts", "--repo", repo, "--recipe", recipe);
    const slowdownReports = await collectReports(
      server,
      "slower",
      command,
      Math.ceil(Number(reportCount) * SLOWDOWN_REPORT_FRACTION),
    );
    console.table({ "5% slower": summarizeReports(slowdownReports) });
    const reportsByNoise = Map.groupBy(
      slowdownReports,
      (report) => `noise up to ${[2, 4, 8, 100].find((maxPercent) => 100 * computeBaseNoise(report) <= maxPercent)}%`,
    );
    console.table(Object.fromEntries(Array.from(reportsByNoise, ([name, group]) => [name, summarizeReports(group)])));
    const noDifferenceReports = await collectReports(server, "same", command, Number(reportCount));
    console.table({ "no difference": summarizeReports(noDifferenceReports) });
    const longSampleLists = noDifferenceReports.map(getSamples).filter(({ length }) => length >= MAX_DETECTION_ROUNDS);
    console.log(
      `With noise scaled to 3%, a 5% slowdown is detected by round ${MAX_DETECTION_ROUNDS} in ${longSampleLists.filter(isSimulatedSlowdownDetected).length} of ${longSampleLists.length} reports.`,
    );
  } finally {
    await server.stop();
  }
}
