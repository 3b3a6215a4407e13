import type { AuthenticatedUser } from "../accounts/roles";
import type { ImportResultView } from "../api/schemas/series";
import { DAY_MS } from "../config/limits";
import { refreshSeriesSummaries } from "../dashboard/summaries/refresh-summaries";
import { getDb } from "../db/client";
import type { Prisma, Project } from "../db/generated/client";
import { updateSeriesAndReplan } from "../queue/job-queue";
import { subscribeToSeries } from "../review/triage/subscriptions";
import { watchSeries } from "../series/watch-series";
import { linkCommitsToSeries } from "../upstream/commit-scan";

/** Older series are not watched automatically, so that following a list does not build its whole history. */
const AUTO_WATCH_MAX_AGE_MS = 7 * DAY_MS;

/** No user requested these versions, so the daily quota of automatic builds applies to them. */
export async function watchSeriesAutomatically(filter: Prisma.SeriesWhereInput): Promise<void> {
  await getDb().$transaction((tx) =>
    updateSeriesAndReplan(tx, { ...filter, watched: false, versions: { some: {} } }, { watched: true }),
  );
}

/** `watch` is the user who requested builds of the imported series, or "live" if a followed list watches new series. */
export async function finishImport(
  project: Project,
  importResult: ImportResultView,
  watch: AuthenticatedUser | "live" | false = false,
): Promise<ImportResultView> {
  const seriesIds = importResult.series.map(({ id }) => id);
  if (typeof watch === "object") {
    await watchSeries(seriesIds);
    await subscribeToSeries(seriesIds, watch);
  }
  if (watch === "live")
    await watchSeriesAutomatically({
      id: { in: seriesIds },
      lastMailAt: { gt: new Date(Date.now() - AUTO_WATCH_MAX_AGE_MS) },
    });
  if (project.repo && importResult.added > 0) await linkCommitsToSeries(project, seriesIds);
  await refreshSeriesSummaries("all");
  return importResult;
}
