import type { TestsView } from "../../api/schemas/series";
import type { TestJob } from "../../runner-protocol/jobs";
import type { SeriesRunState, TargetRunState } from "../run-state";
import { findPreviousSuiteRunState, findTestCasesForJob, getSuiteRunStates } from "./suite-run-state";
import { isSyntheticTest } from "./test-diff";

/** Creates a job for only the tests that newly failed on the previous version, if the suite supports `picks_tests`. */
export function createEarlyRetestJob(
  runState: SeriesRunState,
  targetState: TargetRunState,
  job: TestJob,
): TestJob | null {
  const failedTests = findPreviousSuiteRunState(runState, targetState, job)?.comparison?.changes.newlyFailing ?? [];
  const tests = failedTests
    .filter((name) => !isSyntheticTest(name))
    .map((name) => name.slice(job.suiteName.length + 1));
  return job.suite.picks_tests && job.tests === null && tests.length > 0 ? { ...job, tests } : null;
}

/**
 * A test run in isolation may fail because it depends on earlier tests, so a failure counts only if its detail is
 * unchanged.
 */
export function computeEarlyRetestView(runState: SeriesRunState, targetState: TargetRunState): TestsView["early"] {
  const view: TestsView["early"] = { fixed: [], stillFailing: [] };
  for (const { job } of getSuiteRunStates(runState, targetState).filter(
    ({ comparison, error }) => !comparison && !error,
  )) {
    const earlyRetestJob = createEarlyRetestJob(runState, targetState, job);
    const previousTests = findPreviousSuiteRunState(runState, targetState, job)?.comparison?.tests;
    for (const [name, { status, detail }] of (earlyRetestJob && findTestCasesForJob(runState, earlyRetestJob)) ?? []) {
      if (status === "passed") view.fixed.push(name);
      if (status === "failed" && !isSyntheticTest(name) && detail === previousTests?.get(name)?.detail)
        view.stillFailing.push(name);
    }
  }
  return view;
}
