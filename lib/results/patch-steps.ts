import type { PatchStepView } from "../api/schemas/series";
import { getSourceAfterPatches } from "../apply/targets";
import type { BuildJob, TestJob } from "../runner-protocol/jobs";
import { isRunFinished } from "../runs/runs";
import { aggregateBuildViews, computeBuildView } from "./builds/build-view";
import { findRunForJob, type SeriesRunState, type TargetRunState } from "./run-state";
import { findTestCasesForJob, getSuiteRunStates } from "./tests/suite-run-state";
import { isSuiteUnfinished } from "./tests/test-diff";

interface PatchSteps {
  views: PatchStepView[];
  /** The jobs required to complete `views`, given the results so far. */
  jobs: (BuildJob | TestJob)[];
}

/** Requires the suite on one patch after another, until each of `failedTests` has been reproduced. */
function traceFailuresToPatches(
  runState: SeriesRunState,
  steps: PatchSteps,
  createJobForPatch: (patch: number) => TestJob,
  failedTests: readonly string[],
): void {
  const lastPassingPatchByTest = new Map(failedTests.map((test) => [test, 0]));
  for (const step of steps.views) {
    if (lastPassingPatchByTest.size === 0 || step.build === "pending") return;
    if (step.build !== "passed") continue;
    const job = createJobForPatch(step.patch);
    steps.jobs.push(job);
    if (!isRunFinished(findRunForJob(runState, job))) return;
    const tests = findTestCasesForJob(runState, job);
    for (const [test, lastPassingPatch] of tests ? lastPassingPatchByTest : []) {
      const status = tests?.get(test)?.status;
      if (status === "failed" || step === steps.views.at(-1)) {
        step.breaks.push({ test, since: lastPassingPatch + 1 });
        lastPassingPatchByTest.delete(test);
      } else if (status ? status !== "died" : !isSuiteUnfinished(tests)) lastPassingPatchByTest.set(test, step.patch);
    }
  }
}

/** Computes whether each patch builds on top of the preceding ones, and which patch introduces each new failure. */
export function computePatchSteps(runState: SeriesRunState, version: TargetRunState): PatchSteps {
  const { target, builds } = version;
  const steps: PatchSteps = { views: [], jobs: [] };
  const { state } = computeBuildView(runState, version);
  if (!target || target.commits.length < 2 || state === "skipped" || state === "error") return steps;
  for (let patch = 1; patch <= target.commits.length; patch++) {
    const jobs = builds.map((job) => ({ ...job, source: getSourceAfterPatches(target, patch) }));
    const build = aggregateBuildViews(runState, version, jobs);
    steps.jobs.push(...jobs);
    steps.views.push({ patch, build: build.state, run: build.state === "pending" ? null : build.run, breaks: [] });
  }
  for (const { job, comparison } of getSuiteRunStates(runState, version)) {
    traceFailuresToPatches(
      runState,
      steps,
      (patch) => ({ ...job, source: getSourceAfterPatches(target, patch) }),
      comparison?.changes.newlyFailing ?? [],
    );
  }
  return steps;
}
