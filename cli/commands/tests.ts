import type { Command } from "commander";
import type { VersionView } from "@/lib/api/schemas/series";
import { formatDuration } from "@/lib/presentation/benchmarks";
import { describeSkippedTests, summarizeCheckResults, summarizeSuite } from "@/lib/presentation/checks";
import { formatStatusSummary, formatVersionName } from "@/lib/presentation/summaries";
import { createSeriesCommandFactory } from "../arguments";
import { requestApi } from "../connection";
import { formatTable, printResult } from "../output/terminal";
import { resolveVersionArgument, VERSION_ARGUMENT_HELP } from "../version-argument";

function formatSuiteTable(version: VersionView): string {
  const { suites, newlyFailing, alreadyFailing, flaky } = version.tests;
  const rows = suites.map((suite) => [
    suite.name,
    formatStatusSummary(summarizeSuite(suite)),
    ...[suite.passed, suite.failed, suite.skipped].map((count) => (suite.state === "pending" ? "" : String(count))),
    suite.seconds === null ? "" : formatDuration(suite.seconds),
  ]);
  const notes = suites.flatMap((suite) => [
    ...describeSkippedTests(suite).map((text) => `Skipped in ${suite.name}: ${text}`),
    ...(suite.state === "error" ? [`Error in ${suite.name}: ${suite.message}`] : []),
  ]);
  return [
    `${formatVersionName(version)}: ${formatStatusSummary(summarizeCheckResults(version))}`,
    rows.length > 0 && formatTable([["Suite", "Result", "Passed", "Failed", "Skipped", "Time"], ...rows]),
    [
      ...newlyFailing.map((name) => `Newly failing: ${name}`),
      ...alreadyFailing.map((name) => `Already failing on the base: ${name}`),
      ...flaky.map((name) => `Flaky: ${name}`),
      ...notes,
    ].join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n");
}

export function addTestCommands(program: Command): void {
  createSeriesCommandFactory(program)("tests", "show how many tests passed, failed and were skipped in each suite")
    .option("--version <version>", `${VERSION_ARGUMENT_HELP} (default: the newest)`)
    .action(async (series, options) => {
      const version = resolveVersionArgument(await requestApi("GET /series/{series}", { series }), options.version);
      printResult(version.tests, () => formatSuiteTable(version));
    });
}
