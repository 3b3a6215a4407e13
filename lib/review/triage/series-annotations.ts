import type { AuthenticatedUser } from "../../accounts/roles";
import type { TriageView } from "../../api/schemas/review";
import { LIMITS } from "../../config/limits";
import { acquireAdvisoryLock, getDb, type Transaction } from "../../db/client";
import { publishSeriesChange } from "../../db/events";
import type { AnnotationKind, SeriesAnnotation } from "../../db/generated/client";
import type { StoredSeries } from "../../series/queries/load-series";
import { getLastMailId, getSeriesVersion } from "../../series/queries/series-accessors";
import { AppError } from "../../util/app-error";

export type StoredSeriesAnnotation = SeriesAnnotation & { seriesId: number; userName: string };

export function loadSeriesAnnotations(
  tx: Transaction,
  seriesIds: readonly number[],
): Promise<StoredSeriesAnnotation[]> {
  return tx.$queryRaw`
    select annotation.*, "seriesId", account.name as "userName"
    from "SeriesAnnotation" annotation join "Mail" mail on mail.id = "mailId" join "User" account on account.id = "userId"
    where "seriesId" = any(${seriesIds}::int[]) order by annotation.id`;
}

/** Deduplicates labels and reviewers, since merged series may each have the same annotation. */
export function computeTriage({ versions }: StoredSeries, annotations: readonly StoredSeriesAnnotation[]): TriageView {
  const { label = [], reviewer = [], closed = [] } = Object.groupBy(annotations, ({ kind }) => kind);
  const closure = closed.findLast(({ mailId }) => versions.at(-1)?.mailIds.includes(mailId));
  return {
    labels: [...new Set(label.map(({ text }) => text))].sort(),
    reviewers: [...new Map(reviewer.map(({ userId: id, userName: name }) => [id, { id, name }])).values()],
    closed: closure ? { by: closure.userName, reason: closure.text, date: closure.createdAt.toISOString() } : null,
  };
}

/** Adds or removes an annotation. Labels and closures are shared by all users; the other kinds are per user. */
export function setSeriesAnnotation(
  series: StoredSeries,
  kind: AnnotationKind,
  isSet: boolean,
  user: AuthenticatedUser,
  text = "",
): Promise<TriageView> {
  const identityFilter = kind === "label" ? { text } : kind === "closed" ? {} : { userId: user.id };
  const mailId = kind === "closed" && isSet ? getSeriesVersion(series.versions).mailId : series.anchorId;
  return getDb().$transaction(async (tx) => {
    await acquireAdvisoryLock(tx, "marks", series.id);
    await tx.seriesAnnotation.deleteMany({ where: { mail: { seriesId: series.id }, kind, ...identityFilter } });
    if (isSet)
      await tx.seriesAnnotation.create({
        data: { mailId, kind, text, afterId: getLastMailId(series), userId: user.id },
      });
    const triage = computeTriage(series, await loadSeriesAnnotations(tx, [series.id]));
    if (isSet && kind === "label" && triage.labels.length > LIMITS.labelsPerSeries)
      throw new AppError("too-large", `A series can have at most ${LIMITS.labelsPerSeries} labels. Remove one first.`);
    await publishSeriesChange(tx, series.id);
    return triage;
  });
}
