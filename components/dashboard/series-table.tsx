// A client component, so that the RSC payload contains each row as data instead of a second copy of its markup.
"use client";

import type { ReactNode } from "react";
import { getSeriesHref, getSeriesListUrl, resolvePagePath } from "@/lib/api/page-urls";
import { buildApiPath } from "@/lib/api/paths";
import type { SearchMatchView, SeriesListItem } from "@/lib/api/schemas/dashboard";
import type { SeriesFilter } from "@/lib/api/schemas/queries";
import type { SeriesSortKey } from "@/lib/api/series-filters";
import {
  formatSearchTerm,
  resolveSortOptions,
  summarizeListItemTests,
  summarizeOpenConcerns,
  summarizeTurn,
} from "@/lib/presentation/series-list";
import { EMPTY_SUMMARY, formatDiffStat, formatVersionName, type StatusSummary } from "@/lib/presentation/summaries";
import { formatCount } from "@/lib/util/text";
import { ApiForm } from "../ui/api-form";
import { FormattedDate } from "../ui/formatted-date";
import { Link } from "../ui/link";
import { StatusText } from "../ui/status-text";

const MAX_VISIBLE_ACTION_ITEMS = 3;

const COLUMNS: [string, SeriesSortKey?][] = [
  ["Series", "title"],
  ["Version", "size"],
  ["Tests"],
  ["Speed", "gain"],
  ["Concerns", "concerns"],
  ["Waiting on"],
  ["Last mail", "updated"],
];

function SortableHeaders({ filter }: { filter: SeriesFilter }): ReactNode {
  const { sort: currentSort, order } = resolveSortOptions(filter);
  return COLUMNS.map(([name, sort]) => {
    const isCurrent = sort === currentSort;
    const href = getSeriesListUrl({
      ...filter,
      sort,
      order: isCurrent ? (order === "asc" ? "desc" : "asc") : undefined,
    });
    return (
      <th
        key={name}
        scope="col"
        aria-sort={isCurrent ? `${order}ending` : undefined}
        data-empty={sort ? undefined : ""}
        className="whitespace-nowrap"
      >
        {sort ? (
          <Link href={href} title={`Sort by ${sort}`} className="text-ink">
            {name}
            {isCurrent && (order === "asc" ? " ↑" : " ↓")}
          </Link>
        ) : (
          name
        )}
      </th>
    );
  });
}

function SearchSnippet({
  seriesId,
  match: { where: matchLocation, page, parts },
}: {
  seriesId: number;
  match: SearchMatchView;
}): ReactNode {
  return (
    <div className="max-w-3xl font-normal text-xs">
      <Link href={resolvePagePath(seriesId, page)} className="underline">
        {matchLocation}
      </Link>
      : {Array.from(parts.entries(), ([index, part]) => (index % 2 ? <mark key={index}>{part}</mark> : part))}
    </div>
  );
}

function ActionItemList({ series: { id, duties: actionItems } }: { series: SeriesListItem }): ReactNode {
  return (
    <div className="flex flex-wrap gap-x-4 font-normal text-xs leading-5">
      {actionItems.slice(0, MAX_VISIBLE_ACTION_ITEMS).map(({ text, page }) => (
        <StatusText key={page + text} summary={{ tone: "warning", text }} href={resolvePagePath(id, page)} wraps />
      ))}
      {actionItems.length > MAX_VISIBLE_ACTION_ITEMS && (
        <span className="text-muted">and {actionItems.length - MAX_VISIBLE_ACTION_ITEMS} more</span>
      )}
      <ApiForm
        path={buildApiPath("POST /series/{series}/visits", { series: id })}
        extraBody={{ done: true }}
        submitLabel="Done"
        hasTextButton
      />
    </div>
  );
}

function StatusCell({ summary, href }: { summary: StatusSummary; href?: string }): ReactNode {
  if (summary.text === EMPTY_SUMMARY.text)
    return (
      <td data-empty="" className="text-muted">
        {summary.text}
      </td>
    );
  return (
    <td>
      <StatusText summary={summary} href={href} />
    </td>
  );
}

function SeriesRow({ series, showsProject }: { series: SeriesListItem; showsProject: boolean }): ReactNode {
  const { id, version, best, worst, unread: unreadCount, reviewers, match } = series;
  const details = [
    showsProject && series.project,
    version.senderName,
    ...series.commitfest,
    reviewers.length > 0 && `assigned to ${reviewers.join(", ")}`,
  ];
  return (
    <tr>
      <th scope="row" className="w-full wrap-anywhere">
        <Link
          href={getSeriesHref(id)}
          data-stop="line"
          className={unreadCount > 0 ? "font-semibold text-ink" : "font-normal text-ink"}
        >
          {series.title}
        </Link>
        {series.labels.map((label) => (
          <Link
            key={label}
            href={getSeriesListUrl({ search: formatSearchTerm("label", label) })}
            className="tag ml-1.5 font-normal"
          >
            {label}
          </Link>
        ))}
        <small>{details.filter(Boolean).join(" · ")}</small>
        {match && <SearchSnippet seriesId={id} match={match} />}
        {series.duties.length > 0 && <ActionItemList series={series} />}
      </th>
      <td className="whitespace-nowrap" title={formatCount(version.patches, "patch", "patches")}>
        {formatVersionName(version)}
        <small>{formatDiffStat(version)}</small>
      </td>
      <StatusCell summary={summarizeListItemTests(series)} href={getSeriesHref(id, `tests/${version.number}`)} />
      {best || worst ? (
        <td>
          {[worst, best].map(
            (result) =>
              result && (
                <div key={result.measure} title={result.measure}>
                  <StatusText summary={result} href={getSeriesHref(id, "performance")} />
                </div>
              ),
          )}
        </td>
      ) : (
        <StatusCell summary={EMPTY_SUMMARY} />
      )}
      <StatusCell summary={summarizeOpenConcerns(series)} href={getSeriesHref(id, "concerns")} />
      <td title={series.turn.reason} data-label={series.states.includes("open") ? "waiting on " : undefined}>
        <StatusText summary={summarizeTurn(series)} />
      </td>
      <td className="whitespace-nowrap">
        <FormattedDate date={series.updatedAt} />
        <small>
          {unreadCount > 0 ? (
            <Link href={getSeriesHref(id, "thread?unread")}>{`${unreadCount} unread`}</Link>
          ) : (
            formatCount(series.mails, "mail")
          )}
        </small>
      </td>
    </tr>
  );
}

export function SeriesTable({
  items,
  filter,
  showsProject,
}: {
  items: SeriesListItem[];
  filter: SeriesFilter;
  showsProject: boolean;
}): ReactNode {
  return (
    <div className="box overflow-x-auto">
      <table aria-label="Series" className="grid-table cards">
        <thead>
          <tr>
            <SortableHeaders filter={filter} />
          </tr>
        </thead>
        <tbody>
          {items.map((series) => (
            <SeriesRow key={series.id} series={series} showsProject={showsProject} />
          ))}
        </tbody>
      </table>
    </div>
  );
}
