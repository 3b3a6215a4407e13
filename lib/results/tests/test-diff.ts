import type { TestChanges } from "../../api/schemas/series";
import type { TestCase, TestResult } from "../../runner-protocol/reports";
import { compareFailureRates } from "./failure-rates";

/** A synthetic test that fails if the suite is unfinished, because tests that never ran cannot fail. */
const WHOLE_SUITE_TEST_NAME = "(whole suite)";
/** A synthetic test that fails on a crash, which may affect a different test in each run, or none. */
const CRASH_TEST_NAME = "(crash)";

export type TestCasesByName = ReadonlyMap<string, TestCase>;

/** Indexes a suite's tests, including the synthetic ones, by "suite/test". */
export function indexTestCases(suiteName: string, { tests, unfinished, crash }: TestResult): TestCasesByName {
  const createSyntheticTest = (name: string, detail: string | null): TestCase[] =>
    detail ? [{ name, status: "failed", detail }] : [];
  const testCases = [
    ...createSyntheticTest(WHOLE_SUITE_TEST_NAME, unfinished),
    ...createSyntheticTest(CRASH_TEST_NAME, crash),
    ...tests,
  ];
  return new Map(testCases.map((test) => [`${suiteName}/${test.name}`, test]));
}

export const isWholeSuiteTest = (name: string): boolean => name.endsWith(`/${WHOLE_SUITE_TEST_NAME}`);
export const isCrashTest = (name: string): boolean => name.endsWith(`/${CRASH_TEST_NAME}`);
export const isSyntheticTest = (name: string): boolean => isWholeSuiteTest(name) || isCrashTest(name);

const hasTestFailed = (tests: TestCasesByName | undefined, name: string): boolean =>
  tests?.get(name)?.status === "failed";
const isTestAbortedByCrash = (tests: TestCasesByName | undefined, name: string): boolean =>
  tests?.get(name)?.status === "died";
const hasTestPassed = (tests: TestCasesByName | undefined, name: string): boolean =>
  tests?.get(name)?.status === "passed";
const getTestNames = (tests: TestCasesByName | undefined): string[] => [...(tests?.keys() ?? [])];

export const hasFailedTest = (tests: TestCasesByName): boolean =>
  getTestNames(tests).some((name) => hasTestFailed(tests, name));
export const isSuiteUnfinished = (tests: TestCasesByName | undefined): boolean =>
  getTestNames(tests).some(isWholeSuiteTest);

/** If the suite is unfinished on both sides, it has regressed if the version misses a test that passes on the base. */
function isTestRegression(base: TestCasesByName, version: TestCasesByName, name: string): boolean {
  if (!hasTestFailed(version, name)) return false;
  if (!hasTestFailed(base, name)) return true;
  return isWholeSuiteTest(name) && getTestNames(base).some((test) => hasTestPassed(base, test) && !version.has(test));
}

/** Returns the failures that the patch appears to cause. Each must be confirmed by a second run. */
export function findUnconfirmedFailures(base: TestCasesByName, version: TestCasesByName): string[] {
  return getTestNames(version).filter((name) => isTestRegression(base, version, name));
}

/** The synthetic crash test is listed only if no other test is. */
function dropRedundantCrashTest(names: string[]): string[] {
  return names.length > 1 ? names.filter((name) => !isCrashTest(name)) : names;
}

export interface SuiteAttempts {
  base: TestCasesByName;
  version: TestCasesByName;
  baseRecheck?: TestCasesByName | undefined;
  versionRecheck?: TestCasesByName | undefined;
  /** The third and later runs. */
  laterAttempts?: { base: TestCasesByName; version: TestCasesByName }[];
}

/** Groups the tests that failed twice on the version and once on the base by whether the version fails more often. */
export function classifyIntermittentFailures(attempts: SuiteAttempts): { higher?: string[]; undecided?: string[] } {
  const { base, version, baseRecheck, versionRecheck, laterAttempts = [] } = attempts;
  if (!baseRecheck || !versionRecheck) return {};
  const names = getTestNames(version).filter(
    (name) =>
      hasTestFailed(version, name) &&
      hasTestFailed(versionRecheck, name) &&
      hasTestFailed(base, name) !== hasTestFailed(baseRecheck, name),
  );
  return Object.groupBy(names, (name) => {
    let [baseFailures, versionFailures] = [1, 2];
    let verdict = compareFailureRates(baseFailures, versionFailures, 2);
    for (const [index, pair] of laterAttempts.entries()) {
      if (verdict !== "undecided") break;
      baseFailures += Number(hasTestFailed(pair.base, name));
      versionFailures += Number(hasTestFailed(pair.version, name));
      verdict = compareFailureRates(baseFailures, versionFailures, index + 3);
    }
    return verdict;
  });
}

/**
 * If only the first run crashed or was unfinished, the recheck supplies the results of the tests that it did not
 * complete.
 */
export function mergeVersionAttempts({ version, versionRecheck }: SuiteAttempts): TestCasesByName {
  if (!versionRecheck || getTestNames(versionRecheck).some((name) => isTestAbortedByCrash(versionRecheck, name)))
    return version;
  const unreachedTests = isSuiteUnfinished(version) ? [...versionRecheck].filter(([name]) => !version.has(name)) : [];
  return new Map([
    ...Array.from(
      version,
      ([name, test]) => [name, (isTestAbortedByCrash(version, name) && versionRecheck.get(name)) || test] as const,
    ),
    ...unreachedTests.filter(([name]) => !isSyntheticTest(name)),
  ]);
}

export function diffTests(attempts: SuiteAttempts): TestChanges {
  const { base, baseRecheck, versionRecheck } = attempts;
  const version = mergeVersionAttempts(attempts);
  // A failure is flaky only if the recheck passes the test. A test that the recheck never reached stays failed.
  const isFlaky = (name: string): boolean =>
    (isSyntheticTest(name)
      ? versionRecheck && !isTestRegression(base, versionRecheck, name)
      : hasTestPassed(versionRecheck, name)) ||
    (baseRecheck !== undefined && !isTestRegression(baseRecheck, version, name));
  const unconfirmedFailures = findUnconfirmedFailures(base, version);
  const { true: flakyOnBase = [], false: failingOnBase = [] } = Object.groupBy(
    getTestNames(base).filter(
      (name) => hasTestFailed(base, name) && version.has(name) && !unconfirmedFailures.includes(name),
    ),
    (name) => String(hasTestPassed(baseRecheck, name)),
  );
  const failingOnRecheck = getTestNames(version).filter(
    (name) => hasTestPassed(version, name) && hasTestFailed(versionRecheck, name),
  );
  const isRemoved = (name: string): boolean =>
    version.has(name)
      ? hasTestPassed(base, name) && version.get(name)?.status === "skipped"
      : !isSuiteUnfinished(version);
  const { higher = [] } = classifyIntermittentFailures(attempts);
  const intermittent = new Set([...unconfirmedFailures.filter(isFlaky), ...flakyOnBase, ...failingOnRecheck]);
  return {
    newlyFailing: dropRedundantCrashTest([
      ...new Set([...unconfirmedFailures.filter((name) => !isFlaky(name)), ...higher]),
    ]),
    alreadyFailing: failingOnBase.filter(
      (name) => hasTestFailed(version, name) && !isCrashTest(name) && !higher.includes(name),
    ),
    fixed: failingOnBase.filter((name) => hasTestPassed(version, name) && !failingOnRecheck.includes(name)),
    added: isSuiteUnfinished(base)
      ? []
      : getTestNames(version).filter((name) => !base.has(name) && !isSyntheticTest(name)),
    removed: getTestNames(base).filter((name) => isRemoved(name) && !isSyntheticTest(name)),
    flaky: dropRedundantCrashTest([...intermittent].filter((name) => !higher.includes(name))),
  };
}

export interface SuiteComparison {
  tests: TestCasesByName;
  changes: TestChanges;
}

const PATCH_CAUSED_CHANGE_KINDS = ["newlyFailing", "fixed", "added", "removed"] as const;

/** Compares one suite between two versions. A flaky test counts as neither passing nor failing. */
export function diffTestsBetweenVersions(previous: SuiteComparison, current: SuiteComparison): TestChanges {
  const skipFlakyTests = (tests: TestCasesByName, flaky: readonly string[]): TestCasesByName =>
    new Map(Array.from(tests, ([name, test]) => [name, flaky.includes(name) ? { ...test, status: "skipped" } : test]));
  const { flaky } = current.changes;
  const [base, version] = [
    skipFlakyTests(previous.tests, [...previous.changes.flaky, ...flaky]),
    skipFlakyTests(current.tests, flaky),
  ];
  const { newlyFailing, alreadyFailing, fixed, added, removed } = diffTests({ base, version });
  const resolvedSyntheticTests = getTestNames(base).filter(
    (name) => isSyntheticTest(name) && hasTestFailed(base, name) && !version.has(name),
  );
  // A difference that neither version causes relative to its own base comes from upstream.
  const changedByPatches = new Set(
    [previous, current].flatMap(({ changes }) => PATCH_CAUSED_CHANGE_KINDS.flatMap((kind) => changes[kind])),
  );
  const filterPatchCaused = (names: string[]): string[] =>
    names.filter((name) => changedByPatches.has(name) || isSyntheticTest(name));
  return {
    ...{
      newlyFailing: filterPatchCaused(newlyFailing),
      alreadyFailing,
      fixed: dropRedundantCrashTest([...resolvedSyntheticTests, ...filterPatchCaused(fixed)]),
    },
    ...{ added: filterPatchCaused(added), removed: filterPatchCaused(removed), flaky },
  };
}

/** Some tests crash a server on purpose. A crash is expected if no test fails and the base crashes too. */
export function findUnexpectedCrashReport({ base, version }: SuiteAttempts): string | null {
  const crashTestName = getTestNames(version).find(isCrashTest);
  const isHarmless = (test: string): boolean =>
    test === crashTestName || !(hasTestFailed(version, test) || isTestAbortedByCrash(version, test));
  return !crashTestName || (base.has(crashTestName) && getTestNames(version).every(isHarmless))
    ? null
    : (version.get(crashTestName)?.detail ?? null);
}

export function mergeTestChanges(suiteChanges: readonly TestChanges[]): TestChanges {
  const concatKind = (kind: keyof TestChanges): string[] => suiteChanges.flatMap((changes) => changes[kind]);
  return {
    newlyFailing: concatKind("newlyFailing"),
    alreadyFailing: concatKind("alreadyFailing"),
    fixed: concatKind("fixed"),
    added: concatKind("added"),
    removed: concatKind("removed"),
    flaky: concatKind("flaky"),
  };
}
