// While a finished run is being rerun, its previous outcome remains in effect. Pure.

import type { BenchmarkCell, RunResult } from "../runner-protocol/reports";
import { hashJson } from "../util/hash";
import type { Run } from "./runs";

type RunOutcome = Pick<Run, "state" | "error"> & { result: RunResult | null };

/** The JSON in `Run.previousOutcome`. */
type SerializedRunOutcome = RunOutcome &
  Pick<Run, "runner"> & { queuedAt: string; leasedAt: string | null; finishedAt: string | null; log: string };

export type PreviousRunOutcome = RunOutcome &
  Pick<Run, "runner" | "queuedAt" | "leasedAt" | "finishedAt"> & { log: string };

export function serializeOutcome(run: Run, log: string): SerializedRunOutcome {
  const { state, result, error, runner, queuedAt, leasedAt, finishedAt } = run;
  const times = {
    queuedAt: queuedAt.toJSON(),
    leasedAt: leasedAt?.toJSON() ?? null,
    finishedAt: finishedAt?.toJSON() ?? null,
  };
  return { state, result, error, runner, log, ...times };
}

export function getPreviousOutcome({ previousOutcome }: Pick<Run, "previousOutcome">): PreviousRunOutcome | null {
  if (!previousOutcome) return null;
  const { queuedAt, leasedAt, finishedAt, ...outcome } = previousOutcome as SerializedRunOutcome;
  const parseDate = (text: string | null): Date | null => (text === null ? null : new Date(text));
  return { ...outcome, queuedAt: new Date(queuedAt), leasedAt: parseDate(leasedAt), finishedAt: parseDate(finishedAt) };
}

/** Returns `run` with its previous outcome during a rerun. `isRunPending` and `isRunLeased` still report the rerun. */
export function getEffectiveRun(run: Run): Run {
  const previous = getPreviousOutcome(run);
  if (!previous) return run;
  const { log, ...outcome } = previous;
  return { ...run, ...outcome };
}

export function isRunPending(run: Run | undefined): boolean {
  return !run || run.previousOutcome !== null || run.state === "queued" || run.state === "running";
}

export function isRunLeased(run: Run | undefined): boolean {
  return isRunPending(run) && Boolean(run?.leaseId);
}

const getCells = ({ result }: RunOutcome): BenchmarkCell[] => (result?.kind === "benchmark" ? result.cells : []);
const getCellKey = ({ arm, against, params, metric }: BenchmarkCell): string =>
  hashJson(arm, against.tree, params, metric);
const isCellMeasured = ({ done, error }: BenchmarkCell): boolean => done && error === null;

/**
 * Returns why `next` must not replace `previous`, or null if no result is lost. Samples of two jobs are never mixed.
 */
export function getRerunRejectionReason(previous: RunOutcome, next: RunOutcome): string | null {
  if (previous.state === "done" && next.state === "error") return next.error;
  const nextCells = new Map(getCells(next).map((cell) => [getCellKey(cell), cell]));
  for (const previousCell of getCells(previous).filter(isCellMeasured)) {
    const cell = nextCells.get(getCellKey(previousCell));
    if (!cell || !isCellMeasured(cell))
      return cell?.error ?? next.error ?? "The rerun did not measure every previous result.";
  }
  return null;
}
