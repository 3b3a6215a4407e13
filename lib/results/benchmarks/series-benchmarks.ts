import type { BenchmarkDefinitionView, DurationEstimate } from "../../api/schemas/performance";
import type { NewBenchmark } from "../../api/schemas/requests";
import { acquireAdvisoryLock, getDb } from "../../db/client";
import type { Benchmark } from "../../db/generated/client";
import { deleteFromSeriesAndReplan } from "../../queue/job-queue";
import type { StoredSeries } from "../../series/queries/load-series";
import { watchSeries } from "../../series/watch-series";
import { sanitizeForPostgres } from "../../util/sanitize";
import { loadBenchmarkDefinitions } from "./definitions";
import { renameBenchmarkReferences } from "./rename";
import { assertNoConcurrentEdit, createDuplicateNameError, requireValidBenchmark } from "./validation";

/** Adds a benchmark and watches the series. It replaces one of the same name, so that a file can be corrected. */
export async function upsertSeriesBenchmark(
  series: StoredSeries,
  { source, replaces, edited }: NewBenchmark,
): Promise<{ name: string; estimate: DurationEstimate }> {
  const { name, estimate } = await requireValidBenchmark(series, source);
  const mail = { seriesId: series.id };
  await getDb().$transaction(async (tx) => {
    await acquireAdvisoryLock(tx, "runs", series.projectId);
    // If two benchmarks share a name, as after a merge, only the first is visible.
    const findByName = (name: string): Promise<Benchmark | null> =>
      tx.benchmark.findFirst({ where: { mail, name }, orderBy: { id: "asc" } });
    const sameNameBenchmark = await findByName(name);
    const replacedBenchmark = replaces === null ? null : await findByName(replaces ?? name);
    if (sameNameBenchmark && sameNameBenchmark.id !== replacedBenchmark?.id) throw createDuplicateNameError(name);
    assertNoConcurrentEdit(edited, replacedBenchmark);
    if (replacedBenchmark) await tx.benchmark.update({ where: { id: replacedBenchmark.id }, data: { name, source } });
    else await tx.benchmark.create({ data: { mailId: series.anchorId, name, source } });
    if (replacedBenchmark)
      await renameBenchmarkReferences(tx, {
        projectId: series.projectId,
        seriesIds: [series.id],
        previous: replacedBenchmark,
        name,
      });
    await watchSeries([series.id], tx);
  });
  return { name, estimate };
}

export function deleteSeriesBenchmark(seriesId: number, name: string): Promise<void> {
  return deleteFromSeriesAndReplan(seriesId, `benchmark of its own named "${name}"`, async (tx) => {
    // After a merge, a second benchmark of that name may be hidden behind it.
    const visibleBenchmark = await tx.benchmark.findFirst({
      where: { mail: { seriesId }, name: sanitizeForPostgres(name) },
      orderBy: { id: "asc" },
    });
    return visibleBenchmark ? tx.benchmark.deleteMany({ where: { id: visibleBenchmark.id } }) : { count: 0 };
  });
}

export async function listSeriesBenchmarks(series: StoredSeries): Promise<BenchmarkDefinitionView[]> {
  return (await loadBenchmarkDefinitions(getDb(), series)).map(({ benchmark, ...view }) => view);
}
