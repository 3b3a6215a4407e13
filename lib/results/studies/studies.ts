import type { NewStudy } from "../../api/schemas/requests";
import type { StudySpec } from "../../apply/studies";
import { acquireAdvisoryLock, getDb } from "../../db/client";
import type { Benchmark } from "../../definitions/benchmark";
import type { BenchmarkParams } from "../../definitions/scenarios";
import { formatVersionName } from "../../presentation/summaries";
import { deleteFromSeriesAndReplan } from "../../queue/job-queue";
import type { StoredSeries, StoredVersion } from "../../series/queries/load-series";
import { getSeriesVersion } from "../../series/queries/series-accessors";
import { watchSeries } from "../../series/watch-series";
import { requireItemByName, throwBadInput } from "../../util/require-by-name";
import { loadBenchmarkDefinitions } from "../benchmarks/definitions";
import { estimateBenchmarkDuration, getDurationLimitError } from "../benchmarks/duration-estimate";

/** A parameter that has only one value may be omitted from `requestedParams`. */
function resolveBenchmarkParams(benchmark: Benchmark, requestedParams: BenchmarkParams): BenchmarkParams {
  for (const name of Object.keys(requestedParams))
    requireItemByName("parameter", name, Object.keys(benchmark.params), String);
  const entries = Object.entries(benchmark.params).map(([name, values]) => {
    const requestedValue = Object.hasOwn(requestedParams, name)
      ? requestedParams[name]
      : values.length === 1
        ? values[0]
        : undefined;
    if (requestedValue === undefined)
      throwBadInput(`Parameter "${name}" needs a value. Choose one of: ${values.join(", ")}.`);
    return [name, requireItemByName(`value of ${name}`, String(requestedValue), values, String)];
  });
  return Object.fromEntries(entries.sort(([left], [right]) => (String(left) < String(right) ? -1 : 1)));
}

async function resolveStudyRequest(
  series: StoredSeries,
  version: StoredVersion,
  request: NewStudy,
): Promise<StudySpec> {
  const benchmarks = (await loadBenchmarkDefinitions(getDb(), series)).map(
    ({ benchmark: benchmarkName }) => benchmarkName,
  );
  if (benchmarks.length === 0)
    throwBadInput("The series has no benchmark. Add one on the Performance tab, or with `patchbench bench add`.");
  const namedBenchmark = request.benchmark
    ? requireItemByName("benchmark", request.benchmark, benchmarks, ({ name }) => name)
    : null;
  const benchmarkName = namedBenchmark?.name ?? null;
  if (request.kind === "prefixes") {
    if (version.patches.length < 2)
      throwBadInput(
        `${formatVersionName(version)} has fewer than two patches, so it cannot be measured patch by patch.`,
      );
    for (const benchmark of namedBenchmark ? [namedBenchmark] : benchmarks) {
      const durationError = getDurationLimitError(estimateBenchmarkDuration(benchmark, version.patches.length, null));
      if (durationError) throwBadInput(durationError);
    }
    return { kind: "prefixes", benchmark: benchmarkName };
  }
  if (request.kind === "versions") {
    const against = getSeriesVersion(series.versions, request.against);
    if (against === version)
      throwBadInput(`Cannot compare ${formatVersionName(version)} with itself. Choose two different versions.`);
    return { kind: "versions", benchmark: benchmarkName, againstMailId: against.mailId };
  }
  const benchmark = namedBenchmark ?? (benchmarks.length === 1 && benchmarks[0]);
  if (!benchmark)
    return throwBadInput(
      `The series has several benchmarks. Choose one of: ${benchmarks.map(({ name }) => name).join(", ")}.`,
    );
  const variant = request.variant
    ? requireItemByName("variant", request.variant, Object.keys(benchmark.variants), String)
    : null;
  return {
    kind: "flames",
    benchmark: benchmark.name,
    params: resolveBenchmarkParams(benchmark, request.params),
    variant,
  };
}

/** Creates a study, or finds an identical one, and returns its ID. Also watches the series. */
export async function createStudy(series: StoredSeries, request: NewStudy): Promise<number> {
  const version = getSeriesVersion(series.versions, request.version);
  const { mailId } = version;
  const spec = await resolveStudyRequest(series, version, request);
  return getDb().$transaction(async (tx) => {
    await acquireAdvisoryLock(tx, "runs", series.projectId);
    const existingStudy = await tx.study.findFirst({ where: { mailId, question: { equals: { ...spec } } } });
    const { id } = existingStudy ?? (await tx.study.create({ data: { mailId, question: { ...spec } } }));
    await watchSeries([series.id], tx);
    return id;
  });
}

export function deleteStudy(seriesId: number, id: number): Promise<void> {
  return deleteFromSeriesAndReplan(seriesId, `study ${id}`, (tx) =>
    tx.study.deleteMany({ where: { id, mail: { seriesId } } }),
  );
}
