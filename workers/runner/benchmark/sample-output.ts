import type { Metric } from "@/lib/definitions/benchmark";
import { computeMedian } from "@/lib/statistics/signed-rank";
import { getLastLines } from "@/lib/util/sanitize";
import { type SampleConfig, SECTION_MARKER } from "./driver";
import { type Sample, SampleFailedError } from "./rounds";

/** Returns the output that follows each line that consists of `SECTION_MARKER` and `name`. */
export function extractSections(stdout: string, name: string): string[] {
  return stdout
    .split(SECTION_MARKER)
    .filter((section) => section.startsWith(`${name}\n`))
    .map((section) => section.slice(name.length + 1));
}

const NUMBER_PATTERN = /(?<![\w.])-?(?:[1-9]\d{0,2}(?:,\d{3})+(?!\d)|\d+|(?=\.\d))(?:\.\d+)?(?:e[-+]?\d+)?/gi;

export function parseLastNumber(output: string): number {
  const match = [...output.matchAll(NUMBER_PATTERN)].at(-1);
  if (!match) throw new SampleFailedError("The value metric needs `run` to print a number, and it printed none.");
  const [textBefore, textAfter] = [output.slice(0, match.index), output.slice(match.index + match[0].length)];
  // Such as 12,5 or 0m1.234s or 01:30.
  if (/\d[,:]$/.test(textBefore) || /^[a-z.]+\d/i.test(textAfter))
    throw new SampleFailedError(
      `The value metric needs a plain number, and \`run\` ended with: ${getLastLines(output, 1)}`,
    );
  return Number(match[0].replaceAll(",", ""));
}

/** Returns the median of each metric over a sample's runs. */
export function computeMetricMedians(
  { metrics, repeat }: SampleConfig,
  parsersByMetric: Partial<Record<Metric, () => number[]>>,
): Sample["metricValues"] {
  const entries = metrics.map((metric) => {
    const runValues = parsersByMetric[metric]?.() ?? [];
    if (runValues.length !== repeat || !runValues.every(Number.isFinite)) {
      throw new SampleFailedError(`The ${metric} metric could not be read from each run.`);
    }
    return [metric, computeMedian(runValues)];
  });
  return Object.fromEntries(entries);
}
