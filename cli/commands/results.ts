import type { Command } from "commander";
import type { BaseHistory, MeasureVerdictCounts, SeriesEffectView } from "@/lib/api/schemas/dashboard";
import { formatValueChange } from "@/lib/presentation/benchmarks";
import { formatNumber, formatStatusSummary } from "@/lib/presentation/summaries";
import { formatCount, formatShortSha } from "@/lib/util/text";
import { fetchAllPages, requestApi } from "../connection";
import { formatIndented, formatTable, printResult } from "../output/terminal";

function formatMeasureCounts(counts: MeasureVerdictCounts[]): string {
  const rows = counts.map(({ measure, worse, better, others: options, errors }) => [
    ...[worse, better, options, errors].map(String),
    measure,
  ]);
  return rows.length > 0
    ? formatTable([["Worse", "Better", "Neither", "Errors", "Result"], ...rows])
    : "Nothing has been measured.";
}

function formatMeasureDetails({
  effects,
  histories,
}: {
  effects: SeriesEffectView[];
  histories: BaseHistory[];
}): string {
  const formatEffectRow = (effect: SeriesEffectView): string[] => [
    String(effect.series),
    effect.version,
    formatStatusSummary(effect.summary),
    formatValueChange(effect),
    effect.title,
  ];
  const groups = Map.groupBy(effects, ({ definition }) => definition).values();
  const tables = Array.from(groups, (group) => formatTable(group.map(formatEffectRow)));
  const historySections = histories.map(({ host, unit, points }) => {
    const rows = points.map(({ date, commit, value, runs }) => [
      date.slice(0, 10),
      formatShortSha(commit),
      `${formatNumber(value)} ${unit}`,
      formatCount(runs, "run"),
    ]);
    return `The base on ${host}:\n${formatIndented(formatTable(rows))}`;
  });
  return [
    tables.join("\n\nWith a different benchmark definition:\n") || "No open series has this result.",
    ...historySections,
  ].join("\n\n");
}

export function addResultsCommand(program: Command): void {
  program
    .command("results <project>")
    .argument("[result]", 'a name from the list of results, such as "Bulk insert, key=int"')
    .description("show which open series make a result better or worse, and the history of the base")
    .action(async (project, measure) => {
      if (!measure)
        return printResult(await requestApi("GET /projects/{project}/measures", { project }), formatMeasureCounts);
      const [effects, histories] = [
        await fetchAllPages("GET /projects/{project}/effects", { project, query: { measure } }),
        await requestApi("GET /projects/{project}/base-history", { project, query: { measure } }),
      ];
      printResult({ effects, histories }, formatMeasureDetails);
    });
}
