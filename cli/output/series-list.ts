import type { SeriesListItem } from "@/lib/api/schemas/dashboard";
import { summarizeListItemTests, summarizeOpenConcerns, summarizeTurn } from "@/lib/presentation/series-list";
import { EMPTY_SUMMARY, formatDiffStat, formatStatusSummary, formatVersionName } from "@/lib/presentation/summaries";
import { formatTable, truncateForTerminal } from "./terminal";

const COLUMN_FORMATTERS: Record<string, (series: SeriesListItem) => string> = {
  Series: ({ id }) => String(id),
  "Last mail": ({ updatedAt }) => updatedAt?.slice(0, 10) ?? EMPTY_SUMMARY.text,
  Version: ({ version }) => `${formatVersionName(version)} ${formatDiffStat(version)}`,
  Tests: (series) => formatStatusSummary(summarizeListItemTests(series)),
  Speed: ({ best, worst }) =>
    [worst, best].flatMap((result) => (result ? formatStatusSummary(result) : [])).join("  ") || EMPTY_SUMMARY.text,
  Concerns: (series) => formatStatusSummary(summarizeOpenConcerns(series)),
  "Waiting on": (series) => formatStatusSummary(summarizeTurn(series)),
};

/** Formats one line per series, followed by its action items and search match. Omits empty columns. */
export function formatSeriesList(items: readonly SeriesListItem[]): string {
  if (items.length === 0) return "No series matches.";
  const columns = Object.entries(COLUMN_FORMATTERS).filter(([, formatCell]) =>
    items.some((series) => formatCell(series) !== EMPTY_SUMMARY.text),
  );
  const rows = [
    columns.map(([name]) => name),
    ...items.map((series) => columns.map(([, formatCell]) => formatCell(series))),
  ];
  const [header = "", ...lines] = formatTable(rows.map((row) => [...row, "|"]))
    .split("\n")
    .map((line) => line.slice(0, -1));
  const width = process.stdout.columns;
  const itemLines = items.flatMap(({ title, labels, duties, match }, index) => [
    lines[index] +
      truncateForTerminal([title, ...labels.map((label) => `[${label}]`)].join(" "), width - header.length),
    ...duties.map(({ text }) => truncateForTerminal(`    ! ${text}`, width)),
    ...(match ? [truncateForTerminal(`    ${match.where}: ${match.parts.join("")}`, 2 * width)] : []),
  ]);
  return [`${header}Title`, ...itemLines].join("\n");
}
