import { getTargetFiles } from "../../apply/targets";
import type { TestJob } from "../../runner-protocol/jobs";
import type { TestResult } from "../../runner-protocol/reports";
import { createRecheckJob } from "../../runs/jobs";
import type { Run } from "../../runs/runs";
import type { PlannedSuite } from "../../runs/suite-plan";
import { computeBuildView } from "../builds/build-view";
import { findRunForJob, type SeriesRunState, type TargetRunState, toReferenceJob } from "../run-state";
import { findSuiteError } from "./suite-errors";
import {
  classifyIntermittentFailures,
  diffTests,
  findUnconfirmedFailures,
  findUnexpectedCrashReport,
  hasFailedTest,
  indexTestCases,
  isWholeSuiteTest,
  mergeVersionAttempts,
  type SuiteAttempts,
  type SuiteComparison,
  type TestCasesByName,
} from "./test-diff";

export interface SuiteRunState extends PlannedSuite {
  /** The jobs required to evaluate the suite, given the results so far. */
  jobs: TestJob[];
  runs: Run<TestJob>[];
  /** The first run on the version. */
  firstRun: Run<TestJob> | undefined;
  error: string | null;
  /** Null until every job is done. */
  comparison: (SuiteComparison & { crash: string | null }) | null;
}

export function findTestCasesForJob(runState: SeriesRunState, job: TestJob): TestCasesByName | undefined {
  const result = findRunForJob(runState, job)?.result;
  return result ? indexTestCases(job.suiteName, result) : undefined;
}

/** Returns the job for the suite's 1-based `attempt` on the same tree. */
function getJobForAttempt(job: TestJob, attempt: number): TestJob {
  return attempt === 1 ? job : attempt === 2 ? createRecheckJob(job) : { ...createRecheckJob(job), attempt };
}

/**
 * Parser versions name tests differently, so a first-version result is rerun before it is compared with a newer one.
 */
function withReparseIfOutdated(runState: SeriesRunState, job: TestJob, sideJobs: readonly TestJob[]): TestJob {
  const result = findRunForJob(runState, job)?.result;
  if (!result || result.parserVersion) return job;
  const relatedRuns = [1, 2, 3].flatMap((attempt) =>
    sideJobs.map((sideJob) => findRunForJob(runState, getJobForAttempt(sideJob, attempt))),
  );
  return relatedRuns.some((run) => run?.result?.parserVersion) ? { ...job, isReparse: true } : job;
}

/** A base run is unnecessary if the version changes none of the suite's files and all of its tests pass. */
function needsBaseRun({ relation }: PlannedSuite, versionResult: TestResult | null | undefined): boolean {
  if (relation === "core" || relation === "changed") return true;
  if (!versionResult) return false;
  return (
    !!(versionResult.unfinished || versionResult.crash) ||
    versionResult.tests.length === 0 ||
    versionResult.tests.some(({ status }) => status !== "passed")
  );
}

function computeSuiteRunState(
  runState: SeriesRunState,
  targetState: TargetRunState,
  suite: PlannedSuite,
): SuiteRunState {
  const { job } = suite;
  const referenceJob = toReferenceJob(targetState, job);
  const jobs: TestJob[] = [];
  const runs: Run<TestJob>[] = [];
  const requireResult = (sideJob: TestJob, attempt: number): TestResult | null | undefined => {
    const required = withReparseIfOutdated(runState, getJobForAttempt(sideJob, attempt), [job, referenceJob]);
    const run = findRunForJob(runState, required);
    jobs.push(required);
    if (run) runs.push(run);
    return run?.result;
  };
  const requireTestCases = (sideJob: TestJob, attempt: number): TestCasesByName | undefined => {
    const result = requireResult(sideJob, attempt);
    return result ? indexTestCases(job.suiteName, result) : undefined;
  };
  const isIncomplete = (): boolean => runs.filter(({ result }) => result).length < jobs.length;
  const createUncomparedState = (error: string | null = null): SuiteRunState => {
    return {
      ...suite,
      jobs,
      runs,
      firstRun,
      error: error ?? runs.find((run) => run.error)?.error ?? null,
      comparison: null,
    };
  };

  const versionResult = requireResult(job, 1);
  const [firstRun] = runs;
  const baseResult = needsBaseRun(suite, versionResult) ? requireResult(referenceJob, 1) : versionResult;
  const deletesFiles = getTargetFiles(targetState.target).some(
    ({ path, change }) => change === "deleted" && job.folder !== null && path.startsWith(`${job.folder}/`),
  );
  const error = findSuiteError(suite, { version: versionResult, base: baseResult, deletesFiles });
  if (error || !baseResult) return createUncomparedState(error);
  const base = indexTestCases(job.suiteName, baseResult);
  const version = versionResult ? indexTestCases(job.suiteName, versionResult) : undefined;
  // Only the runs that this version requires are read, so that another version's runs never change its result.
  const hasUnconfirmedFailures = version !== undefined && findUnconfirmedFailures(base, version).length > 0;
  const baseRecheck = hasUnconfirmedFailures || hasFailedTest(base) ? requireTestCases(referenceJob, 2) : undefined;
  if (!version) return createUncomparedState();
  const versionRecheck =
    hasUnconfirmedFailures || (baseRecheck && findUnconfirmedFailures(baseRecheck, version).length > 0)
      ? requireTestCases(job, 2)
      : undefined;

  const attempts: SuiteAttempts = { base, version, baseRecheck, versionRecheck, laterAttempts: [] };
  for (let attempt = 3; classifyIntermittentFailures(attempts).undecided; attempt++) {
    const [laterVersion, laterBase] = [requireTestCases(job, attempt), requireTestCases(referenceJob, attempt)];
    if (!laterVersion || !laterBase) break;
    attempts.laterAttempts?.push({ base: laterBase, version: laterVersion });
  }
  if (isIncomplete()) return createUncomparedState();
  const comparison = {
    tests: mergeVersionAttempts(attempts),
    changes: diffTests(attempts),
    crash: findUnexpectedCrashReport(attempts),
  };
  const neverFinishes = comparison.changes.alreadyFailing.some(isWholeSuiteTest);
  const message = `The suite ${job.suiteName} finishes neither here nor on the base. ${versionResult?.unfinished}`;
  return { ...suite, jobs, runs, firstRun, error: neverFinishes ? message : null, comparison };
}

const suiteRunStateCache = new WeakMap<TargetRunState, SuiteRunState[]>();

/** Returns an empty array unless the target's build has passed. */
export function getSuiteRunStates(runState: SeriesRunState, targetState: TargetRunState): SuiteRunState[] {
  const suites =
    suiteRunStateCache.get(targetState) ??
    (computeBuildView(runState, targetState).state === "passed"
      ? targetState.suites.map((suite) => computeSuiteRunState(runState, targetState, suite))
      : []);
  suiteRunStateCache.set(targetState, suites);
  return suites;
}

/**
 * Finds the same suite on the nearest earlier version that built. For a trial, the search starts at its own version.
 */
export function findPreviousSuiteRunState(
  runState: SeriesRunState,
  targetState: TargetRunState,
  { suiteName }: TestJob,
): SuiteRunState | undefined {
  const { versions, trials } = runState;
  const candidateCount =
    trials.find((trial) => trial === targetState)?.versionNumber ?? Math.max(0, versions.indexOf(targetState));
  const previousVersion = versions
    .slice(0, candidateCount)
    .findLast((version) => getSuiteRunStates(runState, version).length > 0);
  return previousVersion && getSuiteRunStates(runState, previousVersion).find(({ job }) => job.suiteName === suiteName);
}
