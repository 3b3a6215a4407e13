import type { ReactNode } from "react";
import type { TestDetailsView } from "@/lib/api/schemas/runs";
import type { TestsView } from "@/lib/api/schemas/series";
import type { StatusSummary } from "@/lib/presentation/summaries";
import { formatCount } from "@/lib/util/text";
import { StatusText } from "../ui/status-text";
import { CommandOutput, isUnifiedDiff } from "./command-output";

type FailedTestDetail = TestDetailsView["failures"][number];

function FailedTestCard({
  failure: { name, detail },
  summary,
  action,
}: {
  failure: FailedTestDetail;
  summary: StatusSummary;
  action?: ReactNode;
}): ReactNode {
  return (
    <details open={summary.tone === "bad"} className="box">
      <summary className="box-title list-item cursor-pointer space-x-3">
        <code className="font-semibold">{name}</code>
        <StatusText summary={summary} />
        {isUnifiedDiff(detail) && <span className="text-muted">− expected, + actual</span>}
      </summary>
      <CommandOutput label={`Output of ${name}`} text={detail || "No output."} />
      {action && <div className="border-line border-t px-3 py-2">{action}</div>}
    </details>
  );
}

interface Props {
  tests: TestsView;
  details: TestDetailsView;
}

export function CrashList({ tests, details }: Props): ReactNode {
  return tests.crashes.map(({ suite, died: abortedTestNames }) => {
    const abortedTests = details.failures.filter(({ name }) => abortedTestNames.includes(name));
    return (
      <section key={suite} className="box">
        <div className="box-title">
          <h2>
            <StatusText summary={{ tone: "bad", text: `Crash in ${suite}` }} />
          </h2>
        </div>
        <CommandOutput
          label={`Crash in ${suite}`}
          text={details.crashes.find((crash) => crash.suite === suite)?.report ?? ""}
        />
        {abortedTests.length > 0 && (
          <details className="space-y-2 border-line border-t p-3">
            <summary className="cursor-pointer">
              {formatCount(abortedTests.length, "test")} aborted by the crash
            </summary>
            {abortedTests.map((failure) => (
              <FailedTestCard key={failure.name} failure={failure} summary={{ tone: "plain", text: "aborted" }} />
            ))}
          </details>
        )}
      </section>
    );
  });
}

/** Lists new failures first. `culpritsByTest` names the patches that introduced each failure. */
export function FailedTestList({
  tests,
  details,
  culpritsByTest,
  renderTestAction,
}: Props & { culpritsByTest: ReadonlyMap<string, string>; renderTestAction?(test: string): ReactNode }): ReactNode {
  const abortedTestNames = new Set(tests.crashes.flatMap((crash) => crash.died));
  const isNew = ({ name }: FailedTestDetail): boolean => tests.newlyFailing.includes(name);
  const summarizeFailure = (failure: FailedTestDetail): StatusSummary => {
    const culprit = culpritsByTest.get(failure.name);
    if (isNew(failure)) return { tone: "bad", text: `newly failing${culprit ? `, from ${culprit}` : ""}` };
    return { tone: "plain", text: tests.flaky.includes(failure.name) ? "flaky" : "fails on the base too" };
  };
  return details.failures
    .filter(({ name }) => !abortedTestNames.has(name))
    .sort((a, b) => Number(isNew(b)) - Number(isNew(a)))
    .map((failure) => (
      <FailedTestCard
        key={failure.name}
        failure={failure}
        summary={summarizeFailure(failure)}
        action={renderTestAction?.(failure.name)}
      />
    ));
}
