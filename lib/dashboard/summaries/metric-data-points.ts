import type { SeriesEffectView } from "../../api/schemas/dashboard";
import { BenchmarkComparison } from "../../api/schemas/performance";
import { insertRows } from "../../db/bulk-insert";
import type { Transaction } from "../../db/client";
import type { MetricDataPoint } from "../../db/generated/client";
import { getMirrorDirectory, tryRunGit } from "../../git/commands";
import type { SeriesSnapshot } from "../../overview/series-overview";
import { formatMeasureName, summarizeComparison } from "../../presentation/benchmarks";
import { formatVersionName } from "../../presentation/summaries";
import { findBenchmarkProfile } from "../../results/benchmarks/jobs";
import { hashJson } from "../../util/hash";
import { hashBenchmarkDefinition } from "./benchmark-definition-keys";

export type StoredBenchmarkEffect = Omit<SeriesEffectView, "series" | "title" | "unit" | "host" | "run">;

type NewMetricDataPoint = Omit<MetricDataPoint, "id" | "effect" | "baseDate"> & {
  effect: StoredBenchmarkEffect | null;
};

/**
 * Returns one data point per measure and run. A run measures its base once, however many versions it has.
 * `standingKeys` has the definition key of each standing benchmark, by name.
 */
export function computeMetricDataPoints(
  { series, runState, view }: SeriesSnapshot,
  standingKeys?: ReadonlyMap<string, string>,
): NewMetricDataPoint[] {
  const definitions = new Map(
    runState.benchmarks.map((benchmark) => [
      benchmark.name,
      { benchmark, definition: hashBenchmarkDefinition(benchmark) },
    ]),
  );
  const [dataPoints, measuresWithEffect] = [new Map<string, NewMetricDataPoint>(), new Set<string>()];
  for (const version of view.versions.toReversed()) {
    for (const result of version.benchmarks) {
      // A result with an error may have no run, machine or base.
      const { run: runId, machine, baseCommit, unit, name } = result;
      const { benchmark, definition = "" } = definitions.get(name) ?? {};
      const profile = benchmark && findBenchmarkProfile(runState.versions[version.number - 1] ?? runState, benchmark);
      const isEdited = (standingKeys?.get(name) ?? definition) !== definition;
      const measure = formatMeasureName({
        ...result,
        name: isEdited ? `${name} (edited in series ${series.id})` : name,
      });
      if (dataPoints.has(`${runId} ${measure}`)) continue;
      const versionFields = {
        version: formatVersionName(version),
        isNewest: version.number === view.versions.length,
        definition,
      };
      dataPoints.set(`${runId} ${measure}`, {
        seriesId: series.id,
        projectId: series.projectId,
        measure,
        runId,
        unit,
        setting: hashJson(definition, profile, machine, result.againstVariant),
        host: machine?.host ?? "",
        baseCommit: baseCommit ?? "",
        base: result.base,
        effect: measuresWithEffect.has(measure)
          ? null
          : {
              ...BenchmarkComparison.parse(result),
              ...versionFields,
              summary: summarizeComparison(result, result.metric),
            },
      });
      measuresWithEffect.add(measure);
    }
  }
  return [...dataPoints.values()];
}

async function readCommitDate(projectId: number, commit: string): Promise<Date> {
  const { ok, stdout } = await tryRunGit(getMirrorDirectory(projectId), ["log", "-1", "--format=%cI", commit]);
  return ok ? new Date(stdout.trim()) : new Date();
}

export async function replaceMetricDataPoints(
  tx: Transaction,
  seriesId: number,
  dataPoints: readonly NewMetricDataPoint[],
): Promise<void> {
  const storedPoints = await tx.metricDataPoint.findMany({
    where: { seriesId },
    select: { baseCommit: true, baseDate: true },
  });
  const dateByCommit = new Map(storedPoints.map(({ baseCommit, baseDate }) => [baseCommit, baseDate]));
  for (const { projectId, baseCommit } of dataPoints)
    if (!dateByCommit.has(baseCommit)) dateByCommit.set(baseCommit, await readCommitDate(projectId, baseCommit));
  await tx.metricDataPoint.deleteMany({ where: { seriesId } });
  await insertRows(
    tx,
    "MetricDataPoint",
    dataPoints.map((dataPoint) => ({ ...dataPoint, baseDate: dateByCommit.get(dataPoint.baseCommit) })),
  );
}
