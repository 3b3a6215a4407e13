import type { ReactNode } from "react";
import { Chart } from "@/components/chart/chart";
import { buildGainPlots } from "@/components/performance/benchmark-plots";
import { ReadinessPanel } from "@/components/review/readiness-panel";
import { OverlapsPanel } from "@/components/series/overlaps-panel";
import { PatchClassificationPanel } from "@/components/series/patch-classification-panel";
import { UpstreamStatusSection } from "@/components/series/upstream-status-section";
import { VersionTable } from "@/components/series/version-table";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { getSeriesHref } from "@/lib/api/page-urls";
import { toVersionColumn } from "@/lib/presentation/benchmarks";
import { getSearchParam, loadReviewContext, type PageProps } from "../../page-data";

/** More columns would overflow the screen and push the newest versions out of view. */
const MAX_VISIBLE_VERSIONS = 8;

export default async function VersionsPage(props: PageProps<"series">): Promise<ReactNode> {
  const { series, reviewerId } = (await loadReviewContext((await props.params).series)).reviewContext;
  const { id, versions, sidePatches } = series;
  if (versions.length + sidePatches.length === 0) return <EmptyState title="No mail in this thread contains a patch" />;
  const visibleVersions =
    (await getSearchParam(props, "versions")) === "all" ? versions : versions.slice(-MAX_VISIBLE_VERSIONS);
  const benchmarks = [...Map.groupBy(series.measures, ({ name }) => name).values()];
  const plots = benchmarks.flatMap((measures) => buildGainPlots(measures, visibleVersions.map(toVersionColumn)));
  return (
    <>
      <UpstreamStatusSection series={series} />
      {visibleVersions.length < versions.length && (
        <p className="text-muted">
          The newest {visibleVersions.length} versions.{" "}
          <Link href={`${getSeriesHref(id)}?versions=all`}>Show all {versions.length}</Link>
        </p>
      )}
      {versions.length > 0 && <VersionTable series={series} versions={visibleVersions} />}
      <div className="grid items-start gap-4 lg:grid-cols-2">
        <ReadinessPanel series={series} mayAccept={reviewerId !== null} />
        {plots.map((plot) => (
          <Chart key={plot.title} plot={plot} />
        ))}
        <OverlapsPanel overlaps={series.overlaps} />
        <PatchClassificationPanel series={series} versions={visibleVersions} />
      </div>
    </>
  );
}
