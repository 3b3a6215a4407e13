import type { Transaction } from "../../db/client";
import { Prisma } from "../../db/generated/client";
import { enqueuePlanJobs } from "../../queue/job-queue";
import { getJobKey } from "../../runs/job-key";
import { getEffectiveRun } from "../../runs/rerun";
import { deleteRuns, dequeueRun, isRunFinished, type Run, toTypedRun } from "../../runs/runs";
import { type CommitReplacements, stripCommitsFromRun } from "./strip-run";

const LOG_DELETED_MESSAGE = "The log was deleted, since it covered a mail that has been removed.\n";

/** Returns false if nothing of the run can be kept. The planner queues an unfinished run again if it is still required. */
async function tryStoreStrippedRun(tx: Transaction, run: Run, replacements: CommitReplacements): Promise<boolean> {
  const effectiveRun = getEffectiveRun(run);
  const strippedRun = isRunFinished(effectiveRun) && stripCommitsFromRun(effectiveRun, replacements);
  if (!strippedRun) return false;
  const { id, projectId, state, error, runner, queuedAt, leasedAt, finishedAt } = effectiveRun;
  const key = getJobKey(strippedRun.job);
  if (await tx.run.count({ where: { projectId, key, id: { not: id } } })) return false;
  // With fewer pairs, the run's log and error may still quote the removed code.
  const hasLostPairs = key !== run.key;
  await dequeueRun(tx, run);
  const data = {
    ...{ key, state, runner, queuedAt, leasedAt, finishedAt, leaseId: null, activity: null, rerunError: null },
    job: strippedRun.job,
    result: strippedRun.result ?? Prisma.DbNull,
    error: error && hasLostPairs ? "This run ended in an error. Retry it to see the cause." : error,
    previousOutcome: Prisma.DbNull,
    log: hasLostPairs ? { deleteMany: {}, create: { sequence: 0, text: LOG_DELETED_MESSAGE } } : undefined,
  };
  await tx.run.update({ where: { id }, data, select: { id: true } });
  return true;
}

/** Deletes only the results that depend on the removed commits. The caller holds the runs lock. */
export async function removeCommitsFromRuns(
  tx: Transaction,
  projectId: number,
  replacements: CommitReplacements,
): Promise<void> {
  const patterns = Array.from(replacements.keys(), (commit) => `%${commit}%`);
  const matches = await tx.$queryRaw<{ id: number }[]>`
    select id from "Run" where "projectId" = ${projectId} and job::text like any(${patterns}::text[])`;
  const rows = await tx.run.findMany({
    where: { id: { in: matches.map(({ id }) => id) } },
    include: { seriesRuns: true },
  });
  for (const run of rows.map(toTypedRun))
    if (!(await tryStoreStrippedRun(tx, run, replacements))) await deleteRuns(tx, [run]);
  await enqueuePlanJobs(tx, [...new Set(rows.flatMap(({ seriesRuns }) => seriesRuns.map(({ seriesId }) => seriesId)))]);
}
