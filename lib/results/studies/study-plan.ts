import type { StoredStudy } from "../../apply/studies";
import { getSourceAfterPatches } from "../../apply/targets";
import type { Target } from "../../db/generated/client";
import type { Benchmark } from "../../definitions/benchmark";
import { listScenarios, type Scenario } from "../../definitions/scenarios";
import { formatVersionName } from "../../presentation/summaries";
import type { BenchmarkJob, FlameJob, JobSource } from "../../runner-protocol/jobs";
import { hashJson } from "../../util/hash";
import {
  createBenchmarkJobs,
  findBenchmarkProfile,
  findBenchmarkProfileForBase,
  findHeadOnBase,
  type RevisionPair,
} from "../benchmarks/jobs";
import { computeBuildView } from "../builds/build-view";
import type { SeriesRunState, TargetRunState } from "../run-state";

/** A plan with neither `jobs` nor an `error` is waiting for a build. */
interface StudyPlan {
  jobs: (BenchmarkJob | FlameJob)[];
  error: string | null;
  /** Each column has one pair, and optionally a second that compares it with the previous column. */
  columns: { name: string; against: string; pairs: RevisionPair[] }[];
}

const PENDING_STUDY_PLAN: StudyPlan = { jobs: [], error: null, columns: [] };
const createFailedStudyPlan = (error: string): StudyPlan => ({ ...PENDING_STUDY_PLAN, error });

/** The inputs of a study whose version has built. */
interface StudyContext {
  runState: SeriesRunState;
  benchmarks: Benchmark[];
  versionName: string;
  target: Target;
  source: JobSource;
}

function createBenchmarkStudyPlan(
  { runState, benchmarks, source }: StudyContext,
  columns: StudyPlan["columns"],
): StudyPlan {
  const pairs = columns.flatMap((column) => column.pairs);
  const jobs = createBenchmarkJobs(runState, benchmarks, { purpose: "study", base: source.base, pairs });
  return { jobs, error: null, columns };
}

function planPrefixStudy(context: StudyContext): StudyPlan {
  const { versionName, target, source } = context;
  const columns = target.commits.map((_, index) => {
    const { head } = getSourceAfterPatches(target, index + 1);
    const baselines = index === 0 ? [source.base] : [source.base, getSourceAfterPatches(target, index).head];
    return {
      name: `${versionName} ${index === 0 ? "patch 1" : `patches 1-${index + 1}`}`,
      against: "the base, patch by patch",
      pairs: baselines.map((against) => ({ head, against, isMinor: false })),
    };
  });
  return createBenchmarkStudyPlan(context, columns);
}

function planVersionStudy(context: StudyContext, against: StoredStudy["against"]): StudyPlan {
  const { runState, versionName, source } = context;
  const againstState = against && runState.versions[against.number - 1];
  if (!against || !againstState) return createFailedStudyPlan("The other version's mail no longer contains a version.");
  const againstName = formatVersionName(against);
  const againstHead = findHeadOnBase(runState, againstState, source.base);
  if (againstHead) {
    const pairs = [{ head: source.head, against: againstHead, isMinor: false }];
    return createBenchmarkStudyPlan(context, [{ name: versionName, against: againstName, pairs }]);
  }
  if (runState.rebases.some(({ target }) => !target) || computeBuildView(runState, againstState).state === "pending")
    return PENDING_STUDY_PLAN;
  return createFailedStudyPlan(
    `${againstName} does not apply to the base of ${versionName}. Swap the two versions, and try again.`,
  );
}

function planFlameStudy(
  { benchmarks, source }: StudyContext,
  targetState: TargetRunState,
  { params, variant }: Scenario,
): StudyPlan {
  const benchmark = benchmarks.find((candidate) =>
    listScenarios(candidate).some((scenario) => hashJson(scenario) === hashJson({ params, variant })),
  );
  const profile = benchmark && findBenchmarkProfile(targetState, benchmark);
  if (!benchmark || !profile)
    return createFailedStudyPlan("The benchmark no longer has these parameters or this variant.");
  return { ...PENDING_STUDY_PLAN, jobs: [{ kind: "flame", profile, benchmark, source, params, variant }] };
}

export function planStudy(runState: SeriesRunState, { question: spec, version, against }: StoredStudy): StudyPlan {
  const targetState = version && runState.versions[version.number - 1];
  if (!version || !targetState) return createFailedStudyPlan("The study's mail no longer contains a version.");
  const { source, target } = targetState;
  const benchmarks = runState.benchmarks.filter(({ name }) => (spec.benchmark ?? name) === name);
  if (!benchmarks.some((benchmark) => findBenchmarkProfileForBase(runState, source?.base, benchmark)))
    return createFailedStudyPlan("The study's benchmark or its build profile no longer exists.");
  const versionName = formatVersionName(version);
  const { state } = computeBuildView(runState, targetState);
  if (state === "pending") return PENDING_STUDY_PLAN;
  if (state !== "passed" || !source || !target) return createFailedStudyPlan(`${versionName} is not built.`);

  const context = { runState, benchmarks, versionName, target, source };
  if (spec.kind === "prefixes") return planPrefixStudy(context);
  if (spec.kind === "versions") return planVersionStudy(context, against);
  return planFlameStudy(context, targetState, spec);
}
