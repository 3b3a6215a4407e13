import type { ReactNode } from "react";
import type { Measure, ResultColumn } from "@/lib/api/schemas/performance";
import { formatMailTables } from "@/lib/presentation/mail-table";
import { ChartGrid } from "../chart/chart";
import { CopyableText } from "../ui/copyable-text";
import { buildGainPlots, buildSweepPlots } from "./benchmark-plots";
import { ResultGrid } from "./result-grid";

interface Props {
  seriesId: number;
  /** The measures of one benchmark. */
  measures: Measure[];
  columns: ResultColumn[];
  /** Shown in a separate grid. */
  trials?: ResultColumn[];
}

export function BenchmarkResults({ seriesId, measures, columns, trials = [] }: Props): ReactNode {
  const mailText = formatMailTables(measures, [...columns, ...trials]);
  const sweepPlots = buildSweepPlots(measures, columns);
  // With a single measured column, the sweep plots already show every gain.
  const omitsGainPlots = sweepPlots.length > 0 && columns.filter(({ benchmarks }) => benchmarks.length > 0).length < 2;
  return (
    <>
      <ResultGrid seriesId={seriesId} measures={measures} columns={columns} />
      {trials.length > 0 && <ResultGrid seriesId={seriesId} measures={measures} columns={trials} />}
      {mailText && <CopyableText text={mailText} labels={["Copy for a mail", "Results as plain text"]} />}
      <ChartGrid plots={[...sweepPlots, ...(omitsGainPlots ? [] : buildGainPlots(measures, columns))]} />
    </>
  );
}
