// Jobs and results are large and rarely change, so each process keeps the parsed rows and only queries their versions.
import { getHeapStatistics } from "node:v8";
import { LRUCache } from "lru-cache";
import type { Transaction } from "../db/client";
import { createSingleton } from "../util/singleton";
import { type Run, toTypedRun } from "./runs";

/** Lower on a small heap, since a parsed run can take several bytes per character of its JSON. */
const MAX_CACHED_JSON_LENGTH = Math.min(128_000_000, Math.floor(getHeapStatistics().heap_size_limit / 16));

interface RunVersion {
  id: number;
  /** The row's `xmin`: the ID of the transaction that last wrote it. Every update changes it, in any process. */
  rowVersion: string;
}

export type RunCache = LRUCache<number, { rowVersion: string; run: Run }>;

/** Creates a cache that holds one row version per run ID, up to `maxJsonLength` characters of JSON in total. */
export function createRunCache(maxJsonLength: number): RunCache {
  return new LRUCache({ maxSize: maxJsonLength, sizeCalculation: ({ run }) => JSON.stringify(run).length });
}

const getRunCache = createSingleton("cache.runs", () => createRunCache(MAX_CACHED_JSON_LENGTH));

/** Returns the run for each of `versions`, in order. `loadRuns` is called at most once, with the IDs of the misses. */
export async function loadRunsThroughCache(
  cache: RunCache,
  versions: readonly RunVersion[],
  loadRuns: (ids: number[]) => Promise<Run[]>,
): Promise<Run[]> {
  // The hits are collected before the await, during which another request may evict or replace them.
  const cachedRuns = new Map<number, Run>();
  for (const { id, rowVersion } of versions) {
    const entry = cache.get(id);
    if (entry?.rowVersion === rowVersion) cachedRuns.set(id, entry.run);
  }
  const missingIds = versions.map(({ id }) => id).filter((id) => !cachedRuns.has(id));
  const loadedRuns = new Map((missingIds.length > 0 ? await loadRuns(missingIds) : []).map((run) => [run.id, run]));
  return versions.map(({ id, rowVersion }) => {
    const run = cachedRuns.get(id) ?? loadedRuns.get(id);
    if (!run) throw new Error(`Run ${id} is missing from the snapshot that returned its row version ${rowVersion}.`);
    if (loadedRuns.has(id)) cache.set(id, { rowVersion, run });
    return run;
  });
}

/**
 * Loads the runs of a series, oldest first. They are shared between requests, so they must not be mutated.
 * `tx` must come from `withSnapshot` and must not have written a run: both queries have to see the same rows, and two
 * writes in one transaction have the same `xmin`.
 */
export async function loadSeriesRuns(tx: Transaction, seriesId: number): Promise<Run[]> {
  // Prisma's adapter does not support the type `xid`.
  const versions = await tx.$queryRaw<RunVersion[]>`
    select run.id, run.xmin::text as "rowVersion"
    from "SeriesRun" series_run join "Run" run on run.id = series_run."runId"
    where series_run."seriesId" = ${seriesId}::int order by run.id`;
  return loadRunsThroughCache(getRunCache(), versions, async (ids) =>
    (await tx.run.findMany({ where: { id: { in: ids } } })).map(toTypedRun),
  );
}
