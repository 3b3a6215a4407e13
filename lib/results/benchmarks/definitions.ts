import picomatch from "picomatch";
import type { BenchmarkDefinitionView } from "../../api/schemas/performance";
import type { Transaction } from "../../db/client";
import { type Benchmark, parseBenchmark } from "../../definitions/benchmark";
import type { StoredSeries } from "../../series/queries/load-series";
import { getComparedRef } from "../../series/queries/series-accessors";

export interface BenchmarkDefinition extends BenchmarkDefinitionView {
  benchmark: Benchmark;
}

/**
 * Loads the benchmarks of the series, and the standing benchmarks whose `paths` it changes.
 * A series benchmark overrides a standing benchmark of the same name.
 */
export async function loadBenchmarkDefinitions(tx: Transaction, series: StoredSeries): Promise<BenchmarkDefinition[]> {
  // A merge of two series can leave two benchmarks with the same name.
  const seriesBenchmarks = await tx.benchmark.findMany({
    where: { mail: { seriesId: series.id } },
    orderBy: { id: "asc" },
    distinct: "name",
  });
  const where = { projectId: series.projectId, name: { notIn: seriesBenchmarks.map(({ name }) => name) } };
  const standingBenchmarks = series.watched
    ? await tx.projectBenchmark.findMany({ where, orderBy: { name: "asc" } })
    : [];
  const changedFiles = series.versions.flatMap(({ patches }) => patches.flatMap((patch) => patch.files));
  const isWholeTree = series.versions.some((version) => getComparedRef(version) && version.patches.length === 0);
  return [...seriesBenchmarks, ...standingBenchmarks].flatMap(({ name, source }, index) => {
    const isStanding = index >= seriesBenchmarks.length;
    // `paths` is removed from the definition, so that editing it does not change job keys and repeat the measurements.
    const { paths = ["**"], ...benchmark } = parseBenchmark(source);
    const matchesPaths = picomatch(
      paths.flatMap((path) => [path, `${path.replace(/\/$/, "")}/**`]),
      { dot: true },
    );
    return !isStanding || isWholeTree || changedFiles.some((file) => matchesPaths(file))
      ? [{ name, source, isStanding, benchmark }]
      : [];
  });
}
