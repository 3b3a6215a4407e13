import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { BenchmarkDefinitionView } from "../../api/schemas/performance";
import type { NewBenchmark } from "../../api/schemas/requests";
import { requireEnvironmentVariable } from "../../config/environment";
import { acquireAdvisoryLock, getDb, type Transaction } from "../../db/client";
import type { Project } from "../../db/generated/client";
import { enqueueWatchedSeriesPlans } from "../../series/watch-series";
import { AppError } from "../../util/app-error";
import { sanitizeForPostgres } from "../../util/sanitize";
import { renameBenchmarkReferences } from "./rename";
import { assertNoConcurrentEdit, createDuplicateNameError, requireValidBenchmark } from "./validation";

/** Reads the PostgreSQL benchmarks that ship with Patchbench. */
export function readBuiltInBenchmarks(): NewBenchmark[] {
  const directory = join(requireEnvironmentVariable("PATCHBENCH_PACKAGE"), "workers/benchmarks");
  return readdirSync(directory).map((file) => ({ source: readFileSync(join(directory, file), "utf8") }));
}

export async function listStandingBenchmarks(projectId: number): Promise<BenchmarkDefinitionView[]> {
  const rows = await getDb().projectBenchmark.findMany({ where: { projectId }, orderBy: { name: "asc" } });
  return rows.map(({ name, source }) => ({ name, source, isStanding: true }));
}

/** Returns the watched series that override none of the standing benchmarks in `names`. */
async function loadSeriesIdsUsingStandingBenchmarks(
  tx: Transaction,
  projectId: number,
  names: string[],
): Promise<number[]> {
  const mails = { none: { benchmarks: { some: { name: { in: names } } } } };
  const series = await tx.series.findMany({ where: { projectId, watched: true, mails }, select: { id: true } });
  return series.map(({ id }) => id);
}

/** Each of `benchmarks` replaces the one named by its `replaces`, by default the one with the same name. */
export async function upsertStandingBenchmarks(project: Project, benchmarks: readonly NewBenchmark[]): Promise<void> {
  const projectId = project.id;
  // Validation may query the database, so it must not wait for a second connection inside the transaction.
  const validBenchmarks: (NewBenchmark & { name: string })[] = [];
  for (const benchmark of benchmarks) {
    const { name } = await requireValidBenchmark({ project }, benchmark.source);
    validBenchmarks.push({ ...benchmark, name });
  }
  await getDb().$transaction(async (tx) => {
    await acquireAdvisoryLock(tx, "runs", projectId);
    for (const { name, source, replaces, edited } of validBenchmarks) {
      const previous = await tx.projectBenchmark.findFirst({ where: { projectId, name: replaces ?? name } });
      assertNoConcurrentEdit(edited, previous);
      if (replaces !== null) await tx.projectBenchmark.deleteMany({ where: { projectId, name: replaces ?? name } });
      const { count } = await tx.projectBenchmark.createMany({
        data: { projectId, name, source },
        skipDuplicates: true,
      });
      if (count === 0) throw createDuplicateNameError(name);
      if (previous && previous.name !== name) {
        const seriesIds = await loadSeriesIdsUsingStandingBenchmarks(tx, projectId, [previous.name, name]);
        await renameBenchmarkReferences(tx, { projectId, seriesIds, previous, name });
      }
    }
    await enqueueWatchedSeriesPlans(tx, projectId);
  });
}

export async function deleteStandingBenchmark(projectId: number, name: string): Promise<void> {
  await getDb().$transaction(async (tx) => {
    const { count } = await tx.projectBenchmark.deleteMany({ where: { projectId, name: sanitizeForPostgres(name) } });
    if (count === 0) throw new AppError("not-found", `The project has no standing benchmark named "${name}".`);
    await enqueueWatchedSeriesPlans(tx, projectId);
  });
}
