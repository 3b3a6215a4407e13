// A mirror cloned from a working copy initially contains all of its private commits.

import { getDb } from "../db/client";
import type { Project } from "../db/generated/client";
import type { ComparedRef } from "../series/derive/types";
import { enqueueWatchedSeriesPlans } from "../series/watch-series";
import { runGit } from "./commands";

/** Deletes the targets of mailed patches whose base is on no upstream branch. Returns the commits that are still needed. */
async function deletePrivateTargets(projectId: number, gitDir: string): Promise<Set<string>> {
  const comparisons = await getDb().$queryRaw<{ id: number; ref: ComparedRef }[]>`
    select id, ref from "Mail" where "projectId" = ${projectId} and jsonb_typeof(ref) = 'object'`;
  const targets = await getDb().target.findMany({
    where: { projectId, NOT: { mailIds: { hasSome: comparisons.map(({ id }) => id) } } },
    select: { key: true, base: true, commits: true },
  });
  const upstreamCommits = new Set(
    targets.length > 0 ? (await runGit(gitDir, ["rev-list", "--branches"])).split("\n") : [],
  );
  const { kept: keptTargets = [], deleted: privateTargets = [] } = Object.groupBy(targets, ({ base }) =>
    upstreamCommits.has(base) ? "kept" : "deleted",
  );
  if (privateTargets.length > 0)
    await getDb().$transaction(async (tx) => {
      await tx.target.deleteMany({ where: { projectId, key: { in: privateTargets.map(({ key }) => key) } } });
      await enqueueWatchedSeriesPlans(tx, projectId);
    });
  return new Set(
    [...keptTargets, ...comparisons.map(({ ref }) => ref)].flatMap(({ base, commits }) => [base, ...commits]),
  );
}

/**
 * Prunes everything except upstream branches, the versions applied to them, and compared refs. The caller has already
 * fetched the branches.
 */
export async function prunePrivateObjects({ id }: Project, gitDir: string): Promise<void> {
  const neededCommits = await deletePrivateTargets(id, gitDir);
  const refs = (await runGit(gitDir, ["for-each-ref", "--format=%(refname)"])).split("\n");
  const input = refs
    .filter((ref) => ref && !ref.startsWith("refs/heads/") && !neededCommits.has(ref.replace("refs/targets/", "")))
    .map((ref) => `delete ${ref}\n`)
    .join("");
  await runGit(gitDir, ["update-ref", "--no-deref", "--stdin"], { input: Buffer.from(input, "latin1") });
  // Protocol version 2 serves any object by its ID, reachable or not.
  await runGit(gitDir, ["repack", "-a", "-d", "-q", "--window=0", "--no-write-bitmap-index"]);
  await runGit(gitDir, ["prune", "--expire=now"]);
}
