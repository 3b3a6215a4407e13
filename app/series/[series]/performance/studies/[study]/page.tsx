import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { BenchmarkResults } from "@/components/performance/benchmark-results";
import { FlameGraph } from "@/components/performance/flame-graph";
import { ApiForm } from "@/components/ui/api-form";
import { Link } from "@/components/ui/link";
import { PreformattedText } from "@/components/ui/preformatted-text";
import { canReview } from "@/lib/accounts/roles";
import { getRunHref, getSeriesHref } from "@/lib/api/page-urls";
import { buildApiPath } from "@/lib/api/paths";
import { describeBenchmarkMachine, listBenchmarkNames } from "@/lib/presentation/benchmarks";
import { getEffectiveRun } from "@/lib/runs/rerun";
import { loadRunWithLog } from "@/lib/runs/runs";
import { loadCurrentCaller, loadPageSeries, type PageProps } from "../../../../../page-data";

export default async function StudyPage({ params }: PageProps<"series" | "study">): Promise<ReactNode> {
  const { series: segment, study: id } = await params;
  const [series, caller] = [await loadPageSeries(segment), await loadCurrentCaller()];
  const study = series.studies.find((study) => String(study.id) === id);
  // The study no longer exists, for example because it was just removed.
  if (!study) redirect(getSeriesHref(series.id, "performance"));
  const { columns, run, message, state } = study;
  const runResult = run && state === "done" ? getEffectiveRun(await loadRunWithLog(run, caller)).result : null;
  return (
    <>
      <div className="flex flex-wrap items-center justify-between gap-3">
        <h2>{study.title}</h2>
        {canReview(caller) && (
          <ApiForm
            path={buildApiPath("DELETE /series/{series}/studies/{study}", { series: series.id, study: id })}
            method="DELETE"
            submitLabel="Remove"
          />
        )}
      </div>
      {message && <PreformattedText text={message} />}
      {state === "pending" && (
        <p className="text-muted">This study is queued or running. The page updates automatically.</p>
      )}
      {run !== null && runResult?.kind === "flame" && (
        <>
          <FlameGraph frames={runResult.frames} />
          <p className="text-muted text-xs">
            User-space CPU time for the same work on both sides, with callers above callees. In the Difference view, red
            (+) functions take more time on the version, and blue (−) functions less. Click a function to zoom. The base
            ran {runResult.baseVariant ? `with the variant ${runResult.baseVariant}` : "without a variant"}. Recorded on{" "}
            {describeBenchmarkMachine(runResult.machine)}, in <Link href={getRunHref(run)}>run {run}</Link>.
          </p>
        </>
      )}
      {listBenchmarkNames(columns.flatMap(({ benchmarks }) => benchmarks)).map((name) => (
        <section key={name} className="space-y-3">
          <h3 className="font-semibold">{name}</h3>
          <BenchmarkResults
            seriesId={series.id}
            measures={series.measures.filter((measure) => measure.name === name)}
            columns={columns}
          />
        </section>
      ))}
    </>
  );
}
