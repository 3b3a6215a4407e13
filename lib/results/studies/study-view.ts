import type { StudyView } from "../../api/schemas/performance";
import type { StoredStudy } from "../../apply/studies";
import { formatMeasureName } from "../../presentation/benchmarks";
import { formatVersionName } from "../../presentation/summaries";
import { isRunFinished } from "../../runs/runs";
import { computePairBenchmarkViews } from "../benchmarks/benchmark-views";
import { findRunForJob, type SeriesRunState } from "../run-state";
import { planStudy } from "./study-plan";

function formatStudyTitle({ question: spec, version, against }: StoredStudy): string {
  const [versionName, againstName] = [version, against].map((storedVersion) =>
    storedVersion ? formatVersionName(storedVersion) : "a removed version",
  );
  const benchmarkName = spec.benchmark ?? "";
  if (spec.kind === "flames")
    return `Flame graphs of ${versionName}: ${formatMeasureName({ ...spec, name: benchmarkName, metric: "time" })}`;
  return `${versionName} ${spec.kind === "prefixes" ? "patch by patch" : `against ${againstName}`}${benchmarkName && `: ${benchmarkName}`}`;
}

export function computeStudyView(runState: SeriesRunState, study: StoredStudy): StudyView {
  const { jobs, error: planError, columns } = planStudy(runState, study);
  const runs = jobs.map((job) => findRunForJob(runState, job));
  const message = planError ?? runs.find((run) => run?.error)?.error ?? null;
  const isDone = runs.length > 0 && runs.every(isRunFinished);
  return {
    id: study.id,
    kind: study.question.kind,
    version: study.version?.number ?? null,
    title: formatStudyTitle(study),
    state: message ? "error" : isDone ? "done" : "pending",
    message,
    columns: columns.map(({ pairs, ...column }) => ({
      ...column,
      isAwaited: !isDone,
      benchmarks: jobs.flatMap((job) =>
        job.kind === "benchmark"
          ? computePairBenchmarkViews(job.benchmark, findRunForJob(runState, job), ...pairs)
          : [],
      ),
    })),
    run: study.question.kind === "flames" ? (runs[0]?.id ?? null) : null,
  };
}
