import type { BenchmarkResultView, CellDetails, Measure, ResultColumn } from "@/lib/api/schemas/performance";
import { findMeasureResult, formatShortMeasureName } from "@/lib/presentation/benchmarks";
import { type Plot, type PlotPoint, shouldUseLogScale } from "../chart/plot";

const GAIN_AXIS = { label: "gain; higher is better", isGain: true };
/** Charts are unreadable beyond these limits. The result grid still shows every result. */
const MAX_PLOT_LINES = 12;
const MAX_PLOT_COUNT = 8;

function toGainPoints(x: number, result: BenchmarkResultView | undefined): PlotPoint[] {
  return result?.gain ? [{ x, y: result.gain, low: result.low ?? undefined, high: result.high ?? undefined }] : [];
}

function toRenderablePlots(plot: Plot): Plot[] {
  const lines = plot.lines.filter(({ points }) => points.length > 0);
  return lines.length > 0 && lines.length <= MAX_PLOT_LINES ? [{ ...plot, lines }] : [];
}

/** Plots gain by version for the measures of one benchmark. */
export function buildGainPlots(measures: readonly Measure[], columns: readonly ResultColumn[]): Plot[] {
  const chunks = [...Map.groupBy(measures, (_, index) => Math.floor(index / MAX_PLOT_LINES)).values()];
  return (chunks.length > MAX_PLOT_COUNT / 2 ? [] : chunks).flatMap((chunk, index) =>
    toRenderablePlots({
      title: `${measures[0]?.name}${chunks.length > 1 ? `, ${index + 1} of ${chunks.length}` : ""}`,
      x: { label: "", columns: columns.map(({ name }) => name) },
      y: GAIN_AXIS,
      isJoined: false,
      lines: chunk.map((measure) => ({
        name: formatShortMeasureName(measure),
        points: columns.flatMap((column, columnIndex) => toGainPoints(columnIndex, findMeasureResult(column, measure))),
      })),
    }),
  );
}

/** Returns the numeric parameter with the most distinct values. */
function findSweptParameter(measures: readonly Measure[]): { name: string; values: number[] } | undefined {
  const sweeps = Object.keys(measures[0]?.params ?? {}).flatMap((name) => {
    const values = [...new Set(measures.map(({ params }) => params[name]))];
    return values.length > 1 && values.every((value) => typeof value === "number") ? [{ name, values }] : [];
  });
  return sweeps.sort((left, right) => right.values.length - left.values.length)[0];
}

/** Plots values and gain against the swept parameter: two charts per metric and combination of other parameters. */
export function buildSweepPlots(measures: readonly Measure[], columns: readonly ResultColumn[]): Plot[] {
  const sweep = findSweptParameter(measures);
  if (!sweep) return [];
  const getX = ({ params }: Measure): number => Number(params[sweep.name]);
  const x = { label: sweep.name, isLog: shouldUseLogScale(sweep.values) };
  const getGroupName = ({ params: { [sweep.name]: _, ...params }, ...measure }: Measure): string =>
    formatShortMeasureName({ ...measure, params, variant: null });

  const plots = [...Map.groupBy(measures, getGroupName)].flatMap(([groupName, groupMeasures]) => {
    const measuresByVariant = Map.groupBy(
      groupMeasures.toSorted((a, b) => getX(a) - getX(b)),
      ({ variant }) => variant,
    );
    const arms = columns
      .flatMap((column) =>
        Array.from(measuresByVariant, ([variant, variantMeasures]) => ({
          name: [column.name, variant].filter(Boolean).join(", "),
          variant,
          results: variantMeasures
            .flatMap((measure) => findMeasureResult(column, measure) ?? [])
            .filter(({ value }) => value !== null),
        })),
      )
      .filter(({ results }) => results.length > 0);
    // Different runs may use different machines, so absolute values are plotted only for the newest run.
    const newestArms = arms.filter(({ results }) => results[0]?.run === arms.at(-1)?.results[0]?.run);
    const buildValueLine = (
      name: string,
      results: BenchmarkResultView[],
      side: "base" | "value",
    ): Plot["lines"][number] => ({
      name,
      points: results.map((result) => ({ x: getX(result), y: result[side] ?? 0 })),
    });
    const baseResultsByVariant = new Map(newestArms.map(({ results }) => [results[0]?.againstVariant, results]));
    const lines = [
      ...newestArms.map(({ name, results }) => buildValueLine(name, results, "value")),
      ...Array.from(baseResultsByVariant, ([variant, results]) =>
        buildValueLine([columns[0]?.against.replace(/,.*/, ""), variant].filter(Boolean).join(", "), results, "base"),
      ),
    ];
    const titlePrefix = `${groupMeasures[0]?.name}${groupName === "time" ? "" : `, ${groupName}`}`;
    const y = {
      label: groupMeasures[0]?.unit ?? "",
      isLog: x.isLog && lines.every(({ points }) => points.every(({ y }) => y > 0)),
    };
    const gainLines = arms.map(({ name, results }) => ({
      name,
      points: results.flatMap((result) => toGainPoints(getX(result), result)),
    }));
    return [
      ...toRenderablePlots({ title: `${titlePrefix}, by ${sweep.name}`, x, y, lines, isJoined: true }),
      ...toRenderablePlots({
        title: `${titlePrefix}: gain by ${sweep.name}`,
        x,
        y: GAIN_AXIS,
        lines: gainLines,
        isJoined: true,
      }),
    ];
  });
  return plots.slice(0, MAX_PLOT_COUNT);
}

export function buildSamplePlots(
  { samples }: CellDetails,
  unit: string,
  names: { against: string; subject: string },
): Plot[] {
  const buildSampleLine = (name: string, side: "against" | "value"): Plot["lines"][number] => ({
    name,
    points: samples.map((sample, round) => ({ x: round + 1, y: sample[side] })),
  });
  const lines = [buildSampleLine(names.against, "against"), buildSampleLine(names.subject, "value")];
  return toRenderablePlots({
    title: "The samples, round by round",
    x: { label: "round" },
    y: { label: unit },
    lines,
    isJoined: false,
  });
}
