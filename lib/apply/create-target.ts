import { existsSync } from "node:fs";
import { loadBlob } from "../db/blobs";
import { getDb } from "../db/client";
import { publishSeriesChange } from "../db/events";
import type { Target } from "../db/generated/client";
import { applyPatches, type MailedPatch } from "../git/apply-patches";
import { listChangedFiles } from "../git/changed-files";
import { getMirrorDirectory, hasCommit, runGit } from "../git/commands";
import { fetchLatestTip } from "../git/mirror";
import { refreshMirror } from "../git/mirror-refresh";
import { ensurePinnedTip, updatePinnedTip } from "../git/pinned-tip";
import type { JobSource } from "../runner-protocol/jobs";
import type { StoredMail, StoredSeries } from "../series/queries/load-series";
import { loadScannedTips } from "../upstream/commit-scan";
import { indexLinkedCommits, storeCommitMatches } from "../upstream/commit-store";
import { AppError } from "../util/app-error";
import { formatShortSha } from "../util/text";
import { applyToBestBase, type BaseCommitHints } from "./base-selection";

type MailMetadata = Pick<StoredMail, "senderName" | "senderAddress" | "date" | "baseCommit">;

/** The input from which a target is created. */
export interface ApplyInput extends Pick<BaseCommitHints, "reviewerBase" | "versionBase" | "branchHint"> {
  key: string;
  mail: MailMetadata;
  patches: readonly {
    mailId: number;
    contentHash: string;
    filename: string | null;
    subject: string | null;
    mail: MailMetadata;
  }[];
  /** The version's or trial's own mails. Patches from any other mail are inherited. */
  mailIds: readonly number[];
  prerequisitePatchCount: number;
  isAutoTriggered: boolean;
}

export function loadMailedPatches({
  patches,
  mailIds,
}: Pick<ApplyInput, "patches" | "mailIds">): Promise<MailedPatch[]> {
  return Promise.all(
    patches.map(async (patch, index) => ({
      bytes: await loadBlob(patch.contentHash),
      name: patch.filename ?? `Patch ${index + 1}`,
      subject: patch.subject,
      sender: { name: patch.mail.senderName, address: patch.mail.senderAddress },
      date: patch.mail.date,
      isInherited: !mailIds.includes(patch.mailId),
    })),
  );
}

export async function createTarget({ project, id }: StoredSeries, input: ApplyInput): Promise<Target> {
  const { key, mail, patches, prerequisitePatchCount, isAutoTriggered } = input;
  const gitDir = getMirrorDirectory(project.id);
  const pinnedTip = await ensurePinnedTip(project.id);
  if (input.reviewerBase && !(await hasCommit(gitDir, input.reviewerBase))) {
    const cause = `The base ${formatShortSha(input.reviewerBase)} that a reviewer chose is not in the repository.`;
    throw new AppError("failed", `${cause} Choose another base, or undo that correction.`);
  }
  const { result, isLatestTip, matches } = await applyToBestBase(gitDir, await loadMailedPatches(input), {
    ...input,
    declaredBase:
      [mail, ...patches.map((patch) => patch.mail)].find(({ baseCommit }) => baseCommit)?.baseCommit ?? null,
    mailDate: mail.date,
    projectBranch: project.branch ?? "",
    pinnedTip,
    fetchLatestTip: () => fetchLatestTip(project),
  });
  const { base, commits, state } = result;
  if (isLatestTip && state === "applied") await updatePinnedTip(project, base);
  await storeCommitMatches(project.id, matches);
  if (matches.length > 0 && (await loadScannedTips(getDb(), project.id))) await indexLinkedCommits(project, []);
  const files =
    state === "applied"
      ? await listChangedFiles(gitDir, commits[prerequisitePatchCount - 1] ?? base, commits.at(-1) ?? base)
      : [];
  const target = await getDb().target.create({
    data: {
      ...result,
      ...(state === "applied" &&
        files.length === 0 && { state: "empty", note: "The patches change nothing on top of their prerequisites." }),
      projectId: project.id,
      key,
      prerequisitePatchCount,
      files,
      baseTree: await runGit(gitDir, ["rev-parse", `${base}^{tree}`]),
      mailIds: [...new Set(patches.map(({ mailId }) => mailId))],
      autoTriggeredAt: isAutoTriggered ? new Date() : null,
    },
  });
  await publishSeriesChange(getDb(), id);
  return target;
}

/** The mirror is not part of a backup, so a target may have lost its commits. */
export async function restoreTargetCommits(
  { project }: StoredSeries,
  input: ApplyInput,
  { base, head }: JobSource,
): Promise<void> {
  const gitDir = getMirrorDirectory(project.id);
  if (existsSync(gitDir) && (await hasCommit(gitDir, head.commit))) return;
  await refreshMirror(project);
  if (!(await hasCommit(gitDir, base.commit))) {
    throw new AppError(
      "failed",
      `The repository no longer contains commit ${formatShortSha(base.commit)}, the base of an applied version.`,
    );
  }
  const { state, commits, trees } = await applyPatches(gitDir, base.commit, await loadMailedPatches(input));
  // A mail that was parsed again may have a different date, which changes the commit IDs.
  if (state === "applied" && commits.at(-1) !== head.commit)
    await getDb().target.updateMany({
      where: { projectId: project.id, key: input.key },
      data: { commits, trees },
    });
}
