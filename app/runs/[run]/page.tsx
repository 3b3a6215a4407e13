import type { Metadata } from "next";
import type { ReactNode } from "react";
import { LiveRefresh } from "@/components/layout/live-refresh";
import { RunActionButton } from "@/components/runs/run-action-button";
import { Link } from "@/components/ui/link";
import { PreformattedText } from "@/components/ui/preformatted-text";
import { StatusText } from "@/components/ui/status-text";
import { canReview } from "@/lib/accounts/roles";
import { getSeriesHref } from "@/lib/api/page-urls";
import { parsePathInteger } from "@/lib/api/schemas/queries";
import { formatNumber } from "@/lib/presentation/summaries";
import { toRunView } from "@/lib/runs/run-view";
import { isRunFinished, loadRunWithLog } from "@/lib/runs/runs";
import { loadCurrentCaller, type PageProps, withPageErrorHandling } from "../../page-data";

export const metadata: Metadata = { title: "Log" };

export default async function RunPage({ params }: PageProps<"run">): Promise<ReactNode> {
  const [{ run: segment }, caller] = [await params, await loadCurrentCaller()];
  const storedRun = await withPageErrorHandling(() => loadRunWithLog(parsePathInteger(segment), caller));
  const run = toRunView(storedRun);
  const stateText = run.state === "error" ? "ended with an error" : `is ${run.state}`;
  const details = [
    run.activity,
    run.runner && `on ${run.runner}`,
    run.seconds !== null && `${formatNumber(run.seconds)} s`,
  ];
  return (
    <>
      {!isRunFinished(run) && <LiveRefresh run={run.id} />}
      <div className="space-y-1">
        <div className="flex flex-wrap gap-x-4">
          {run.series.map(({ id, title }) => (
            <Link key={id} href={getSeriesHref(id)}>
              ← {title}
            </Link>
          ))}
        </div>
        <h1>{run.title}</h1>
        <p className="text-muted">
          Run {run.id} {[stateText, ...details].filter(Boolean).join(" · ")}
        </p>
      </div>
      {canReview(caller) && <RunActionButton run={run} />}
      {storedRun.previousOutcome && <p>The previous result stays in effect until a new one replaces it.</p>}
      {storedRun.rerunError && (
        <section className="space-y-2">
          <h2>
            <StatusText
              summary={{ tone: "warning", text: "The rerun did not succeed, so the previous result was kept" }}
            />
          </h2>
          <PreformattedText text={storedRun.rerunError} />
        </section>
      )}
      {run.failure && (
        <section className="space-y-2">
          <h2>
            <StatusText
              summary={run.state === "error" ? { tone: "warning", text: "Error" } : { tone: "bad", text: "Failure" }}
            />
          </h2>
          <PreformattedText text={run.failure} />
        </section>
      )}
      <section className="space-y-2">
        <h2>Log</h2>
        {run.log ? <PreformattedText text={run.log} /> : <p className="text-muted">No output.</p>}
      </section>
    </>
  );
}
