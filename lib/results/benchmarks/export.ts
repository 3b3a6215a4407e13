import { stringify } from "csv-stringify/sync";
import type { BenchmarkResultView, DetailedBenchmarkResult } from "../../api/schemas/performance";
import type { ExportQuery } from "../../api/schemas/queries";
import type { SeriesView } from "../../api/schemas/series";
import { getDb } from "../../db/client";
import { listBenchmarkNames, listResultColumns } from "../../presentation/benchmarks";
import { formatMailTables } from "../../presentation/mail-table";
import type { BenchmarkJob } from "../../runner-protocol/jobs";
import { getEffectiveRun } from "../../runs/rerun";
import { type Run, toTypedRun } from "../../runs/runs";
import { requireItemByName } from "../../util/require-by-name";
import { getCellDetails } from "./cell-comparison";

export async function loadFullResults(
  series: SeriesView,
  isSelected: (result: BenchmarkResultView) => boolean,
): Promise<DetailedBenchmarkResult[]> {
  const results = listResultColumns(series).flatMap(({ name, against, benchmarks }) =>
    benchmarks.filter(isSelected).map((result) => ({ of: name, against, ...result })),
  );
  const rows = await getDb().run.findMany({
    where: { id: { in: [...new Set(results.flatMap(({ run }) => run ?? []))] } },
  });
  const runs = new Map(rows.map((row) => [row.id, getEffectiveRun(toTypedRun(row)) as Run<BenchmarkJob>]));
  return results.map((view) => {
    const { job, result } = runs.get(view.run ?? 0) ?? {};
    const cell = result?.cells[(view.cell ?? 0) - 1];
    return { ...view, evidence: job && result && cell ? getCellDetails(job.benchmark, result, cell) : null };
  });
}

/** One row for each round. */
function formatResultsAsCsv(results: readonly DetailedBenchmarkResult[]): string {
  const paramNames = [...new Set(results.flatMap((result) => Object.keys(result.params)))];
  const header = [
    ...["benchmark", "of", "against", ...paramNames.map((name) => `param_${name}`), "variant", "metric", "unit"],
    ...["verdict", "gain", "low", "high", "rows_differ", "base_commit", "host", "round", "before", "after"],
  ];
  const rows = results.flatMap((result) => {
    const { name, of, against, variant, metric, unit, verdict, gain, low, high, rowsDiffer, baseCommit } = result;
    const measureColumns = [
      name,
      of,
      against,
      ...paramNames.map((param) => result.params[param]),
      variant,
      metric,
      unit,
    ];
    const resultColumns = [...measureColumns, verdict, gain, low, high, rowsDiffer, baseCommit, result.machine?.host];
    const rounds = result.evidence?.samples.map(({ against, value }, round) => [round + 1, against, value]) ?? [];
    return (rounds.length > 0 ? rounds : [[null, null, null]]).map((round) => [...resultColumns, ...round]);
  });
  // Prevents CSV injection: a spreadsheet evaluates text that starts like a formula.
  const escapeFormula = (text: string): string => text.replace(/^[\s=+\-@]/, "'$&");
  return stringify([header, ...rows], { cast: { boolean: String, string: escapeFormula } });
}

export async function exportBenchmarkResults(series: SeriesView, { name, format }: ExportQuery): Promise<string> {
  if (name !== undefined) requireItemByName("benchmark", name, listBenchmarkNames(series.measures), String);
  const isSelected = (measure: { name: string }): boolean => (name ?? measure.name) === measure.name;
  if (format === "text") return `${formatMailTables(series.measures.filter(isSelected), listResultColumns(series))}\n`;
  const results = await loadFullResults(series, isSelected);
  return format === "csv" ? formatResultsAsCsv(results) : `${JSON.stringify(results)}\n`;
}
