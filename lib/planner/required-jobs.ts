import { planTrialBenchmarkJobs, planVersionBenchmarkJobs } from "../results/benchmarks/jobs";
import { computeProfileBuildView, getBuildJobChain } from "../results/builds/build-view";
import { computePatchSteps } from "../results/patch-steps";
import { findRunForJob, type SeriesRunState, type TargetRunState } from "../results/run-state";
import { planStudy } from "../results/studies/study-plan";
import { createEarlyRetestJob } from "../results/tests/early-retest";
import { findPreviousSuiteRunState, getSuiteRunStates, type SuiteRunState } from "../results/tests/suite-run-state";
import { planProbeJobs } from "../review/probes/probe-outcomes";
import { getJobKey } from "../runs/job-key";
import { IDLE_PRIORITY, isRunFinished, type RequiredJob } from "../runs/runs";

/** Priorities within one version. Each step of a version's age (`perAge`) outweighs them. */
const JOB_PRIORITY = { earlyRetest: 2, previouslyFailed: 1, normal: 0, related: -1, trial: -5, perAge: -10 };
/** Suites unrelated to the change run after probes and benchmarks, and before the per-patch jobs. */
const UNRELATED_SUITE_PRIORITY = IDLE_PRIORITY - 100;
const PATCH_STEP_PRIORITY = UNRELATED_SUITE_PRIORITY - 100;

function listRequiredBuildJobs(
  runState: SeriesRunState,
  targetState: TargetRunState,
  builds = targetState.builds,
): RequiredJob[] {
  return builds.flatMap((job) => {
    const chain = getBuildJobChain(targetState, job);
    const firstUnpassedIndex = chain.findIndex((chainJob) => !findRunForJob(runState, chainJob)?.result?.passed);
    return chain
      .slice(0, firstUnpassedIndex < 0 ? undefined : firstUnpassedIndex + 1)
      .map((chainJob) => ({ job: chainJob, priority: JOB_PRIORITY.normal }));
  });
}

function getSuitePriority(suite: SuiteRunState, previousSuite: SuiteRunState | undefined): number {
  if (previousSuite?.comparison?.changes.newlyFailing.length) return JOB_PRIORITY.previouslyFailed;
  if (suite.relation !== "other") return suite.relation === "related" ? JOB_PRIORITY.related : JOB_PRIORITY.normal;
  // Runs that confirm a failure take precedence over the remaining unrelated suites.
  return suite.jobs.length > 1 ? IDLE_PRIORITY : Math.min(IDLE_PRIORITY, UNRELATED_SUITE_PRIORITY + suite.sharedDepth);
}

function listRequiredTestJobs(runState: SeriesRunState, targetState: TargetRunState): RequiredJob[] {
  return getSuiteRunStates(runState, targetState).flatMap((suite) => {
    const { job, jobs } = suite;
    const priority = getSuitePriority(suite, findPreviousSuiteRunState(runState, targetState, job));
    const fullSuiteJobs = jobs.map((job) => ({ job, priority }));
    const earlyRetestJob = createEarlyRetestJob(runState, targetState, job);
    const state = findRunForJob(runState, job)?.state ?? "queued";
    const isEarlyRetestUseful =
      earlyRetestJob && (state === "queued" || (state === "running" && findRunForJob(runState, earlyRetestJob)));
    return isEarlyRetestUseful
      ? [{ job: earlyRetestJob, priority: JOB_PRIORITY.earlyRetest }, ...fullSuiteJobs]
      : fullSuiteJobs;
  });
}

function listRequiredProbeJobs(runState: SeriesRunState, targetState: TargetRunState): RequiredJob[] {
  return runState.probes.flatMap((probe) => {
    const plan = planProbeJobs(targetState, probe);
    if (!plan || typeof plan === "string") return [];
    const jobs = computeProfileBuildView(runState, targetState, plan.build).state === "passed" ? plan.jobs : [];
    return [
      ...listRequiredBuildJobs(runState, targetState, [plan.build]),
      ...jobs.map((job) => ({ job, priority: JOB_PRIORITY.normal })),
    ];
  });
}

function listRequiredTargetJobs(
  runState: SeriesRunState,
  targetState: TargetRunState,
  priorityOffset: number,
): RequiredJob[] {
  const requiredJobs = [
    ...listRequiredBuildJobs(runState, targetState),
    ...listRequiredTestJobs(runState, targetState),
  ];
  return requiredJobs.map(({ job, priority }) => ({ job, priority: priority + priorityOffset }));
}

/** Keeps the first occurrence of each job key, with the highest priority among its duplicates. */
function deduplicateJobs(requiredJobs: readonly RequiredJob[]): RequiredJob[] {
  const jobsByKey = new Map<string, RequiredJob>();
  for (const requiredJob of requiredJobs) {
    const key = getJobKey(requiredJob.job);
    const { job, priority } = jobsByKey.get(key) ?? requiredJob;
    jobsByKey.set(key, { job, priority: Math.max(priority, requiredJob.priority) });
  }
  return [...jobsByKey.values()];
}

/** Returns every job that the series requires, finished or not, given the results so far. */
export function computeRequiredJobs(runState: SeriesRunState): RequiredJob[] {
  const { recipe, versions } = runState;
  if (!recipe) return [];
  const newestFirst = versions.toReversed();
  const primaryJobs = [
    ...newestFirst.flatMap((version, age) => listRequiredTargetJobs(runState, version, age * JOB_PRIORITY.perAge)),
    ...newestFirst.flatMap((version) => listRequiredProbeJobs(runState, version)),
    ...planVersionBenchmarkJobs(runState).map((job) => ({ job, priority: JOB_PRIORITY.normal })),
  ];
  const arePrimaryJobsFinished = primaryJobs.every(({ job }) => isRunFinished(findRunForJob(runState, job)));
  const patchStepJobs = newestFirst
    .flatMap((version, age) =>
      computePatchSteps(runState, version).jobs.map((job) => ({ job, priority: PATCH_STEP_PRIORITY - age })),
    )
    .filter(({ job }) => arePrimaryJobsFinished || findRunForJob(runState, job));
  return deduplicateJobs([
    ...primaryJobs,
    ...runState.trials.flatMap((trial) => listRequiredTargetJobs(runState, trial, JOB_PRIORITY.trial)),
    ...[
      ...runState.trials.flatMap((trial) => planTrialBenchmarkJobs(runState, trial)),
      ...runState.studies.flatMap((study) => planStudy(runState, study).jobs),
    ].map((job) => ({ job, priority: JOB_PRIORITY.trial })),
    ...patchStepJobs,
  ]);
}
