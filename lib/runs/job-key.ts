import type { Job, JobSource } from "../runner-protocol/jobs";
import { hashJson } from "../util/hash";

const getTreeIds = ({ base, head }: JobSource): string[] => [base.tree, head.tree];

/**
 * Stored runs are found by the hash of these fields, so their names are a stored format. So are those inside
 * `profile`, `suite`, `probing` and `benchmark`, which are TOML keys. Commit ids are omitted: equal trees are equal work.
 */
function getKeyFields(job: Job): object {
  const common = { kind: job.kind, profile: job.profile };
  switch (job.kind) {
    case "build":
      return { ...common, source: getTreeIds(job.source), profileName: job.profileName };
    case "test":
      return {
        ...common,
        source: job.source.head.tree,
        suiteName: job.suiteName,
        suite: job.suite,
        folder: job.folder,
        tests: job.tests,
        recheck: job.recheck,
        attempt: job.attempt,
        isReparse: job.isReparse,
      };
    case "probe":
      return {
        ...common,
        source: job.source.head.tree,
        probing: job.probing,
        name: job.name,
        script: job.script,
        recheck: job.recheck,
      };
    case "benchmark":
      return {
        ...common,
        benchmark: job.benchmark,
        base: job.base.tree,
        purpose: job.purpose,
        pairs: job.pairs.map(({ head, against, isMinor }) => [head.tree, against.tree, isMinor]),
      };
    case "flame":
      return {
        ...common,
        source: getTreeIds(job.source),
        benchmark: job.benchmark,
        params: job.params,
        variant: job.variant,
      };
  }
}

const jobKeyCache = new WeakMap<Job, string>();

export function getJobKey(job: Job): string {
  const key = jobKeyCache.get(job) ?? hashJson(getKeyFields(job));
  jobKeyCache.set(job, key);
  return key;
}
