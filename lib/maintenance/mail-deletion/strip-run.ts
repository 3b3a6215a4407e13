// Computes what remains of a run after commits are removed. Pure.
import type { GitRevision, Job } from "../../runner-protocol/jobs";
import type { RunResult } from "../../runner-protocol/reports";

/** Maps each removed commit to a remaining commit with the same tree, or to null. */
export type CommitReplacements = ReadonlyMap<string, string | null>;

interface JobAndResult {
  job: Job;
  result: RunResult | null;
}

/** Returns null if all that the run built or measured is removed. A benchmark keeps the pairs of other versions. */
export function stripCommitsFromRun(
  { job, result }: JobAndResult,
  replacements: CommitReplacements,
): JobAndResult | null {
  const isKept = ({ commit }: GitRevision): boolean => replacements.get(commit) !== null;
  const replaceCommit = ({ commit, tree }: GitRevision): GitRevision => ({
    commit: replacements.get(commit) ?? commit,
    tree,
  });
  if (job.kind !== "benchmark") {
    const { base, head } = job.source;
    if (!isKept(base) || !isKept(head)) return null;
    return { job: { ...job, source: { base: replaceCommit(base), head: replaceCommit(head) } }, result };
  }
  const pairs = job.pairs
    .filter(({ head, against }) => isKept(head) && isKept(against))
    .map((pair) => ({ ...pair, head: replaceCommit(pair.head), against: replaceCommit(pair.against) }));
  if (pairs.length === 0 || !isKept(job.base)) return null;
  const strippedJob = { ...job, base: replaceCommit(job.base), pairs };
  if (result?.kind !== "benchmark") return { job: strippedJob, result };
  const trees = new Set(pairs.flatMap(({ head, against }) => [head.tree, against.tree]));
  const cells = result.cells.filter(({ arm, against }) => trees.has(arm.tree) && trees.has(against.tree));
  const observations = result.observations.filter(({ tree }) => trees.has(tree));
  return { job: strippedJob, result: { ...result, cells, observations } };
}
