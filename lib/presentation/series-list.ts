// Formats series lists for pages, the CLI and feeds.

import type { SeriesListItem } from "../api/schemas/dashboard";
import type { SeriesFilter } from "../api/schemas/queries";
import type { SeriesListView } from "../api/series-filters";
import { formatCount } from "../util/text";
import { describeTurn } from "./review";
import { EMPTY_SUMMARY, formatDiffStat, type StatusSummary } from "./summaries";

export const SERIES_LIST_VIEW_LABELS: Record<SeriesListView, string> = {
  "your-turn": "Your turn",
  open: "Open",
  ready: "Ready",
  "needs-review": "Needs review",
  regressed: "Regressed",
  "needs-rebase": "Needs rebase",
  committed: "Committed",
  all: "All",
};

export function formatSearchTerm(operator: string, value: string): string {
  return `${operator}:${value.includes(" ") ? `"${value}"` : value}`;
}

export function formatFilterName({ view = "all", project, search }: SeriesFilter): string {
  return [SERIES_LIST_VIEW_LABELS[view], project, search].filter(Boolean).join(" · ");
}

export function summarizeTurn({ turn, states }: SeriesListItem): StatusSummary {
  if (states.includes("committed")) return { tone: "good", text: "committed" };
  const inactiveState = states.find((state) => state === "closed" || state === "dormant");
  return { tone: "plain", text: inactiveState ?? (turn.who === "nobody" ? EMPTY_SUMMARY.text : turn.who) };
}

export function summarizeOpenConcerns({ openConcerns }: SeriesListItem): StatusSummary {
  return openConcerns > 0 ? { tone: "warning", text: `${openConcerns} open` } : EMPTY_SUMMARY;
}

export function describeSeriesListItem(series: SeriesListItem): string {
  const { version, tests, best, worst, openConcerns, turn, duties } = series;
  return [
    ...duties.map(({ text }) => text),
    describeTurn(turn),
    `${formatCount(version.patches, "patch", "patches")}, ${formatDiffStat(version)}`,
    tests.text !== EMPTY_SUMMARY.text && `Tests: ${tests.text}`,
    ...[worst, best].map((result) => result && `${result.measure}: ${result.text}`),
    openConcerns > 0 && formatCount(openConcerns, "open concern"),
  ]
    .filter(Boolean)
    .join(". ");
}

export function summarizeListItemTests({ tests, states }: SeriesListItem): StatusSummary {
  return states.includes("needs-rebase") && tests.tone !== "bad" ? { tone: "warning", text: "needs rebase" } : tests;
}

export function resolveSortOptions({
  sort = "updated",
  order = sort === "title" ? "asc" : "desc",
}: SeriesFilter): Required<Pick<SeriesFilter, "sort" | "order">> {
  return { sort, order };
}
