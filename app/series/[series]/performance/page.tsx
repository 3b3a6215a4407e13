import type { ReactNode } from "react";
import { ClaimCard } from "@/components/claims/claim-card";
import { BenchmarkResults } from "@/components/performance/benchmark-results";
import { StudiesPanel } from "@/components/performance/studies-panel";
import { Link } from "@/components/ui/link";
import { PreformattedText } from "@/components/ui/preformatted-text";
import { canReview } from "@/lib/accounts/roles";
import { getSeriesHref } from "@/lib/api/page-urls";
import { buildApiPath } from "@/lib/api/paths";
import { formatMeasureName, listTrialColumns, toVersionColumn } from "@/lib/presentation/benchmarks";
import { listSeriesBenchmarks } from "@/lib/results/benchmarks/series-benchmarks";
import { listClaims } from "@/lib/results/claims/claims";
import { loadCurrentCaller, loadPageSeries, loadPageStoredSeries, type PageProps } from "../../../page-data";

export default async function PerformancePage({ params }: PageProps<"series">): Promise<ReactNode> {
  const series = await loadPageSeries((await params).series);
  const stored = await loadPageStoredSeries(series.id);
  const [definitions, claims] = await Promise.all([listSeriesBenchmarks(stored), listClaims(stored)]);
  const mayReview = canReview(await loadCurrentCaller());
  const buildExportPath = (name: string, format: "csv" | "json"): string =>
    buildApiPath("GET /series/{series}/results", { series: series.id, query: { name, format } });
  return (
    <>
      {definitions.length === 0 && <p>This series has no benchmark.</p>}
      {definitions.map(({ name, source, isStanding }) => {
        const measures = series.measures.filter((measure) => measure.name === name);
        const editorHref = getSeriesHref(series.id, `performance/edit?name=${encodeURIComponent(name)}`);
        const benchmarkClaims = claims.filter((claim) =>
          measures.some((measure) => formatMeasureName(measure) === claim.measure),
        );
        return (
          <section key={name} className="space-y-3">
            <header className="flex flex-wrap items-baseline gap-x-4">
              <h2>{name}</h2>
              {isStanding && <span className="tag">standing</span>}
              <span className="grow" />
              {mayReview && <Link href={editorHref}>Edit</Link>}
              <a href={buildExportPath(name, "csv")}>CSV</a>
              <a href={buildExportPath(name, "json")}>JSON</a>
            </header>
            <BenchmarkResults
              seriesId={series.id}
              measures={measures}
              columns={series.versions.map(toVersionColumn)}
              trials={listTrialColumns(series)}
            />
            {benchmarkClaims.map((claim) => (
              <ClaimCard key={claim.id} series={series} claim={claim} mayPin={mayReview} />
            ))}
            <details>
              <summary className="mb-2 w-fit cursor-pointer text-muted">Definition</summary>
              <PreformattedText text={source.trim()} />
            </details>
          </section>
        );
      })}
      {mayReview && (
        <Link href={getSeriesHref(series.id, "performance/edit")} className="button inline-block text-ink">
          Write a benchmark
        </Link>
      )}
      {definitions.length > 0 && <StudiesPanel series={series} mayAdd={mayReview} />}
    </>
  );
}
