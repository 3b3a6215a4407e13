// Formats benchmark results for pages, the CLI and exports.
import type {
  BenchmarkComparison,
  BenchmarkResultView,
  DurationEstimate,
  Measure,
  PostedValue,
  ResultColumn,
  StudyView,
} from "../api/schemas/performance";
import type { SeriesView, VersionView } from "../api/schemas/series";
import type { MachineInfo } from "../runner-protocol/reports";
import { formatCount } from "../util/text";
import { EMPTY_SUMMARY, formatNumber, formatVersionName, type StatusSummary } from "./summaries";

/** Claims, concerns and API queries identify a measure by this name, so the format must not change. */
export function formatMeasureName({ name, params, variant, metric }: Omit<Measure, "unit">): string {
  const assignments = Object.entries(params).map(([key, value]) => `${key}=${value}`);
  return [name, ...assignments, variant, metric !== "time" && metric].filter(Boolean).join(", ");
}

export function listBenchmarkNames(measures: readonly Measure[]): string[] {
  return [...new Set(measures.map(({ name }) => name))];
}

/** Omits the benchmark name. */
export function formatShortMeasureName(measure: Measure): string {
  return formatMeasureName({ ...measure, name: "" }) || "time";
}

const resultIndexCache = new WeakMap<BenchmarkResultView[], Map<string, BenchmarkResultView>>();

export function findMeasureResult(
  { benchmarks }: Pick<ResultColumn, "benchmarks">,
  measure: Measure,
): BenchmarkResultView | undefined {
  const getKey = (candidate: Measure): string => `${candidate.variant} ${formatMeasureName(candidate)}`;
  const resultsByKey =
    resultIndexCache.get(benchmarks) ?? new Map(benchmarks.map((result) => [getKey(result), result]));
  resultIndexCache.set(benchmarks, resultsByKey);
  return resultsByKey.get(getKey(measure));
}

export function formatRatio(ratio: number): string {
  return `${ratio < 10 && ratio >= 0.1 ? ratio.toFixed(2) : formatNumber(ratio)}×`;
}

export function formatConfidenceInterval({ low, high }: BenchmarkComparison): string {
  return low === null || high === null ? "" : `${formatRatio(low)} to ${formatRatio(high)}`;
}

export function formatValueChange({ base, value, unit }: Pick<BenchmarkResultView, "base" | "value" | "unit">): string {
  return base === null || value === null ? "" : `${formatNumber(base)} → ${formatNumber(value)} ${unit}`.trimEnd();
}

export function toVersionColumn(version: VersionView): ResultColumn {
  const isAwaited = version.build.state === "passed" || version.build.state === "pending";
  return { name: formatVersionName(version), against: "the base", isAwaited, benchmarks: version.benchmarks };
}

export function listTrialColumns({ trials, versions }: SeriesView): ResultColumn[] {
  return trials.flatMap(({ title, version: versionNumber, against, benchmarks }) => {
    const version = versions[(versionNumber ?? 0) - 1];
    if (!version || benchmarks.length === 0) return [];
    return [{ name: `${formatVersionName(version)} ${title}`, against, isAwaited: true, benchmarks }];
  });
}

export function listResultColumns(series: SeriesView): ResultColumn[] {
  return [
    ...series.versions.map(toVersionColumn),
    ...listTrialColumns(series),
    ...series.studies.flatMap(({ columns }) => columns),
  ];
}

export function formatVerdict(verdict: BenchmarkComparison["verdict"], metric: Measure["metric"]): string {
  const [better, worse] = metric === "time" ? ["faster", "slower"] : ["better", "worse"];
  return { better, worse, same: "no change", inconclusive: "unclear", error: "error" }[verdict];
}

function summarizeVerdict(
  { verdict, gain, base, value, resolution }: BenchmarkComparison,
  metric: Measure["metric"],
): StatusSummary {
  const label = formatVerdict(verdict, metric);
  if (verdict === "error" || verdict === "same")
    return { tone: verdict === "error" ? "warning" : "plain", text: label };
  if (verdict === "inconclusive") {
    const margin = resolution === null ? "" : ` (±${Math.ceil(resolution * 100)}%)`;
    return { tone: "plain", text: `no clear change${margin}` };
  }
  const isBetter = verdict === "better";
  const magnitude =
    gain === null
      ? `${formatNumber(base ?? 0)} → ${formatNumber(value ?? 0)},`
      : formatRatio(isBetter ? gain : 1 / gain);
  return { tone: isBetter ? "good" : "bad", text: `${magnitude} ${label}` };
}

export function listResultFlags(result: BenchmarkComparison & Partial<BenchmarkResultView>): string[] {
  return [...(result.rowsDiffer ? ["different rows"] : []), ...(result.losesGainOf ? ["loses an earlier gain"] : [])];
}

export function summarizeComparison(result: BenchmarkComparison, metric: Measure["metric"]): StatusSummary {
  const { tone, text } = summarizeVerdict(result, metric);
  const flags = listResultFlags(result);
  return { tone: flags.length > 0 && tone !== "bad" ? "warning" : tone, text: [text, ...flags].join("; ") };
}

export function summarizeGain(column: ResultColumn, measure: Measure): StatusSummary {
  const result = findMeasureResult(column, measure);
  if (result) return summarizeComparison(result, measure.metric);
  return column.isAwaited ? { tone: "pending", text: "waiting" } : EMPTY_SUMMARY;
}

export function summarizeStudy({ state }: StudyView): StatusSummary {
  const tones = { pending: "pending", done: "good", error: "warning" } as const;
  return { tone: tones[state], text: state === "pending" ? "waiting" : state };
}

export function describeBenchmarkMachine({ host, cpu, cores, memoryBytes, kernel, fileSystem }: MachineInfo): string {
  const memory = `${Math.round(memoryBytes / 2 ** 30)} GiB`;
  return `${host}: ${formatCount(cores, "core")} of ${cpu}, ${memory}, Linux ${kernel}, ${fileSystem}`;
}

/** Whether `metric` depends on the code layout that the linker chooses. */
export const isLayoutSensitive = (metric: Measure["metric"]): boolean =>
  metric !== "buffers" && metric !== "peak-memory";

export function describeLayoutRandomization({ relinked, metric }: BenchmarkResultView): string {
  if (relinked) return "Every build was relinked in a new order for each round.";
  return isLayoutSensitive(metric) ? "Code layout was not varied: the recipe has no relink." : "";
}

export function formatDuration(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${formatNumber(Math.round(seconds / 360) / 10)} h`;
}

export function describeDurationEstimate(estimate: DurationEstimate): string {
  const { combinations, samplesPerRound, leastSeconds, mostSeconds, secondsPerSample, isAssumed } = estimate;
  const sampleDuration = `${isAssumed ? "if each takes" : "at"} ${formatNumber(secondsPerSample)} s${isAssumed ? "" : " each"}`;
  const sampleCounts = `${formatCount(combinations, "combination")}, ${formatCount(samplesPerRound, "sample")} a round`;
  const durationRange = [...new Set([leastSeconds, mostSeconds].map(formatDuration))].join(" to ");
  return `${sampleCounts}: ${durationRange} ${sampleDuration}, excluding builds and setup.`;
}

export function formatPostedValue({ label, value, unit }: PostedValue): string {
  return `${label}: ${value.toLocaleString("en", { maximumFractionDigits: 6 })} ${unit}`.trimEnd();
}
