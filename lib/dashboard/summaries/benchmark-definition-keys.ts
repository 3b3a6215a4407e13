import type { Transaction } from "../../db/client";
import { type Benchmark, parseBenchmark } from "../../definitions/benchmark";
import type { SeriesSnapshot } from "../../overview/series-overview";
import { hashJson } from "../../util/hash";

/** Equal for benchmarks that measure the same thing. Omits `paths`, which only selects series. */
export function hashBenchmarkDefinition({ paths, ...benchmark }: Benchmark): string {
  return hashJson(benchmark);
}

/** Returns, by project id and then by name, the definition key of each standing benchmark. */
export async function loadProjectBenchmarkKeys(
  tx: Transaction,
  snapshots: readonly SeriesSnapshot[],
): Promise<Map<number, Map<string, string>>> {
  const benchmarkedSnapshots = snapshots.filter(({ runState }) => runState.benchmarks.length > 0);
  const keysByProjectId = new Map(
    benchmarkedSnapshots.map(({ series }) => [series.projectId, new Map<string, string>()]),
  );
  if (keysByProjectId.size === 0) return keysByProjectId;
  const rows = await tx.projectBenchmark.findMany({ where: { projectId: { in: [...keysByProjectId.keys()] } } });
  for (const { projectId, name, source } of rows)
    keysByProjectId.get(projectId)?.set(name, hashBenchmarkDefinition(parseBenchmark(source)));
  return keysByProjectId;
}
