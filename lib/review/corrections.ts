import type { AuthenticatedUser } from "../accounts/roles";
import type { NewCorrection } from "../api/schemas/requests";
import type { CorrectionView } from "../api/schemas/series";
import { getDb, type Transaction } from "../db/client";
import { publishSeriesChange } from "../db/events";
import { fetchUpstreamCommit } from "../git/resolve-revisions";
import { formatPatchName } from "../presentation/summaries";
import type { CorrectionChange } from "../series/derive/types";
import { withMailLock } from "../series/ingest/mail-lock";
import { rebuildSeries } from "../series/ingest/store-versions";
import type { StoredPatch, StoredSeries } from "../series/queries/load-series";
import { loadSeriesByReference } from "../series/queries/resolve-series";
import { getComparedRef, getMailByMessageId, getPatchById, getSeriesVersion } from "../series/queries/series-accessors";
import { AppError } from "../util/app-error";
import { formatShortSha } from "../util/text";

interface CorrectionDraft {
  mailId: number;
  change: CorrectionChange;
  summary: string;
  /** A second series that the correction affects. */
  otherSeriesId?: number;
}

export function formatPatchCorrectionSummary(
  change: Extract<CorrectionChange, { patchIds: number[] }>,
  patches: readonly Pick<StoredPatch, "filename" | "subject">[],
): string {
  const names = patches.map(formatPatchName).join(", ");
  return change.kind === "order"
    ? `Reordered patches: ${names}`
    : `Marked ${names} as a ${change.role.replace("-", " ")}`;
}

function buildRoleCorrection(
  series: StoredSeries,
  role: "version" | "side-patch",
  patchIds: number[],
): CorrectionDraft {
  const patches = patchIds.map((id) => getPatchById(series, id));
  const change = { kind: "role", role, patchIds } as const;
  return { mailId: patches[0]?.mailId ?? 0, change, summary: formatPatchCorrectionSummary(change, patches) };
}

function buildOrderCorrection(series: StoredSeries, versionNumber: number, patchIds: number[]): CorrectionDraft {
  const version = getSeriesVersion(series.versions, versionNumber);
  if (String(patchIds.toSorted()) !== String(version.patchIds.toSorted())) {
    throw new AppError(
      "bad-input",
      `List each of the ${version.patchIds.length} patches of version ${versionNumber} exactly once.`,
    );
  }
  const [change, patches] = [{ kind: "order", patchIds } as const, patchIds.map((id) => getPatchById(series, id))];
  return { mailId: version.mailId, change, summary: formatPatchCorrectionSummary(change, patches) };
}

function buildSplitCorrection(series: StoredSeries, messageId: string): CorrectionDraft {
  const mail = getMailByMessageId(series, messageId);
  return { mailId: mail.id, change: { kind: "split" }, summary: "Split this series off another" };
}

function buildMergeCorrection(series: StoredSeries, otherSeries: StoredSeries): CorrectionDraft {
  if (otherSeries.id === series.id || otherSeries.projectId !== series.projectId) {
    throw new AppError("bad-input", `Choose another series of the project ${series.project.name}.`);
  }
  const change = { kind: "merge", mailId: otherSeries.anchorId } as const;
  return {
    mailId: series.anchorId,
    change,
    summary: `Merged series ${otherSeries.id} and ${series.id}`,
    otherSeriesId: otherSeries.id,
  };
}

async function resolveCorrectionRequest(
  series: StoredSeries,
  request: NewCorrection,
  user: AuthenticatedUser,
): Promise<CorrectionDraft> {
  switch (request.kind) {
    case "version":
    case "side-patch":
      return buildRoleCorrection(series, request.kind, request.patches);
    case "order":
      return buildOrderCorrection(series, request.version, request.patches);
    case "base": {
      const { mailId } = getSeriesVersion(series.versions, request.version);
      const commit = await fetchUpstreamCommit(series.project, request.base);
      return {
        mailId,
        change: { kind: "base", commit },
        summary: `Set the base of version ${request.version} to ${formatShortSha(commit)}`,
      };
    }
    case "split":
      return buildSplitCorrection(series, request.mail);
    case "merge":
      return buildMergeCorrection(series, await loadSeriesByReference(request.series, user));
  }
}

async function loadSeriesIdOfMail(tx: Transaction, mailId: number): Promise<number> {
  return (await tx.mail.findUniqueOrThrow({ where: { id: mailId } })).seriesId;
}

/** Returns the ID of the series that contains the corrected mail afterwards. */
export async function createCorrection(
  series: StoredSeries,
  request: NewCorrection,
  user: AuthenticatedUser,
): Promise<number> {
  if (series.versions.some(getComparedRef))
    throw new AppError(
      "bad-input",
      "This series compares git refs and cannot be corrected. Create a new comparison instead.",
    );
  const { otherSeriesId, ...data } = await resolveCorrectionRequest(series, request, user);
  return withMailLock(series.projectId, async (tx) => {
    await tx.correction.create({ data: { ...data, userId: user.id } });
    await rebuildSeries(tx, series.projectId, [await loadSeriesIdOfMail(tx, data.mailId), otherSeriesId ?? series.id]);
    const seriesId = await loadSeriesIdOfMail(tx, data.mailId);
    if (request.kind === "split" && seriesId === (await loadSeriesIdOfMail(tx, series.anchorId))) {
      throw new AppError(
        "bad-input",
        "Nothing would be split off. Choose a later mail, or undo the merge that added this one.",
      );
    }
    await publishSeriesChange(tx, series.id);
    return seriesId;
  });
}

export function deleteCorrection({ id: seriesId, projectId }: StoredSeries, correctionId: number): Promise<number> {
  return withMailLock(projectId, async (tx) => {
    const correction = await tx.correction.findFirst({ where: { id: correctionId, mail: { seriesId } } });
    if (!correction) throw new AppError("not-found", `The series has no correction ${correctionId}.`);
    await tx.correction.delete({ where: { id: correctionId } });
    await rebuildSeries(tx, projectId, [seriesId]);
    await publishSeriesChange(tx, seriesId);
    return loadSeriesIdOfMail(tx, correction.mailId);
  });
}

export async function loadCorrections(seriesId: number): Promise<CorrectionView[]> {
  const rows = await getDb().correction.findMany({
    where: { mail: { seriesId } },
    include: { user: true },
    orderBy: { id: "asc" },
  });
  return rows.map(({ id, summary, user, createdAt }) => ({
    id,
    summary,
    by: user.name,
    date: createdAt.toISOString(),
  }));
}
