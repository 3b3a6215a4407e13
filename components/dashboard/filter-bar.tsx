import type { ReactNode } from "react";
import { getSeriesListUrl } from "@/lib/api/page-urls";
import { buildApiPath } from "@/lib/api/paths";
import { buildQueryString } from "@/lib/api/query-string";
import type { FacetCountsView, SavedFilterView } from "@/lib/api/schemas/dashboard";
import type { SeriesFilter } from "@/lib/api/schemas/queries";
import { formatSearchTerm } from "@/lib/presentation/series-list";
import { ApiForm } from "../ui/api-form";
import { InlineInputForm } from "../ui/inline-input-form";
import { Link } from "../ui/link";

interface Props {
  filter: SeriesFilter;
  projects: string[];
  counts: FacetCountsView;
  /** Null if the caller is not signed in. */
  savedFilters: SavedFilterView[] | null;
  feedUrl: string;
}

const MAX_VISIBLE_LABELS = 20;

const serializeFilter = ({ view, project, search, sort, order }: SeriesFilter): string =>
  buildQueryString({ view, project, search, sort, order });

/** Links that filter the list by project, Commitfest, label or saved filter. */
export function FilterBar({ filter, projects, counts, savedFilters, feedUrl }: Props): ReactNode {
  const { project } = filter;
  const groups: Record<string, [string, SeriesFilter][]> = {
    Project:
      projects.length > 1
        ? [
            ["all", { ...filter, project: undefined }],
            ...projects.map((name): [string, SeriesFilter] => [name, { ...filter, project: name }]),
          ]
        : [],
    Commitfest: counts.commitfests.map(({ name }) => [
      name,
      { view: "all", project, search: formatSearchTerm("commitfest", name) },
    ]),
    Label: counts.labels
      .slice(0, MAX_VISIBLE_LABELS)
      .map(({ name }) => [name, { view: "all", project, search: formatSearchTerm("label", name) }]),
    Saved: savedFilters?.map(({ name, filter }) => [name, { view: "all", ...filter }]) ?? [],
  };
  const activeSavedFilter = savedFilters?.find(
    (savedFilter) => serializeFilter({ view: "all", ...savedFilter.filter }) === serializeFilter(filter),
  );
  return (
    <div className="flex flex-wrap items-baseline gap-x-5 gap-y-1.5">
      {Object.entries(groups).map(
        ([title, choices]) =>
          choices.length > 0 && (
            <nav key={title} aria-label={title} className="flex flex-wrap items-baseline gap-1.5">
              <span className="text-muted">{title}</span>
              {choices.map(([name, targetFilter]) => (
                <Link
                  key={getSeriesListUrl(targetFilter) + name}
                  href={getSeriesListUrl(targetFilter)}
                  aria-current={serializeFilter(targetFilter) === serializeFilter(filter) ? "page" : undefined}
                  className="choice"
                >
                  {name}
                </Link>
              ))}
            </nav>
          ),
      )}
      <div className="ml-auto flex flex-wrap items-baseline gap-x-4">
        {activeSavedFilter && (
          <ApiForm
            path={buildApiPath("DELETE /account/filters", { formQuery: { name: activeSavedFilter.name } })}
            method="DELETE"
            submitLabel="Remove this filter"
            hasTextButton
          />
        )}
        {savedFilters && !activeSavedFilter && (
          <InlineInputForm
            label="Save this filter"
            field={["name", "Filter name"]}
            path={buildApiPath("POST /account/filters")}
            extraBody={{ filter }}
            submitLabel="Save"
          />
        )}
        <a href={feedUrl} title={savedFilters ? "Anyone who has this feed URL can read this list" : undefined}>
          Atom
        </a>
      </div>
    </div>
  );
}
