import type { CheckState, SuiteView } from "../../api/schemas/series";
import type { TestCase } from "../../runner-protocol/reports";
import { getRunDurationSeconds } from "../../runs/runs";
import type { SuiteRunState } from "./suite-run-state";
import { isSyntheticTest } from "./test-diff";

const RELATION_ORDER = ["core", "changed", "related", "other"];

function getSuiteState({ comparison, error }: SuiteRunState, executedCount: number): CheckState {
  if (comparison?.changes.newlyFailing.length) return "failed";
  if (error) return "error";
  if (!comparison) return "pending";
  return executedCount + comparison.changes.removed.length > 0 ? "passed" : "skipped";
}

function toSuiteView(suite: SuiteRunState): SuiteView {
  const { job, relation, comparison, error, firstRun } = suite;
  const tests: TestCase[] = comparison
    ? [...comparison.tests].flatMap(([name, test]) => (isSyntheticTest(name) ? [] : test))
    : error
      ? (firstRun?.result?.tests ?? [])
      : [];
  const { passed = [], skipped = [] } = Object.groupBy(tests, ({ status }) => status);
  return {
    name: job.suiteName,
    isNearChange: relation !== "other",
    state: getSuiteState(suite, tests.length - skipped.length),
    message: error ?? firstRun?.result?.skipReason ?? null,
    passed: passed.length,
    failed: tests.length - passed.length - skipped.length,
    skipped: skipped.length,
    skips: Array.from(
      Map.groupBy(skipped, ({ detail }) => detail ?? null),
      ([reason, skippedTests]) => ({ reason, tests: skippedTests.map(({ name }) => name) }),
    ),
    seconds: firstRun ? getRunDurationSeconds(firstRun) : null,
    run: firstRun?.id ?? null,
  };
}

/** Returns the test counts of each suite, ordered by its relation to the change. */
export function toSuiteViews(suites: readonly SuiteRunState[]): SuiteView[] {
  const getRank = ({ relation }: SuiteRunState): number => RELATION_ORDER.indexOf(relation);
  return suites.toSorted((left, right) => getRank(left) - getRank(right)).map(toSuiteView);
}
