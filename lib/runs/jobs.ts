import type { Recipe } from "../definitions/recipe";
import type { BuildJob, Job, JobSource, ProbeJob, TestJob } from "../runner-protocol/jobs";

export function toBaseSource({ base }: JobSource): JobSource {
  return { base, head: base };
}

/** Creates one build job per profile that `suites` use. Without suites, uses `default` or else every profile. */
export function createBuildJobs({ build }: Recipe, source: JobSource, suites: readonly TestJob[]): BuildJob[] {
  const fallback = Object.hasOwn(build, "default") ? ["default"] : Object.keys(build);
  const names = suites.length > 0 ? suites.map(({ suite }) => suite.profile) : fallback;
  return Object.entries(build)
    .filter(([name]) => names.includes(name))
    .map(([profileName, profile]) => ({ kind: "build", profileName, profile, source }));
}

export function toBaseJob<Kind extends BuildJob | TestJob | ProbeJob>(job: Kind): Kind {
  return { ...job, source: toBaseSource(job.source) };
}

export function createRecheckJob<Kind extends TestJob | ProbeJob>(job: Kind): Kind {
  return { ...job, recheck: true };
}

/** Returns the runner that the job's benchmark is restricted to, if any. */
export function getRequiredRunnerName(job: Job): string | undefined {
  return "benchmark" in job ? job.benchmark.runner : undefined;
}
