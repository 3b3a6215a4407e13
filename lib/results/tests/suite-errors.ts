// Detects suite results that are unusable for evaluating a version. Pure.
import type { TestResult } from "../../runner-protocol/reports";
import type { PlannedSuite } from "../../runs/suite-plan";

export function hasExecutedTests({ tests }: TestResult): boolean {
  return tests.some(({ status }) => status !== "skipped");
}

export function hasSuiteFailedToStart({ tests, unfinished }: TestResult): boolean {
  return tests.length === 0 && unfinished !== null;
}

interface SuiteResults {
  version: TestResult | null | undefined;
  base: TestResult | null | undefined;
  /** Whether the version deletes a file in the suite's directory, and so may remove its tests on purpose. */
  deletesFiles: boolean;
}

/** A suite may execute no tests only if it reports a reason, and the version is not the cause. */
function findEmptySuiteError(
  { job, relation }: PlannedSuite,
  { version, base, deletesFiles }: SuiteResults,
): string | null {
  if (!version || version.unfinished !== null || hasExecutedTests(version)) return null;
  const reason = version.skipReason ?? version.tests.find(({ detail }) => detail)?.detail;
  const message = `The suite ${job.suiteName} ran no test`;
  const suffix = reason ? `: ${reason}` : ".";
  if (version.skipReason === undefined && (relation === "core" || version.tests.length === 0)) return message + suffix;
  return base && hasExecutedTests(base) && !deletesFiles ? `${message}, although it does on the base${suffix}` : null;
}

export function findSuiteError(suite: PlannedSuite, results: SuiteResults): string | null {
  const { suiteName, tests } = suite.job;
  const { version, base } = results;
  if (base && hasSuiteFailedToStart(base)) return `The suite ${suiteName} does not run on the base. ${base.unfinished}`;
  const missingTest =
    version?.unfinished === null && tests?.find((name) => !version.tests.some((test) => test.name === name));
  return missingTest ? `The suite ${suiteName} has no test ${missingTest}.` : findEmptySuiteError(suite, results);
}
