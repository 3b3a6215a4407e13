import type { ReactNode } from "react";
import { getSeriesListUrl } from "@/lib/api/page-urls";
import type { SeriesFilter } from "@/lib/api/schemas/queries";
import type { SeriesListView } from "@/lib/api/series-filters";
import { SERIES_LIST_VIEW_LABELS } from "@/lib/presentation/series-list";
import { EmptyState } from "../ui/empty-state";
import { Link } from "../ui/link";

const EMPTY_VIEW_MESSAGES: Record<SeriesListView, [string, string]> = {
  "your-turn": [
    "Nothing is waiting on you",
    "This view lists new versions of series that you reviewed, concerns to verify and replies to you. If you post from other addresses, add them on your account page.",
  ],
  open: ["No open series", "Every series is committed, closed, or has been inactive for 90 days."],
  ready: [
    "Nothing is ready",
    "A series is listed here once it has no blockers, and has a Reviewed-by trailer or is marked ready in its Commitfest.",
  ],
  "needs-review": ["Nothing needs review", "No open series is waiting on reviewers."],
  regressed: ["Nothing has regressed", "No watched series fails to build, breaks a test or slows a benchmark."],
  "needs-rebase": ["Nothing needs a rebase", "Each watched series still applies."],
  committed: ["Nothing is committed", "A series is listed here once upstream has committed its patches."],
  all: ["No series", "No imported mail contains a patch."],
};

export function EmptySeriesList({ filter, view }: { filter: SeriesFilter; view: SeriesListView }): ReactNode {
  const allSeriesLink = view !== "all" && (
    <Link href={getSeriesListUrl({ ...filter, view: "all" })}>Switch to all series.</Link>
  );
  const [title, text] = filter.search
    ? [
        `Nothing matches${view === "all" ? "" : ` in ${SERIES_LIST_VIEW_LABELS[view]}`}`,
        "A series must contain every search word. Press ? for the search operators.",
      ]
    : EMPTY_VIEW_MESSAGES[view];
  return (
    <EmptyState title={title}>
      {text} {allSeriesLink}
    </EmptyState>
  );
}
