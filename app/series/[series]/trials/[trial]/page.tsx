import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { BuildReport } from "@/components/test-reports/build-report";
import { TestReport } from "@/components/test-reports/test-report";
import { ApiForm } from "@/components/ui/api-form";
import { Link } from "@/components/ui/link";
import { canReview } from "@/lib/accounts/roles";
import { getSeriesHref } from "@/lib/api/page-urls";
import { buildApiPath } from "@/lib/api/paths";
import { formatVersionName } from "@/lib/presentation/summaries";
import { loadTestDetailsView } from "@/lib/results/tests/test-details";
import { requireTrial } from "@/lib/results/trials";
import {
  loadCurrentCaller,
  loadPageRunState,
  loadPageSeries,
  type PageProps,
  withPageErrorHandling,
} from "../../../../page-data";

export default async function TrialPage({ params }: PageProps<"series" | "trial">): Promise<ReactNode> {
  const { series: segment, trial: id } = await params;
  const series = await loadPageSeries(segment);
  const trial = series.trials.find((trial) => String(trial.id) === id);
  const version = series.versions[(trial?.version ?? 0) - 1];
  // The trial no longer exists, for example because it was just removed.
  if (!trial || !version) redirect(getSeriesHref(series.id));
  const runState = await loadPageRunState(series.id);
  const details = await withPageErrorHandling(() => loadTestDetailsView(runState, requireTrial(runState, trial.id)));
  return (
    <>
      <div className="flex flex-wrap items-center justify-between gap-3">
        <h2>
          Trial of{" "}
          <Link href={getSeriesHref(series.id, `tests/${version.number}`)} className="underline">
            {formatVersionName(version)}
          </Link>
          : {trial.title}
        </h2>
        {canReview(await loadCurrentCaller()) && (
          <ApiForm
            path={buildApiPath("DELETE /series/{series}/trials/{trial}", { series: series.id, trial: trial.id })}
            method="DELETE"
            submitLabel="Remove"
          />
        )}
      </div>
      <BuildReport version={trial} rejects={details.rejects} />
      <TestReport
        tests={trial.tests}
        details={details}
        changesHref={getSeriesHref(series.id, `changes/${version.number}?`)}
      />
    </>
  );
}
