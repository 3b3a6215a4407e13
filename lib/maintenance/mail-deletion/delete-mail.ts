import { existsSync } from "node:fs";
import type { AuthenticatedUser } from "../../accounts/roles";
import { deleteUnreferencedBlobs, storeBlobs } from "../../db/blobs";
import { acquireAdvisoryLock, getDb, type Transaction } from "../../db/client";
import { type Mail, Prisma, type Target, type Version } from "../../db/generated/client";
import { withSessionLock } from "../../db/session-lock";
import { getMirrorDirectory, runGit } from "../../git/commands";
import { normalizeMessageId } from "../../mail/mime/headers";
import { stripQuotedLines } from "../../mail/prose";
import type { CorrectionChange } from "../../series/derive/types";
import { withMailLock } from "../../series/ingest/mail-lock";
import { rebuildSeries } from "../../series/ingest/store-versions";
import { loadSeries } from "../../series/queries/load-series";
import { AppError } from "../../util/app-error";
import { computeSha256 } from "../../util/hash";
import { moveConcerns, planConcernMoves } from "./move-concerns";
import { moveVersionReferences, VERSION_CORRECTION_FILTERS } from "./move-version-references";
import type { CommitReplacements } from "./strip-run";
import { removePatchesFromCorrections } from "./update-corrections";
import { removeCommitsFromRuns } from "./update-runs";

const TOMBSTONE_MAIL_COLUMNS = {
  subject: "",
  senderName: "",
  senderAddress: "",
  changeId: null,
  baseCommit: null,
  ref: Prisma.DbNull,
  mentions: [],
  trailers: [],
  mayQuoteCode: false,
  warnings: [],
};

/** Removes the code and passages that reviews and concerns quote from the deleted mails. */
async function stripQuotations(
  tx: Transaction,
  mails: readonly Mail[],
  patchIds: readonly number[],
  versions: readonly Version[],
): Promise<void> {
  const mailId = { in: mails.map(({ id }) => id) };
  const affectedVersions = versions.filter((version) => patchIds.some((id) => version.patchIds.includes(id)));
  const deletedCodeFilters = [
    { mailId: { in: affectedVersions.flatMap(({ mailIds }) => mailIds) } },
    ...(patchIds.length > 0 ? [{ mailId }] : []),
  ];
  const concernFilter = { OR: [...deletedCodeFilters, { passageMailId: mailId }] };
  const reviewFilter = { OR: [{ mailId }, ...deletedCodeFilters, { events: { some: { concern: concernFilter } } }] };
  for (const { id, text, words } of await tx.review.findMany({ where: reviewFilter }))
    await tx.review.update({ where: { id }, data: { text: stripQuotedLines(text), words: stripQuotedLines(words) } });
  await tx.concern.updateMany({ where: { passageMailId: mailId }, data: { passage: null, passageMailId: null } });
  await tx.concern.updateMany({ where: { OR: deletedCodeFilters }, data: { code: [] } });
  const seriesFilter = { mail: { seriesId: { in: mails.map(({ seriesId }) => seriesId) } } };
  await tx.concern.updateMany({ where: seriesFilter, data: { locations: [], locationsKey: null } });
}

async function replaceMailsWithTombstones(tx: Transaction, projectId: number, mails: readonly Mail[]): Promise<void> {
  const mailId = { in: mails.map(({ id }) => id) };
  const patches = await tx.patch.findMany({ where: { mailId }, select: { id: true, contentHash: true } });
  const patchIds = patches.map(({ id }) => id);
  await tx.sidePatch.deleteMany({ where: { patch: { mailId } } });
  await tx.trial.deleteMany({ where: { patchIds: { hasSome: patchIds } } });
  await tx.claim.deleteMany({ where: { mailId } });
  await tx.probe.deleteMany({ where: { sourceMailId: mailId } });
  const versions = await tx.version.findMany({ where: { seriesId: { in: mails.map(({ seriesId }) => seriesId) } } });
  await stripQuotations(tx, mails, patchIds, versions);
  for (const { mailId: fromId, mailIds } of versions) {
    const toId = mailIds.find((id) => !mailId.in.includes(id));
    if (toId && mailId.in.includes(fromId)) await moveVersionReferences(tx, fromId, toId);
  }
  await tx.bundle.deleteMany({ where: { mailId } });
  await tx.patch.deleteMany({ where: { mailId } });
  await tx.notification.deleteMany({ where: { mailId } });
  await tx.mailSearchDocument.deleteMany({ where: { mailId } });
  await removePatchesFromCorrections(tx, projectId, patchIds);
  await tx.correction.deleteMany({ where: { mailId, OR: VERSION_CORRECTION_FILTERS } });
  await storeBlobs(tx, new Map([[computeSha256(""), Buffer.alloc(0)]]));
  await tx.mail.updateMany({
    where: { id: mailId },
    data: { ...TOMBSTONE_MAIL_COLUMNS, removed: true, rawHash: computeSha256("") },
  });
  await deleteUnreferencedBlobs(tx, [
    ...mails.map(({ rawHash }) => rawHash),
    ...patches.map(({ contentHash }) => contentHash),
  ]);
}

/** Runs are shared by tree ID, so another version may depend on a run that references a removed commit. */
async function loadCommitReplacements(
  tx: Transaction,
  projectId: number,
  removedTargets: readonly Target[],
): Promise<CommitReplacements> {
  const where = { projectId, trees: { hasSome: removedTargets.flatMap(({ trees }) => trees) } };
  const remainingTargets = await tx.target.findMany({ where, select: { commits: true, trees: true } });
  const commitsByTree = new Map(
    remainingTargets.flatMap(({ commits, trees }) => trees.map((tree, index) => [tree, commits[index]])),
  );
  const remainingCommits = new Set(remainingTargets.flatMap(({ commits }) => commits));
  return new Map(
    removedTargets.flatMap(({ base, commits, trees }) =>
      commits.flatMap((commit, index): [string, string | null][] =>
        commit === base || remainingCommits.has(commit)
          ? []
          : [[commit, commitsByTree.get(trees[index] ?? "") ?? null]],
      ),
    ),
  );
}

/** The patches of `mails` also exist in commits and in the logs of their runs. */
async function deleteTargetsAndRuns(tx: Transaction, projectId: number, mails: readonly Mail[]): Promise<void> {
  // The commits of a compared ref belong to the repository, and other series may depend on them.
  const where = { projectId, mailIds: { hasSome: mails.filter(({ ref }) => !ref).map(({ id }) => id) } };
  const targets = await tx.target.findMany({ where });
  await tx.target.deleteMany({ where });
  const replacements = await loadCommitReplacements(tx, projectId, targets);
  await removeCommitsFromRuns(tx, projectId, replacements);

  const gitDir = getMirrorDirectory(projectId);
  if (!existsSync(gitDir)) return;
  // Deleted before the commit, since a retry after a git failure needs the targets to find their refs.
  for (const commit of replacements.keys()) await runGit(gitDir, ["update-ref", "-d", `refs/targets/${commit}`]);
}

/**
 * The deleted mail may have been the only link between two threads, or between a thread and the series' review data.
 */
async function mergeSplitSeries(
  tx: Transaction,
  projectId: number,
  mailIds: number[],
  user: AuthenticatedUser,
): Promise<void> {
  const where = { mails: { some: { id: { in: mailIds } } } };
  const [firstSeries, ...otherSeries] = await tx.series.findMany({ where, orderBy: { id: "asc" } });
  if (!firstSeries || otherSeries.length === 0) return;
  const data = otherSeries.map(({ anchorId }) => ({
    mailId: firstSeries.anchorId,
    change: { kind: "merge", mailId: anchorId } satisfies CorrectionChange,
    summary: "Merged the threads that a removed mail had linked",
    userId: user.id,
  }));
  await tx.correction.createMany({ data });
  await rebuildSeries(
    tx,
    projectId,
    [firstSeries, ...otherSeries].map(({ id }) => id),
  );
}

/** Deletes a mail's content and everything derived from it. Importing the mail again does not restore it. */
export async function deleteMail(projectId: number, messageId: string, user: AuthenticatedUser): Promise<void> {
  const where = { projectId, messageId: normalizeMessageId(messageId) };
  const mailCopies = await getDb().mail.findMany({ where, select: { id: true, seriesId: true } });
  if (!mailCopies[0]) throw new AppError("not-found", `The project has no mail ${messageId}.`);
  // This reads the mirror, so it runs before the locks are taken.
  const concernMoves = await planConcernMoves(
    await loadSeries(mailCopies[0].seriesId),
    mailCopies.map(({ id }) => id),
  );
  await withSessionLock("mirror", projectId, async () => {
    await withMailLock(projectId, async (tx) => {
      await acquireAdvisoryLock(tx, "runs", projectId);
      const mails = await tx.mail.findMany({ where });
      const seriesIds = mails.map(({ seriesId }) => seriesId);
      const seriesMails = await tx.mail.findMany({ where: { seriesId: seriesIds[0] }, select: { id: true } });
      await replaceMailsWithTombstones(tx, projectId, mails);
      await moveConcerns(tx, concernMoves, user.id);
      await rebuildSeries(tx, projectId, seriesIds);
      await mergeSplitSeries(
        tx,
        projectId,
        seriesMails.map(({ id }) => id),
        user,
      );
      await deleteTargetsAndRuns(tx, projectId, mails);
    });
    const gitDir = getMirrorDirectory(projectId);
    if (existsSync(gitDir)) await runGit(gitDir, ["prune", "--expire=now"]);
  });
}
