import type { ReactNode } from "react";
import { getSeriesListUrl } from "@/lib/api/page-urls";
import type { FacetCountsView } from "@/lib/api/schemas/dashboard";
import type { SeriesFilter } from "@/lib/api/schemas/queries";
import { SERIES_LIST_VIEWS } from "@/lib/api/series-filters";
import { SERIES_LIST_VIEW_LABELS } from "@/lib/presentation/series-list";
import { Link } from "../ui/link";

export function ViewTabs({
  filter,
  counts,
  hasAccount,
}: {
  filter: SeriesFilter;
  counts: FacetCountsView;
  hasAccount: boolean;
}): ReactNode {
  return (
    <nav aria-label="Views" className="tabs">
      {SERIES_LIST_VIEWS.filter((view) => hasAccount || view !== "your-turn").map((view) => {
        // The counts ignore the search, so they are hidden while one is active.
        const count = filter.search ? 0 : counts.states.find(({ name }) => name === view)?.count;
        return (
          <Link
            key={view}
            href={getSeriesListUrl({ ...filter, view })}
            aria-current={view === filter.view ? "page" : undefined}
          >
            {SERIES_LIST_VIEW_LABELS[view]}{" "}
            {count ? <span className={view === "your-turn" ? "count" : "font-normal text-xs"}>{count}</span> : null}
          </Link>
        );
      })}
    </nav>
  );
}
