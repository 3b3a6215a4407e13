import type { CSSProperties, ReactNode } from "react";
import { getResultHref } from "@/lib/api/page-urls";
import type { BenchmarkResultView, Measure, ResultColumn } from "@/lib/api/schemas/performance";
import {
  findMeasureResult,
  formatShortMeasureName,
  formatValueChange,
  summarizeComparison,
  summarizeGain,
} from "@/lib/presentation/benchmarks";
import { ScrollArea } from "../ui/scroll-area";
import { StatusText } from "../ui/status-text";

/** The colour reaches full intensity at a gain or loss of 3×. */
function getHeatmapStyle(result: BenchmarkResultView | undefined): CSSProperties {
  if (result?.verdict !== "better" && result?.verdict !== "worse") return {};
  const intensityPercent = Math.round(40 + 60 * Math.min(1, Math.abs(Math.log(result.gain ?? 3)) / Math.log(3)));
  const colour = result.verdict === "better" ? "added" : "removed";
  return { background: `color-mix(in srgb, var(--color-${colour}) ${intensityPercent}%, transparent)` };
}

function ResultCellDetails({ result }: { result: BenchmarkResultView }): ReactNode {
  const { base, value, unit, sincePrevious, metric, message } = result;
  if (base === null || value === null)
    return <div className="line-clamp-3 max-w-72 text-muted text-xs wrap-anywhere">{message}</div>;
  return (
    <div className="text-muted text-xs">
      <div className="whitespace-nowrap">{formatValueChange({ base, value, unit })}</div>
      {sincePrevious && <div>against previous: {summarizeComparison(sincePrevious, metric).text}</div>}
    </div>
  );
}

interface Props {
  seriesId: number;
  /** The measures of one benchmark. */
  measures: Measure[];
  columns: ResultColumn[];
}

/** One row per measure, and one column per version. */
export function ResultGrid({ seriesId, measures, columns }: Props): ReactNode {
  return (
    <ScrollArea label={measures[0]?.name ?? ""} className="box">
      <table className="grid-table">
        <thead>
          <tr>
            <th scope="col">Against {columns[0]?.against}</th>
            {columns.map(({ name }, columnIndex) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: two versions may have the same label
              <th key={columnIndex} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {measures.map((measure) => (
            <tr key={formatShortMeasureName(measure)}>
              <th scope="row" className="min-w-40 max-w-96 wrap-anywhere">
                {formatShortMeasureName(measure)}
              </th>
              {columns.map((column, columnIndex) => {
                const result = findMeasureResult(column, measure);
                return (
                  // biome-ignore lint/suspicious/noArrayIndexKey: two versions may have the same label
                  <td key={columnIndex} style={getHeatmapStyle(result)} className="min-w-40">
                    <StatusText summary={summarizeGain(column, measure)} href={getResultHref(seriesId, result)} wraps />
                    {result && <ResultCellDetails result={result} />}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </ScrollArea>
  );
}
