import { type Caller, isAuthenticatedUser } from "../../accounts/roles";
import type { ConcernView } from "../../api/schemas/review";
import { loadVersionTrees } from "../../changes/patched-tree";
import { getDb, type Transaction } from "../../db/client";
import type { Prisma } from "../../db/generated/client";
import type { DiffLine } from "../../diff/schemas";
import { findNextChangedVersion } from "../../presentation/review";
import type { StoredSeries } from "../../series/queries/load-series";
import { findVersionByMailId } from "../../series/queries/series-accessors";
import { AppError } from "../../util/app-error";
import { ensureConcernLocations } from "./locations";

type ConcernRow = Prisma.ConcernGetPayload<{
  include: { events: { include: { user: true } }; mail: { select: { seriesId: true } } };
}>;

/** Loads the published concerns and events, plus the drafts of `userId`. */
export function loadConcernRows(
  tx: Transaction,
  seriesIds: number[],
  userId = "",
  concernId?: number,
): Promise<ConcernRow[]> {
  const visibleEventFilter = { OR: [{ isDraft: false }, { userId }] };
  return tx.concern.findMany({
    where: { id: concernId, mail: { seriesId: { in: seriesIds } }, events: { some: visibleEventFilter } },
    include: {
      mail: { select: { seriesId: true } },
      events: {
        where: visibleEventFilter,
        include: { user: true },
        orderBy: [{ isDraft: "asc" }, { createdAt: "asc" }, { id: "asc" }],
      },
    },
    orderBy: { id: "asc" },
  });
}

export async function resolveConcernViews(series: StoredSeries, rows: readonly ConcernRow[]): Promise<ConcernView[]> {
  const isAnchoredToCode = ({ path, patchId, changeAtMove }: ConcernRow): boolean =>
    path !== null || patchId !== null || changeAtMove !== null;
  const trees = rows.some(isAnchoredToCode) ? await loadVersionTrees(series, series.versions) : [];
  const findMessageId = (id: number | null): string | null =>
    series.mails.find((mail) => mail.id === id)?.messageId ?? null;
  const views: ConcernView[] = [];
  for (const row of rows) {
    const { id, title, topic, weight, revision, path, line, endLine, symbol, test, measure, passage } = row;
    const version = findVersionByMailId(series, row.mailId);
    const locations = isAnchoredToCode(row) ? await ensureConcernLocations(series, trees, row) : [];
    const history = row.events.map(({ id, state, edit, note, isDraft, revision, user, ...event }) => ({
      ...{ id, state, edit, note, isDraft, revision, by: user.name, byId: user.id },
      version: findVersionByMailId(series, event.mailId)?.number ?? null,
      mail: findMessageId(event.citedMailId),
      date: event.createdAt.toISOString(),
    }));
    const lastStateEvent = history.findLast(({ state, isDraft }) => state && !isDraft);
    // A state that was set on a removed version predates the version that the concern was moved to.
    const firstVersionNumber = row.changeAtMove ? 0 : (version?.number ?? 0);
    views.push({
      ...{ id, title, topic, weight, revision, places: locations, history },
      state: lastStateEvent?.state ?? "open",
      changedIn: findNextChangedVersion(locations, lastStateEvent?.version ?? firstVersionNumber),
      isDraft: !lastStateEvent,
      anchor: {
        ...{ path, line, endLine, symbol, test, measure, passage },
        version: version?.number ?? null,
        patch: (version?.patchIds.indexOf(row.patchId ?? 0) ?? -1) + 1 || null,
        mail: findMessageId(row.passageMailId),
        code: row.code as unknown as DiffLine[],
      },
    });
  }
  return views;
}

/** The concerns of a series, with the caller's own drafts. */
export async function loadConcerns(series: StoredSeries, caller: Caller, concernId?: number): Promise<ConcernView[]> {
  return resolveConcernViews(
    series,
    await loadConcernRows(getDb(), [series.id], isAuthenticatedUser(caller) ? caller.id : undefined, concernId),
  );
}

export async function loadConcern(series: StoredSeries, concernId: number, caller: Caller): Promise<ConcernView> {
  const [concern] = await loadConcerns(series, caller, concernId);
  if (!concern) throw new AppError("not-found", `The series has no concern ${concernId}.`);
  return concern;
}
