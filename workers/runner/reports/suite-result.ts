import { LIMITS } from "@/lib/config/limits";
import type { TestSuite } from "@/lib/definitions/recipe";
import type { TestCase, TestResult } from "@/lib/runner-protocol/reports";
import { getErrorMessage } from "@/lib/util/app-error";
import { getLastLines, truncateText } from "@/lib/util/sanitize";
import type { CommandResult } from "../sandbox/supervise";
import { type Crash, findTestsAbortedByCrash } from "./crash";
import { parseJunit } from "./junit";
import { parseMeson } from "./meson";
import { parseTap } from "./tap";
import type { TestReport } from "./test-report";

interface SuiteOutput {
  name: string;
  format: TestSuite["format"];
  commandResult: CommandResult;
  /** Null if the suite wrote no report. */
  report: string | null;
  diffs: string | null;
  /** The requested tests. Null or undefined means all tests. */
  selectedTests?: readonly string[] | null;
}

// As in Automake and Meson.
const SKIP_EXIT_CODE = 77;
const PARSER_VERSION = 2;
const MAX_SKIP_REASON_CHARS = 300;
const PARSERS = { tap: parseTap, junit: parseJunit, meson: parseMeson };

function parseReport({ name, format, report }: SuiteOutput): TestReport {
  if (report === null) return { tests: [], unfinished: "The suite wrote no report." };
  try {
    return PARSERS[format](report, name);
  } catch (error) {
    return {
      tests: [],
      unfinished: `The report is not valid ${format} output: ${truncateText(getErrorMessage(error), 200)}`,
    };
  }
}

/** Splits a file such as regression.diffs by test: the diff against results/NAME.out is test NAME's. */
function splitDiffsByTest(diffs: string): Map<string, string> {
  const diffsByTest = new Map<string, string>();
  for (const diff of diffs.split(/^(?=(?<!^diff .*\n)--- .*\n\+\+\+ .*\n@@ |diff )/m)) {
    const file = /^\+\+\+ ([^\t\n]+)/m.exec(diff)?.[1]?.split("/").at(-1);
    if (file)
      diffsByTest.set(
        file.replace(/\.\w+$/, ""),
        diff.replace(/^diff .*\n/, "").replace(/^((?:---|\+\+\+) [^\t\n]+)\t\d{4}-.*/gm, "$1"),
      );
  }
  return diffsByTest;
}

/** If a test stops early, its diff deletes all remaining expected lines, and the cause comes only after them. */
function truncateDeletedLines(diff: string): string {
  return diff.replace(/^((?:-.*\n){40})((?:-.*\n){20,})/gm, (_, keptLines: string, omittedLines: string) => {
    return `${keptLines}[and ${omittedLines.split("\n").length - 1} more expected lines]\n`;
  });
}

function normalizeTestCases(tests: readonly TestCase[], diffs: ReadonlyMap<string, string>): TestCase[] {
  const countsByName = new Map<string, number>();
  let remainingDetailChars: number = LIMITS.suiteDetailChars;
  return tests.map((test) => {
    const occurrence = (countsByName.get(test.name) ?? 0) + 1;
    countsByName.set(test.name, occurrence);
    const name = `${test.name.slice(0, 500)}${occurrence > 1 ? ` (${occurrence})` : ""}`;
    if (test.status === "skipped" && test.detail)
      return { name, status: test.status, detail: truncateText(test.detail.trim(), MAX_SKIP_REASON_CHARS) };
    if (test.status !== "failed") return { name, status: test.status };
    const fullDetail = diffs.get(test.name.split("/").at(-1) ?? "") ?? test.detail ?? "";
    const detail = truncateText(
      truncateDeletedLines(fullDetail),
      Math.max(0, Math.min(LIMITS.testDetailChars, remainingDetailChars)),
    );
    remainingDetailChars -= detail.length;
    return { name, status: test.status, detail };
  });
}

const EMPTY_RESULT: TestResult = {
  kind: "test",
  tests: [],
  unfinished: null,
  crash: null,
  parserVersion: PARSER_VERSION,
};

function formatUnfinishedReason(causes: readonly string[], { output }: CommandResult): string {
  return truncateText(`${causes.join(" ")}\n${getLastLines(output, 20)}`.trimEnd(), LIMITS.testDetailChars);
}

export function createSetupFailureResult(commandResult: CommandResult): TestResult {
  return {
    ...EMPTY_RESULT,
    unfinished: formatUnfinishedReason([`The suite's setup ${commandResult.failure}.`], commandResult),
  };
}

function getSkipReason(commandResult: CommandResult, report: TestReport): string | undefined {
  if (report.tests.length > 0) return undefined;
  if (commandResult.exitCode !== SKIP_EXIT_CODE) return commandResult.failure ? undefined : report.skipReason;
  return report.skipReason ?? (getLastLines(commandResult.output, 1).trim() || `The suite ${commandResult.failure}.`);
}

/**
 * A suite that fails without naming a failing test must not look as if it passed. Throws if it succeeds without a test
 * or a reason, since the recipe or the machine is then at fault.
 */
export function buildSuiteResult(output: SuiteOutput): TestResult {
  const { commandResult, selectedTests } = output;
  const report = parseReport(output);
  const skipReason = getSkipReason(commandResult, report);
  if (skipReason) return { ...EMPTY_RESULT, skipReason: truncateText(skipReason, MAX_SKIP_REASON_CHARS) };
  const hasFailedTest = !commandResult.exceededLimit && report.tests.some((test) => test.status === "failed");
  const causes = [
    commandResult.failure && !hasFailedTest ? `The suite ${commandResult.failure}.` : null,
    report.unfinished ??
      (report.tests.length === 0 ? `The suite reported no tests in the ${output.format} format.` : null),
  ].filter((cause) => cause !== null);
  if (!commandResult.failure && report.tests.length === 0)
    throw new Error(formatUnfinishedReason([`The suite ${output.name} ran no test.`, ...causes], commandResult));
  return {
    ...EMPTY_RESULT,
    tests: normalizeTestCases(report.tests, splitDiffsByTest(output.diffs ?? "")).filter(
      ({ name }) => selectedTests?.includes(name) ?? true,
    ),
    unfinished: causes.length > 0 ? formatUnfinishedReason(causes, commandResult) : null,
  };
}

/** Adds `crash` to `result`, and marks the tests that it aborted as "died". */
export function attachCrash(result: TestResult, crash: Crash | null): TestResult {
  // Passing tests may cause a PANIC deliberately, but never an assertion failure or a memory error.
  if (crash === null || (!hasSuiteFailed(result) && crash.report.startsWith("PANIC"))) return result;
  const abortedTests = new Set(findTestsAbortedByCrash(result.tests, crash.queries));
  const tests = result.tests.map((test): TestCase => (abortedTests.has(test) ? { ...test, status: "died" } : test));
  return { ...result, tests, crash: crash.report };
}

export function hasSuiteFailed({ tests, unfinished }: TestResult): boolean {
  return unfinished !== null || tests.some(({ status }) => status === "failed");
}
