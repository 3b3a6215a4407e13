// Formats benchmark results as plain-text tables that fit the width of a mail.

import type { BenchmarkComparison, BenchmarkResultView, Measure, ResultColumn } from "../api/schemas/performance";
import { formatShortSha, MAIL_WIDTH_COLUMNS, wrapText } from "../util/text";
import {
  describeBenchmarkMachine,
  describeLayoutRandomization,
  findMeasureResult,
  formatRatio,
  formatShortMeasureName,
  formatVerdict,
  listBenchmarkNames,
  listResultFlags,
  summarizeComparison,
} from "./benchmarks";
import { formatNumber } from "./summaries";

const COLUMN_GAP = "  ";

// Breaks long words, since a name may be a whole query without a space.
const wrapToMailWidth = (text: string, indent = ""): string[] => wrapText(text, { indent, breakLongWords: true });

function formatNumberToWidth(value: number | null, format: (value: number) => string, maxWidth: number): string {
  if (value === null) return "-";
  return format(value).length <= maxWidth ? format(value) : value.toExponential(maxWidth > 7 ? 2 : 0);
}

function formatResultCells(
  { base, value, gain, low, high, rounds, verdict }: BenchmarkComparison,
  metric: Measure["metric"],
): string[] {
  const formatRatioCell = (value: number | null): string =>
    formatNumberToWidth(value, (value) => formatRatio(value).replace("×", ""), 6);
  return [
    formatNumberToWidth(base, formatNumber, 10),
    formatNumberToWidth(value, formatNumber, 10),
    gain === null ? "-" : `${formatRatioCell(gain)}x`,
    low === null ? "-" : `${formatRatioCell(low)}-${formatRatioCell(high)}`,
    String(rounds),
    formatVerdict(verdict, metric),
  ];
}

function formatResultNotes(result: BenchmarkResultView): string[] {
  const { variant, againstVariant, message, verdict, resolution } = result;
  const resolutionNote =
    verdict === "inconclusive" && resolution && `smallest detectable effect ${Math.ceil(resolution * 100)}%`;
  const variantNote = variant && !againstVariant && verdict !== "error" && "the baseline ran without the variant";
  const sincePrevious = result.sincePrevious && summarizeComparison(result.sincePrevious, result.metric);
  const changeNote =
    (sincePrevious?.tone === "good" || sincePrevious?.tone === "bad") &&
    `${sincePrevious.text.replace("×", "x").replace("→", "->")} than the previous one`;
  const note = [...listResultFlags(result), changeNote, resolutionNote, variantNote, message]
    .filter(Boolean)
    .join("; ");
  return wrapToMailWidth(note, COLUMN_GAP + COLUMN_GAP);
}

/** A row name that is too long to fit beside its values goes on a separate line. */
function formatMeasureTable(measure: Measure, columns: readonly ResultColumn[]): string[] {
  const rows = columns.flatMap((column) => {
    const result = findMeasureResult(column, measure);
    return result
      ? [{ name: column.name, cells: formatResultCells(result, measure.metric), notes: formatResultNotes(result) }]
      : [];
  });
  if (rows.length === 0) return [];
  const tableRows = [{ name: "", cells: ["before", "after", "gain", "interval", "n", ""], notes: [] }, ...rows];
  const getColumnWidth = (columnIndex: number): number =>
    Math.max(...tableRows.map(({ cells }) => cells[columnIndex]?.length ?? 0));
  const formattedCells = tableRows.map(({ cells }) =>
    cells
      .map(
        (cell, columnIndex) =>
          COLUMN_GAP + cell[columnIndex === cells.length - 1 ? "padEnd" : "padStart"](getColumnWidth(columnIndex)),
      )
      .join(""),
  );
  const maxNameWidth = MAIL_WIDTH_COLUMNS - COLUMN_GAP.length - (formattedCells[0]?.length ?? 0);
  const nameWidth = Math.max(...tableRows.map(({ name }) => (name.length <= maxNameWidth ? name.length : 0)));
  const lines = tableRows.flatMap(({ name, notes }, rowIndex) => [
    ...(name.length > maxNameWidth ? wrapToMailWidth(name, COLUMN_GAP) : []),
    `${COLUMN_GAP}${(name.length > maxNameWidth ? "" : name).padEnd(nameWidth)}${formattedCells[rowIndex]}`.trimEnd(),
    ...notes,
  ]);
  const unit = measure.unit && measure.unit !== measure.metric ? ` (${measure.unit})` : "";
  return ["", ...wrapToMailWidth(formatShortMeasureName(measure) + unit), ...lines];
}

function formatMethodology(results: readonly BenchmarkResultView[]): string[] {
  const conditions = results.flatMap((result) => {
    const { machine, baseCommit } = result;
    if (!machine) return [];
    return [`Base ${formatShortSha(baseCommit ?? "")}, on ${describeBenchmarkMachine(machine)}, ${machine.compiler}.`];
  });
  const methodology = `Values are medians of n rounds, each of which ran all builds in a new random order. The gain is the
    Hodges-Lehmann estimate of the rounds' ratios, and above 1 is better. Its signed-rank interval is wide enough to keep the
    chance of any false positive in a run under 5%.`;
  return [
    "",
    ...wrapToMailWidth(
      [methodology, ...new Set([...results.map(describeLayoutRandomization), ...conditions])].join(" "),
    ),
  ];
}

function formatBenchmarkSection(
  name: string,
  measures: readonly Measure[],
  columns: readonly ResultColumn[],
): string[] {
  const isInBenchmark = (measure: Measure): boolean => measure.name === name;
  const measuredColumns = columns.filter(({ benchmarks }) => benchmarks.some(isInBenchmark));
  const lines = [...new Set(measuredColumns.map(({ against }) => against))].flatMap((against) => {
    const comparableColumns = measuredColumns.filter((column) => column.against === against);
    return [
      "",
      ...wrapToMailWidth(`${name}, against ${against}`),
      ...measures.filter(isInBenchmark).flatMap((measure) => formatMeasureTable(measure, comparableColumns)),
    ];
  });
  return lines.length > 0
    ? [...lines, ...formatMethodology(measuredColumns.flatMap(({ benchmarks }) => benchmarks.filter(isInBenchmark)))]
    : [];
}

/** Formats the tables and the methodology of each benchmark that has a result. */
export function formatMailTables(measures: readonly Measure[], columns: readonly ResultColumn[]): string {
  const lines = listBenchmarkNames(measures).flatMap((name) => formatBenchmarkSection(name, measures, columns));
  return lines.slice(1).join("\n");
}
