// Computes a version's blockers: its failures and missing results. The series page, the dashboard, the turn, the review
// reply and notifications all use them. Pure.

import { getProbePagePath, type SeriesPagePath } from "../api/page-urls";
import type { Blocker } from "../api/schemas/blockers";
import type { BenchmarkResultView, Measure } from "../api/schemas/performance";
import type { TrialView, VersionView } from "../api/schemas/series";
import { findMeasureResult, formatMeasureName, summarizeComparison } from "../presentation/benchmarks";
import { formatProbeName } from "../presentation/review";
import { formatVersionName } from "../presentation/summaries";
import { hashJson } from "../util/hash";
import { formatCount } from "../util/text";

type VersionResults = Omit<VersionView, "blockers">;

export interface BlockerContext {
  /** Whether the project has a repository and a recipe. */
  canBuild: boolean;
  measures: readonly Measure[];
  trials: readonly TrialView[];
  /** The name of the reviewer who accepted a blocker of this version, by the blocker's key. */
  acceptances: ReadonlyMap<string, string>;
}

type PartialBlocker = Pick<Blocker, "key" | "kind" | "text"> & Partial<Blocker> & { page?: SeriesPagePath };
type BlockerCandidates = (PartialBlocker | false | null | undefined)[];

const MAX_LISTED_NAMES = 3;

function formatNameList(names: readonly string[], limit = MAX_LISTED_NAMES): string {
  return names.slice(0, limit).join(", ") + (names.length > limit ? `, and ${names.length - limit} more` : "");
}

/** Appends only the first line of `message`, since the rest may be a log. */
function formatErrorSummary(prefix: string, message: string | null): string {
  return message ? `${prefix}: ${message.split("\n", 1).join().replace(/[.:]$/, "")}` : prefix;
}

function findBuildBlockers(
  { complete, apply, build, steps }: VersionResults,
  versionName: string,
  canBuild: boolean,
): BlockerCandidates {
  if (!complete) return [{ key: "parts", kind: "incomplete", text: `parts of ${versionName} are missing` }];
  const brokenStep = steps.find((step) => step.build === "failed");
  const hasStepInState = (state: string): boolean =>
    build.state === "passed" && steps.some((step) => step.build === state);
  const { uncompiledFiles } = build;
  return [
    apply.state === "conflict" && { key: "rebase", kind: "rebase", text: `${versionName} does not apply` },
    apply.needsRebase && { key: "rebase", kind: "rebase", text: `${versionName} needs a rebase` },
    apply.state === "empty" && { key: "empty", kind: "fault", text: `${versionName} changes nothing` },
    build.state === "failed" && { key: "build", kind: "regression", text: `${versionName} does not build` },
    hasStepInState("failed") && {
      key: "step",
      kind: "fault",
      text: `patch ${brokenStep?.patch} of ${versionName} does not build on its own`,
    },
    uncompiledFiles.length > 0 && {
      key: "uncompiled-files",
      kind: "untested",
      text: `${versionName} changes ${formatCount(uncompiledFiles.length, "file")} that no build compiled: ${formatNameList(uncompiledFiles)}`,
      canBeAccepted: true,
    },
    apply.state === "error"
      ? {
          key: "apply-error",
          kind: "error",
          text: formatErrorSummary(`${versionName} could not be applied`, apply.message),
        }
      : build.state === "error" && {
          key: "build-error",
          kind: "error",
          text: formatErrorSummary(`${versionName} could not be built`, build.message),
        },
    hasStepInState("error") && {
      key: "step-error",
      kind: "error",
      text: `a single patch of ${versionName} could not be built`,
    },
    canBuild &&
      apply.state === "skipped" && {
        key: "not-built",
        kind: "pending",
        text: formatErrorSummary(`${versionName} has not been built`, apply.message),
      },
    build.state === "pending" && {
      key: "build-pending",
      kind: "pending",
      text: `${versionName} has not been built yet`,
    },
    hasStepInState("pending") && {
      key: "step-pending",
      kind: "pending",
      text: `the single patches of ${versionName} have not been built yet`,
    },
  ];
}

/**
 * The key omits failures in suites far from the change, which arrive later, so that one broken version causes one
 * notification.
 */
function findNewFailureBlocker(
  { tests: { newlyFailing, suites } }: VersionResults,
  versionName: string,
): PartialBlocker | false {
  const nearSuites = suites.filter(({ isNearChange }) => isNearChange);
  const nearFailures = newlyFailing.filter((test) => nearSuites.some((suite) => test.startsWith(`${suite.name}/`)));
  const [keyTests, keySuites] = nearFailures.length > 0 ? [nearFailures, nearSuites] : [newlyFailing, suites];
  return (
    newlyFailing.length > 0 && {
      key: hashJson(keyTests.toSorted()),
      kind: "regression",
      text: `${versionName} has ${formatCount(newlyFailing.length, "new failure")}: ${formatNameList(newlyFailing)}`,
      isProvisional: keySuites.some(({ state }) => state === "pending"),
    }
  );
}

function findTestBlockers(version: VersionResults, versionName: string): BlockerCandidates {
  const { suites, addedButSkipped, crashes, message, state } = version.tests;
  const pendingCount = suites.filter((suite) => suite.state === "pending").length;
  const abortedCount = crashes
    .filter((crash) => suites.some((suite) => suite.name === crash.suite && suite.state === "passed"))
    .flatMap(({ died }) => died).length;
  return [
    findNewFailureBlocker(version, versionName),
    (state === "error" || message !== null) && {
      key: "test-error",
      kind: "error",
      text: formatErrorSummary(`the tests of ${versionName} ended in an error`, message),
    },
    addedButSkipped.length > 0 && {
      key: "skipped-tests",
      kind: "untested",
      text: `${versionName} adds ${formatCount(addedButSkipped.length, "test")} that did not run: ${formatNameList(addedButSkipped)}`,
      canBeAccepted: true,
    },
    abortedCount > 0 && {
      key: "died-tests",
      kind: "untested",
      text: `${formatCount(abortedCount, "test")} of ${versionName} did not finish, since the server crashed`,
      canBeAccepted: true,
    },
    pendingCount > 0 && {
      key: "tests-pending",
      kind: "pending",
      text: `${pendingCount} of ${formatCount(suites.length, "suite")} of ${versionName} ${pendingCount === 1 ? "has" : "have"} not finished`,
    },
  ];
}

/** A trial of the same commit, such as one under a sanitizer, may find failures that the default suites do not. */
function findTrialBlockers(
  { number, apply, tests }: VersionResults,
  versionName: string,
  trials: readonly TrialView[],
): BlockerCandidates {
  return trials.map((trial) => {
    const failures = trial.tests.newlyFailing.filter((test) => !tests.newlyFailing.includes(test));
    return (
      trial.version === number &&
      trial.apply.commit === apply.commit &&
      failures.length > 0 && {
        key: `trial:${trial.title}`,
        kind: "regression",
        text: `${versionName} has ${formatCount(failures.length, "new failure")} in the trial “${trial.title}”: ${formatNameList(failures)}`,
        page: `trials/${trial.id}`,
      }
    );
  });
}

function findProbeBlockers({ probes, build }: VersionResults, versionName: string): BlockerCandidates {
  return probes.map((probe): PartialBlocker | false => {
    const [title, page] = [formatProbeName(probe), getProbePagePath(probe.id)];
    const subject = `the probe ${title} on ${versionName}`;
    if (probe.crash)
      return { key: `crash:${title}`, kind: "regression", text: `${versionName} crashes in the probe ${title}`, page };
    if (build.state !== "passed") return false;
    const key = `probe:${title}`;
    if (probe.state === "error")
      return { key, kind: "error", text: formatErrorSummary(`${subject} ended in an error`, probe.message), page };
    if (probe.state === "unstable")
      return { key, kind: "untested", text: `${subject} is unstable on the base`, page, canBeAccepted: true };
    return probe.state === "pending" && { key, kind: "pending", text: `${subject} has not finished`, page };
  });
}

export function isBenchmarkRegression({ verdict, losesGainOf, rowsDiffer }: BenchmarkResultView): boolean {
  return verdict === "worse" || !!losesGainOf || !!rowsDiffer;
}

function findBenchmarkBlockers(
  version: VersionResults,
  versionName: string,
  measures: readonly Measure[],
): BlockerCandidates {
  if (version.build.state !== "passed") return [];
  const page = "performance";
  return [...Map.groupBy(measures, (measure) => measure.name)].flatMap(
    ([benchmarkName, benchmarkMeasures]): BlockerCandidates => {
      const results = benchmarkMeasures.flatMap((measure) => findMeasureResult(version, measure) ?? []);
      const regressions = results
        .filter(isBenchmarkRegression)
        .map((result) => `${formatMeasureName(result)}: ${summarizeComparison(result, result.metric).text}`);
      const errorResult = results.find(({ verdict }) => verdict === "error");
      const subject = `the benchmark ${benchmarkName} on ${versionName}`;
      return [
        regressions.length > 0 && {
          key: `benchmark:${benchmarkName}`,
          kind: "regression",
          text: `${versionName} regresses on ${formatNameList(regressions, 1)}`,
          page,
          canBeAccepted: true,
        },
        errorResult && {
          key: `benchmark-error:${benchmarkName}`,
          kind: "error",
          text: formatErrorSummary(`${subject} ended in an error`, errorResult.message),
          page,
        },
        results.length < benchmarkMeasures.length && {
          key: `benchmark-pending:${benchmarkName}`,
          kind: "pending",
          text: `${subject} has not finished`,
          page,
        },
      ];
    },
  );
}

const BLOCKER_KINDS_BY_SEVERITY: Blocker["kind"][] = [
  "incomplete",
  "rebase",
  "regression",
  "fault",
  "error",
  "untested",
  "pending",
];

/** Returns the blockers of `version`, most severe first. */
export function findBlockers(
  version: VersionResults,
  { canBuild, measures, trials, acceptances }: BlockerContext,
): Blocker[] {
  const versionName = formatVersionName(version);
  const candidates = [
    ...findBuildBlockers(version, versionName, canBuild),
    ...findProbeBlockers(version, versionName),
    ...findTestBlockers(version, versionName),
    ...findTrialBlockers(version, versionName, trials),
    ...findBenchmarkBlockers(version, versionName, measures),
  ];
  return candidates
    .filter((candidate) => !!candidate)
    .map((candidate) => ({
      page: `tests/${version.number}` satisfies SeriesPagePath,
      isProvisional: false,
      canBeAccepted: false,
      ...candidate,
      acceptedBy: (candidate.canBeAccepted && acceptances.get(candidate.key)) || null,
    }))
    .sort(
      (left, right) => BLOCKER_KINDS_BY_SEVERITY.indexOf(left.kind) - BLOCKER_KINDS_BY_SEVERITY.indexOf(right.kind),
    );
}
