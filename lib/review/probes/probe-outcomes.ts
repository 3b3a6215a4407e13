import type { ProbeDetails, ProbeOutcome, ProbeView } from "../../api/schemas/review";
import type { Probe } from "../../db/generated/client";
import { ProbeConfig } from "../../definitions/recipe";
import { diffTexts } from "../../diff/line-diff";
import { computeProfileBuildView } from "../../results/builds/build-view";
import { findRunForJob, type SeriesRunState, type TargetRunState } from "../../results/run-state";
import type { BuildJob, ProbeJob } from "../../runner-protocol/jobs";
import type { ProbeResult } from "../../runner-protocol/reports";
import { createRecheckJob, toBaseJob } from "../../runs/jobs";
import { getLastLines } from "../../util/sanitize";
import { getCrashSignature } from "./crash-signature";

interface ProbePlan {
  build: BuildJob;
  /** The jobs for the version, the base, and the recheck of the base. */
  jobs: [ProbeJob, ProbeJob, ProbeJob];
}

/**
 * Returns null if the version is not applied or changes only documentation, and an error message if the recipe cannot
 * run the probe.
 */
export function planProbeJobs(targetState: TargetRunState, probe: Probe): ProbePlan | string | null {
  const { recipe, source, isDocumentationOnly } = targetState;
  if (!recipe || !source || isDocumentationOnly) return null;
  const mode = probe.mode !== null && Object.hasOwn(recipe.mode, probe.mode) ? recipe.mode[probe.mode] : undefined;
  if (probe.mode !== null && !mode) return `The recipe has no mode ${probe.mode}.`;
  const probeConfig = recipe.probe ?? ProbeConfig.parse({});
  const profileName = mode?.profile ?? probeConfig.profile;
  const profile = recipe.build[profileName];
  if (!profile) return "The recipe needs a [probe] or a [build.default] table.";
  const prepare = [mode?.prepare, probeConfig.prepare].filter(Boolean).join("\n") || undefined;
  const probing = { profile: profileName, prepare, timeout: mode?.timeout ?? probeConfig.timeout };
  const job: ProbeJob = {
    kind: "probe",
    profile,
    probing,
    source,
    name: probe.name,
    script: probe.source,
    recheck: false,
  };
  return {
    build: { kind: "build", profileName, profile, source },
    jobs: [job, toBaseJob(job), createRecheckJob(toBaseJob(job))],
  };
}

export function toProbeView({ id, name, mode, concernId }: Probe): ProbeView {
  return { id, name, mode, concern: concernId };
}

function isSameCrash(left: ProbeResult, right: ProbeResult): boolean {
  return getCrashSignature(left.crash) === getCrashSignature(right.crash);
}

function isSameProbeResult(left: ProbeResult, right: ProbeResult): boolean {
  return left.digest === right.digest && isSameCrash(left, right);
}

/** Returns a crash that the base does not have. It is reported even if the outputs cannot be compared. */
function findNewCrash(runState: SeriesRunState, targetState: TargetRunState, probe: Probe): string | null {
  const plan = planProbeJobs(targetState, probe);
  if (!plan || typeof plan === "string") return null;
  const [versionResult, ...baseResults] = plan.jobs.map((job) => findRunForJob(runState, job)?.result);
  if (!versionResult?.crash || !baseResults.some(Boolean)) return null;
  return baseResults.some((baseResult) => baseResult && isSameCrash(versionResult, baseResult))
    ? null
    : versionResult.crash;
}

function classifyProbeRuns(
  runState: SeriesRunState,
  targetState: TargetRunState,
  probe: Probe,
): Pick<ProbeOutcome, "state"> & Partial<ProbeOutcome> {
  const plan = planProbeJobs(targetState, probe);
  if (plan === null)
    return {
      state:
        runState.recipe && !targetState.target && !targetState.skipReason && !runState.applyError
          ? "pending"
          : "skipped",
    };
  if (typeof plan === "string") return { state: "error", message: plan };
  const build = computeProfileBuildView(runState, targetState, plan.build);
  if (build.state === "failed") return { state: "skipped", message: "The version does not build.", run: build.run };
  if (build.state !== "passed") return { state: build.state, message: build.message, run: build.run };

  const runs = plan.jobs.map((job) => findRunForJob(runState, job));
  const [versionRun, baseRun, recheckRun] = runs;
  const errorRun = runs.find((run) => run?.error);
  if (errorRun) return { state: "error", message: errorRun.error, run: errorRun.id };
  const unfinishedRun = [baseRun, recheckRun].find((run) => run?.result?.unfinished);
  if (unfinishedRun)
    return { state: "error", message: `On the base: ${unfinishedRun.result?.unfinished}`, run: unfinishedRun.id };
  const run = versionRun?.id ?? null;
  if (!versionRun?.result || !baseRun?.result || !recheckRun?.result) return { state: "pending", run };
  if (!isSameProbeResult(baseRun.result, recheckRun.result))
    return {
      state: "unstable",
      message: "Two runs on the base produced different output, so versions cannot be compared with it.",
      run,
    };
  const sameAsBase = isSameProbeResult(versionRun.result, baseRun.result);
  // A rejection on the base alone is expected: the script may use a feature that the version adds.
  if (sameAsBase && versionRun.result.wasRefused)
    return {
      state: "error",
      message: `The script fails on both this version and the base:\n${getLastLines(versionRun.result.output, 4)}`,
      run,
    };
  const isDifferenceHidden =
    versionRun.result.digest !== baseRun.result.digest && versionRun.result.output === baseRun.result.output;
  const message =
    versionRun.result.unfinished ??
    (baseRun.result.crash ? `The base crashes:\n${baseRun.result.crash}` : null) ??
    (isDifferenceHidden
      ? "The output differs only in control characters, or after the point where it was truncated."
      : null);
  return { state: sameAsBase ? "same" : "differs", sameAsBase, message, run };
}

export function computeProbeOutcome(runState: SeriesRunState, targetState: TargetRunState, probe: Probe): ProbeOutcome {
  const { id, name, mode } = probe;
  const crash = findNewCrash(runState, targetState, probe);
  return {
    id,
    name,
    mode,
    sameAsBase: null,
    message: null,
    crash,
    run: null,
    ...classifyProbeRuns(runState, targetState, probe),
  };
}

/** Returns the probe's output on each base, and each version's diff against it. */
export function computeProbeDetails(runState: SeriesRunState, probe: Probe): ProbeDetails {
  const bases = new Map<string, ProbeDetails["bases"][number]>();
  const versions = runState.versions.map((targetState, index) => {
    const plan = planProbeJobs(targetState, probe);
    const jobs = plan && typeof plan !== "string" ? plan.jobs : [];
    const [versionOutput, baseOutput, recheckOutput = baseOutput] = jobs.map(
      (job) => findRunForJob(runState, job)?.result?.output,
    );
    const commit = targetState.source?.base.commit ?? "";
    if (baseOutput !== undefined && !bases.has(commit))
      bases.set(commit, { commit, output: baseOutput, unstable: diffTexts(baseOutput, recheckOutput ?? baseOutput) });
    const diff = versionOutput !== undefined && baseOutput !== undefined ? diffTexts(baseOutput, versionOutput) : [];
    return { ...computeProbeOutcome(runState, targetState, probe), version: index + 1, diff };
  });
  return { ...toProbeView(probe), source: probe.source, bases: [...bases.values()], versions };
}
