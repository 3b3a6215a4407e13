import type { CheckState, SuiteView, TestsView } from "../../api/schemas/series";
import { getTargetFiles } from "../../apply/targets";
import { computeBuildView } from "../builds/build-view";
import type { SeriesRunState, TargetRunState } from "../run-state";
import { computeEarlyRetestView } from "./early-retest";
import { classifyExpectedOutputChanges } from "./expected-output";
import { findPreviousSuiteRunState, getSuiteRunStates, type SuiteRunState } from "./suite-run-state";
import { toSuiteViews } from "./suite-views";
import { diffTestsBetweenVersions, mergeTestChanges } from "./test-diff";

function computeTestsState(buildState: CheckState, suites: readonly SuiteView[], ranNoTest: boolean): CheckState {
  if (buildState !== "passed") return buildState === "pending" ? "pending" : "skipped";
  const worstState = (["pending", "failed", "error"] as const).find((candidateState) =>
    suites.some(({ state }) => state === candidateState),
  );
  return worstState ?? (ranNoTest ? "error" : suites.some(({ state }) => state === "passed") ? "passed" : "skipped");
}

function summarizeCrashes(suites: readonly SuiteRunState[]): TestsView["crashes"] {
  return suites.flatMap(({ job, comparison }) => {
    if (!comparison?.crash) return [];
    const died = [...comparison.tests].filter(([, { status }]) => status === "died").map(([name]) => name);
    const cause = /^.*terminated by signal.*/m.exec(
      comparison.crash.startsWith("Backtrace") ? comparison.crash : "",
    )?.[0];
    return [
      { suite: job.suiteName, cause: cause?.replace(/^LOG: +/, "") ?? comparison.crash.split("\n", 1).join(), died },
    ];
  });
}

export function computeTestsView(runState: SeriesRunState, targetState: TargetRunState): TestsView {
  const suites = getSuiteRunStates(runState, targetState);
  const comparisons = suites.flatMap((suite) => suite.comparison ?? []);
  const changes = mergeTestChanges(comparisons.map((suite) => suite.changes));
  const sincePrevious = suites.flatMap(({ job, comparison }) => {
    const previousComparison = job.tests === null && findPreviousSuiteRunState(runState, targetState, job)?.comparison;
    return previousComparison && comparison ? [diffTestsBetweenVersions(previousComparison, comparison)] : [];
  });
  const suiteViews = toSuiteViews(suites);
  const sumCounts = (field: "passed" | "failed" | "skipped"): number =>
    suiteViews.reduce((total, view) => total + view[field], 0);
  const ranNoTest =
    suites.some(({ relation }) => relation === "core") && suiteViews.every(({ state }) => state === "skipped");
  const areAllSuitesPlanned = !!targetState.inventory?.directories && targetState.omittedSuiteCount === 0;
  const hasSuiteFilter = runState.trials.some((trial) => trial === targetState && trial.trial.only.length > 0);
  const buildState = computeBuildView(runState, targetState).state;
  return {
    ...changes,
    state: computeTestsState(buildState, suiteViews, ranNoTest),
    message: ranNoTest ? "No suite ran a test." : (suites.find(({ error }) => error)?.error ?? null),
    complete:
      buildState === "passed" &&
      areAllSuitesPlanned &&
      !hasSuiteFilter &&
      !ranNoTest &&
      suites.every(({ comparison: comparisons, error }) => comparisons && !error),
    passed: sumCounts("passed"),
    failed: sumCounts("failed"),
    skipped: sumCounts("skipped"),
    addedButSkipped: comparisons.flatMap(({ tests, changes }) =>
      changes.added.filter((name) => tests.get(name)?.status === "skipped"),
    ),
    suites: suiteViews,
    omittedSuiteCount: targetState.omittedSuiteCount,
    sincePrevious: mergeTestChanges(sincePrevious),
    crashes: summarizeCrashes(suites),
    early: computeEarlyRetestView(runState, targetState),
    expectedOutput: classifyExpectedOutputChanges(runState.recipe?.expected ?? [], getTargetFiles(targetState.target)),
  };
}
