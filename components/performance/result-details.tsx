import type { ReactNode } from "react";
import { getRunHref } from "@/lib/api/page-urls";
import type { DetailedBenchmarkResult } from "@/lib/api/schemas/performance";
import type { VersionView } from "@/lib/api/schemas/series";
import {
  describeBenchmarkMachine,
  describeLayoutRandomization,
  formatRatio,
  formatValueChange,
  summarizeComparison,
} from "@/lib/presentation/benchmarks";
import { formatVersionName } from "@/lib/presentation/summaries";
import { formatCount } from "@/lib/util/text";
import { Link } from "../ui/link";
import { StatusText } from "../ui/status-text";

const formatAssignments = (assignments: Record<string, string> = {}): string =>
  Object.entries(assignments)
    .map(([name, value]) => `${name} = ${value}`)
    .join(", ");

function formatGainWithConfidence({
  gain,
  low,
  high,
  rounds,
  verdict,
  evidence: cellDetails,
}: DetailedBenchmarkResult): string | null {
  if (gain === null) return null;
  if (low === null || high === null)
    return `${formatRatio(gain)}${verdict === "inconclusive" ? "" : `, the same in all ${rounds} rounds`}`;
  const confidenceLevel = `${Number((100 * (cellDetails?.confidence ?? 0)).toPrecision(5))}%`;
  return `${formatRatio(gain)}, between ${formatRatio(low)} and ${formatRatio(high)} with ${confidenceLevel} confidence`;
}

/** Shows a result and the conditions under which it was measured. */
export function ResultDetails({
  result,
  versions,
}: {
  result: DetailedBenchmarkResult;
  versions: VersionView[];
}): ReactNode {
  const {
    base,
    value,
    unit,
    metric,
    machine,
    evidence: cellDetails,
    sincePrevious,
    variant,
    againstVariant,
    rounds,
    run,
  } = result;
  const versionWithLostGain = versions[(result.losesGainOf ?? 0) - 1];
  const startCondition = cellDetails?.cache === "cold" ? "a cold start" : "a warm start";
  const fields: Record<string, ReactNode> = {
    Verdict: <StatusText summary={summarizeComparison(result, metric)} wraps />,
    Note: result.message && <span className="whitespace-pre-wrap">{result.message}</span>,
    "Loses the gain of": versionWithLostGain && formatVersionName(versionWithLostGain),
    Gain: formatGainWithConfidence(result),
    Medians: formatValueChange({ base, value, unit }),
    "Against previous": sincePrevious && <StatusText summary={summarizeComparison(sincePrevious, metric)} wraps />,
    Variant:
      variant &&
      (againstVariant
        ? `${variant}, on both sides`
        : `${variant}; the other side does not support it and ran without a variant`),
    Rounds:
      rounds > 0 &&
      `${rounds}, each with ${formatCount(cellDetails?.repeat ?? 1, "repetition")} after ${startCondition}. ${describeLayoutRandomization(result)}`,
    Settings: formatAssignments(cellDetails?.settings) || "the defaults",
    Environment: formatAssignments(cellDetails?.env),
    Base: <code>{result.baseCommit}</code>,
    Machine: machine && describeBenchmarkMachine(machine),
    Compiler: machine?.compiler,
    Log: run !== null && <Link href={getRunHref(run)}>Run {run}</Link>,
  };
  return (
    <dl className="box grid grid-cols-[auto_minmax(0,1fr)] gap-x-4 gap-y-1.5 p-3">
      {Object.entries(fields)
        .filter(([, content]) => content)
        .map(([name, content]) => (
          <div key={name} className="contents">
            <dt className="text-muted">{name}</dt>
            <dd className="wrap-anywhere">{content}</dd>
          </div>
        ))}
    </dl>
  );
}
