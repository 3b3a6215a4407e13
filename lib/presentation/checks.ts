// Formats apply, build and test results for pages and the CLI.

import type { CheckResults, CheckState, PatchStepView, SuiteView, TestsView, VersionView } from "../api/schemas/series";
import { formatCount, formatInteger } from "../util/text";
import { EMPTY_SUMMARY, type StatusSummary } from "./summaries";

function describeUncompiledFiles({ uncompiledFiles }: CheckResults["build"]): string | false {
  return uncompiledFiles.length > 0 && `${formatCount(uncompiledFiles.length, "file")} not compiled`;
}

export function summarizeBuild({
  complete = true,
  apply,
  build,
}: CheckResults & { complete?: boolean }): StatusSummary {
  if (!complete) return { tone: "warning", text: "parts missing" };
  if (apply.state === "conflict") return { tone: "bad", text: "does not apply" };
  if (apply.state === "empty") return { tone: "warning", text: "changes nothing" };
  if (apply.state === "error") return { tone: "warning", text: "error" };
  const summaryByState: Record<CheckState, StatusSummary> = {
    pending: { tone: "pending", text: apply.state === "pending" ? "applying" : "building" },
    passed: { tone: "good", text: "builds" },
    failed: { tone: "bad", text: "does not build" },
    error: { tone: "warning", text: "error" },
    skipped: apply.state === "applied" ? { tone: "good", text: "applies" } : { tone: "plain", text: "not built" },
  };
  const { tone, text } = summaryByState[build.state];
  const notes = [
    apply.way === "fuzz" && "with fuzz",
    build.warnings.length > 0 && formatCount(build.warnings.length, "new warning"),
    describeUncompiledFiles(build),
    apply.needsRebase && "needs rebase",
  ].filter(Boolean);
  return { tone: tone === "good" && notes.length > 0 ? "warning" : tone, text: [text, ...notes].join(", ") };
}

function summarizePendingTests({ newlyFailing, early, passed, suites }: TestsView): StatusSummary {
  const failureCount = newlyFailing.length + early.stillFailing.length;
  if (failureCount > 0) return { tone: "bad", text: `${formatCount(failureCount, "failure")} so far` };
  const pendingSuites = suites.filter(({ state }) => state === "pending");
  if (passed > 0)
    return {
      tone: "pending",
      text: `${formatInteger(passed)} pass so far, ${formatCount(pendingSuites.length, "suite")} left`,
    };
  return { tone: "pending", text: early.fixed.length > 0 ? `${early.fixed.length} fixed so far` : "waiting" };
}

export function summarizeTests(tests: TestsView): StatusSummary {
  const { state, newlyFailing, alreadyFailing, fixed, added, removed, flaky, crashes, expectedOutput } = tests;
  const { addedButSkipped, suites, omittedSuiteCount, skipped } = tests;
  if (state === "skipped") return EMPTY_SUMMARY;
  if (state === "pending") return summarizePendingTests(tests);
  if (state === "error") return { tone: "warning", text: "error" };
  if (state === "failed") {
    const hasNewCrash = crashes.some(({ suite }) => newlyFailing.some((name) => name.startsWith(`${suite}/`)));
    return { tone: "bad", text: `${hasNewCrash ? "crash, " : ""}${formatCount(newlyFailing.length, "new failure")}` };
  }
  const died = crashes.flatMap((crash) => crash.died);
  const testsByLabel = {
    fixed,
    added,
    "added but skipped": addedButSkipped,
    removed,
    flaky,
    "already failing": alreadyFailing,
    died,
  };
  const notes = Object.entries(testsByLabel).flatMap(([label, testNames]) =>
    testNames.length > 0 ? [`${testNames.length} ${label}`] : [],
  );
  if (skipped > 0) notes.unshift(`${formatInteger(skipped)} skipped`);
  if (expectedOutput.edited.length > 0) notes.push("edits expected output");
  const mayHideFailures = removed.length + died.length + addedButSkipped.length + expectedOutput.edited.length > 0;
  const scope = omittedSuiteCount > 0 ? ` in ${suites.length} of ${suites.length + omittedSuiteCount} suites` : "";
  return {
    tone: mayHideFailures ? "warning" : "good",
    text: [`${formatInteger(tests.passed)} pass${scope}`, ...notes].join(", "),
  };
}

/** Summarizes the first step that failed, or else the tests. */
export function summarizeCheckResults(results: CheckResults): StatusSummary {
  if (results.build.state !== "passed") return summarizeBuild(results);
  const [summary, note] = [summarizeTests(results.tests), describeUncompiledFiles(results.build)];
  return note && summary.tone === "good" ? { tone: "warning", text: `${summary.text}, ${note}` } : summary;
}

export function summarizeSuite({ state }: SuiteView): StatusSummary {
  const summaryByState: Record<CheckState, StatusSummary> = {
    pending: { tone: "pending", text: "waiting" },
    passed: { tone: "good", text: "passed" },
    failed: { tone: "bad", text: "failed" },
    error: { tone: "warning", text: "error" },
    skipped: { tone: "plain", text: "skipped" },
  };
  return summaryByState[state];
}

export function describeSkippedTests({ state, message, skips }: SuiteView): string[] {
  if (state !== "error" && message) return [message];
  return skips.map(({ reason, tests }) => `${tests.join(", ")}: ${reason ?? "no reason given"}`);
}

export function formatCulpritPatches({ patch }: PatchStepView, since: number): string {
  return since === patch ? `patch ${patch}` : `one of patches ${since}–${patch}`;
}

export function summarizePatchSteps({ steps }: VersionView): StatusSummary {
  const findStep = (state: CheckState): PatchStepView | undefined => steps.find(({ build }) => build === state);
  const [failedStep, culpritStep] = [findStep("failed"), steps.find(({ breaks }) => breaks.length > 0)];
  if (failedStep) return { tone: "bad", text: `patch ${failedStep.patch} does not build` };
  if (culpritStep)
    return { tone: "bad", text: `patch ${culpritStep.patch} breaks ${formatCount(culpritStep.breaks.length, "test")}` };
  if (findStep("error")) return { tone: "warning", text: "error" };
  if (findStep("pending")) return { tone: "pending", text: "waiting" };
  return steps.length > 0 ? { tone: "good", text: "each builds" } : EMPTY_SUMMARY;
}
