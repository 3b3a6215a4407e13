import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { Chart } from "@/components/chart/chart";
import { ClaimCard } from "@/components/claims/claim-card";
import { buildSamplePlots } from "@/components/performance/benchmark-plots";
import { ResultDetails } from "@/components/performance/result-details";
import { SampleTable } from "@/components/performance/sample-table";
import { SideBySideDiff } from "@/components/performance/side-by-side-diff";
import { StudyForm } from "@/components/performance/study-form";
import { RaiseConcernButton } from "@/components/review/concern-actions";
import { getSeriesHref } from "@/lib/api/page-urls";
import type { BenchmarkResultView, CellDetails } from "@/lib/api/schemas/performance";
import { formatMeasureName } from "@/lib/presentation/benchmarks";
import { loadFullResults } from "@/lib/results/benchmarks/export";
import { listClaims } from "@/lib/results/claims/claims";
import { formatCount } from "@/lib/util/text";
import { loadReviewContext, type PageProps } from "../../../../../page-data";

function formatQueryRows(armOutput: CellDetails["own"]): string {
  const rowSets = armOutput?.rows.map(
    ({ count, first }) => `${formatCount(count, "line")}, sorted, starting with:\n${first}`,
  );
  return rowSets?.join("\n\nIn another round, ") ?? "";
}

export default async function BenchmarkResultPage({
  params,
}: PageProps<"series" | "run" | "cell">): Promise<ReactNode> {
  const { series: segment, run, cell } = await params;
  const { reviewContext, stored } = await loadReviewContext(segment);
  const { series, reviewerId, topics } = reviewContext;
  const isRequestedResult = (result: BenchmarkResultView): boolean =>
    String(result.run) === run && String(result.cell) === cell;
  const [result] = await loadFullResults(series, isRequestedResult);
  // The result no longer exists, for example because its benchmark was edited.
  if (!result?.evidence) redirect(getSeriesHref(series.id, "performance"));
  const { evidence: cellDetails, of: subjectName, against, name, variant } = result;
  const version = series.versions.find(({ benchmarks }) => benchmarks.some(isRequestedResult))?.number;
  const claims = await listClaims(stored, { measure: formatMeasureName(result) });
  const mayReview = reviewerId !== null;
  const baselineName = against.replace(/,.*/, "");
  const flameStudy = { kind: "flames", version, benchmark: name, params: result.params, variant };
  return (
    <>
      <div className="flex flex-wrap items-center justify-between gap-3">
        <h2 className="mr-auto">
          {subjectName} against {baselineName}: {formatMeasureName(result)}
        </h2>
        {mayReview && version && (
          <RaiseConcernButton
            series={series.id}
            anchor={{ version, measure: formatMeasureName(result) }}
            topics={topics}
            topic="performance"
          />
        )}
        {mayReview && version && <StudyForm seriesId={series.id} study={flameStudy} submitLabel="Flame graphs" />}
      </div>
      <div className="grid items-start gap-4 lg:grid-cols-2">
        <ResultDetails result={result} versions={series.versions} />
        {buildSamplePlots(cellDetails, result.unit, { against: baselineName, subject: subjectName }).map((plot) => (
          <Chart key={plot.title} plot={plot} />
        ))}
      </div>
      {result.rowsDiffer && (
        <SideBySideDiff
          title="The rows differ"
          names={[baselineName, subjectName]}
          texts={[formatQueryRows(cellDetails.against), formatQueryRows(cellDetails.own)]}
        />
      )}
      {cellDetails.own?.plan && cellDetails.against?.plan && (
        <SideBySideDiff
          title="Plans"
          names={[baselineName, subjectName]}
          texts={[cellDetails.against.plan, cellDetails.own.plan]}
        />
      )}
      {claims
        .filter((claim) => claim.version === version)
        .map((claim) => (
          <ClaimCard key={claim.id} series={series} claim={claim} mayPin={mayReview} />
        ))}
      <SampleTable samples={cellDetails.samples} names={[baselineName, subjectName]} unit={result.unit} />
    </>
  );
}
