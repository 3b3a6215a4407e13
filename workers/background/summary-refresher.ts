import { invalidateLiveSeriesSummaries, refreshSeriesSummaries } from "@/lib/dashboard/summaries/refresh-summaries";
import { logError } from "@/lib/db/error-log";
import { subscribeToEvents } from "@/lib/db/events";

/** The interval at which the dashboard is updated during a long import. */
const BULK_REFRESH_INTERVAL_MS = 30_000;

/** Refreshes the summary of each series that changes. Returns a function that stops the refresher. */
export async function startSummaryRefresher(): Promise<() => void> {
  let isStopped = false;
  const refresh = (scope: "urgent" | "all"): Promise<void> =>
    refreshSeriesSummaries(scope).catch((error) => (isStopped ? undefined : logError("listings", error)));
  await invalidateLiveSeriesSummaries();
  const unsubscribe = subscribeToEvents(["stale"], () => refresh("urgent"));
  const timer = setInterval(refresh, BULK_REFRESH_INTERVAL_MS, "all");
  void refresh("all");
  return () => {
    isStopped = true;
    unsubscribe();
    clearInterval(timer);
  };
}
