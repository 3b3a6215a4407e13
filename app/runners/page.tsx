import type { Metadata } from "next";
import type { ReactNode } from "react";
import { LiveRefresh } from "@/components/layout/live-refresh";
import { RunTable } from "@/components/runs/run-table";
import { PreformattedText } from "@/components/ui/preformatted-text";
import { StatusText } from "@/components/ui/status-text";
import { requireReviewer } from "@/lib/accounts/roles";
import type { QueuedRunView } from "@/lib/api/schemas/runs";
import { requireEnvironmentVariable } from "@/lib/config/environment";
import { describeRunnerMachine, summarizeRunner } from "@/lib/presentation/summaries";
import { loadRunnersView } from "@/lib/runs/runners-view";
import { formatCount } from "@/lib/util/text";
import { loadCurrentCaller, withPageErrorHandling } from "../page-data";

export const metadata: Metadata = { title: "Runners" };

function RunSection({
  title,
  runs,
  children,
}: {
  title: string;
  runs: QueuedRunView[];
  children?: ReactNode;
}): ReactNode {
  return (
    <section className="box">
      <div className="box-title">
        <h2>{title}</h2>
        {children}
      </div>
      {runs.length > 0 && <RunTable label={`Runs: ${title}`} runs={runs} />}
    </section>
  );
}

export default async function RunnersPage(): Promise<ReactNode> {
  await withPageErrorHandling(async () => requireReviewer(await loadCurrentCaller()));
  const { runners, queue, queueLength, recent } = await loadRunnersView();
  const queueSummary = queueLength > 0 ? formatCount(queueLength, "run") : "Nothing is waiting";
  const serverUrl = requireEnvironmentVariable("PATCHBENCH_ORIGIN");
  return (
    <>
      <LiveRefresh runners />
      <h1>Runners</h1>
      {!runners.some(({ isOnline }) => isOnline) && <p>No runner is online, so nothing is built.</p>}
      {runners.map((runner) => (
        <RunSection key={runner.name} title={runner.name} runs={runner.runs}>
          <StatusText summary={summarizeRunner(runner)} />
          <span className="text-muted">{describeRunnerMachine(runner)}</span>
        </RunSection>
      ))}
      <RunSection title="Queue" runs={queue}>
        <span className="text-muted">
          {queueLength > queue.length ? `the first ${queue.length} of ${queueSummary}` : queueSummary}
        </span>
      </RunSection>
      {recent.length > 0 && <RunSection title="Recently finished" runs={recent} />}
      <section className="space-y-2">
        <h2>Add a runner</h2>
        <PreformattedText
          text={`patchbench worker token NAME\nPATCHBENCH_TOKEN=... patchbench worker run --server ${serverUrl}`}
        />
      </section>
    </>
  );
}
