import type { ReactNode } from "react";
import { RaiseConcernButton } from "@/components/review/concern-actions";
import { VersionSelector } from "@/components/series/version-selector";
import { BuildReport } from "@/components/test-reports/build-report";
import { PatchStepTable } from "@/components/test-reports/patch-step-table";
import { TestReport } from "@/components/test-reports/test-report";
import { TrialsPanel } from "@/components/test-reports/trials-panel";
import { getSeriesHref } from "@/lib/api/page-urls";
import { parsePathInteger } from "@/lib/api/schemas/queries";
import { loadTestDetailsView } from "@/lib/results/tests/test-details";
import { getSeriesVersion } from "@/lib/series/queries/series-accessors";
import { loadPageRunState, loadReviewContext, type PageProps, withPageErrorHandling } from "../../../../page-data";

export default async function TestsPage({ params }: PageProps<"series" | "version">): Promise<ReactNode> {
  const { series: segment, version: versionSegment } = await params;
  const { series, reviewerId, topics } = (await loadReviewContext(segment)).reviewContext;
  const version = await withPageErrorHandling(() =>
    getSeriesVersion(series.versions, parsePathInteger(versionSegment)),
  );
  const runState = await loadPageRunState(series.id);
  const details = await loadTestDetailsView(runState, getSeriesVersion(runState.versions, version.number));
  const changesHref = getSeriesHref(series.id, `changes/${version.number}?`);
  return (
    <>
      <VersionSelector series={series} section="tests" current={version.number} />
      <BuildReport version={version} rejects={details.rejects} />
      <TestReport
        tests={version.tests}
        details={details}
        steps={version.steps}
        changesHref={changesHref}
        renderTestAction={(test) =>
          reviewerId && (
            <RaiseConcernButton series={series.id} anchor={{ version: version.number, test }} topics={topics} />
          )
        }
      />
      <PatchStepTable version={version} />
      <TrialsPanel series={series} version={version} mayAdd={reviewerId !== null && runState.recipe !== null} />
    </>
  );
}
