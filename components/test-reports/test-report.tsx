import type { ReactNode } from "react";
import { getRunHref } from "@/lib/api/page-urls";
import type { TestDetailsView } from "@/lib/api/schemas/runs";
import type { PatchStepView, TestsView } from "@/lib/api/schemas/series";
import { formatCulpritPatches, summarizeTests } from "@/lib/presentation/checks";
import { formatCount } from "@/lib/util/text";
import { DiffViewer } from "../diff/diff-viewer";
import { Collapsible } from "../ui/collapsible";
import { Link } from "../ui/link";
import { PreformattedText } from "../ui/preformatted-text";
import { StatusText } from "../ui/status-text";
import { SuiteResultSection } from "./suite-result-section";
import { CrashList, FailedTestList } from "./test-failures";

const MAX_EXPANDED_TEST_NAMES = 12;

function TestNameList({ title, names }: { title: string; names: string[] }): ReactNode {
  if (names.length === 0) return null;
  const list = <code className="wrap-anywhere">{names.join(", ")}</code>;
  if (names.length <= MAX_EXPANDED_TEST_NAMES)
    return (
      <p>
        {title}: {list}
      </p>
    );
  return (
    <details>
      <summary className="cursor-pointer">
        {title}: {formatCount(names.length, "test")}
      </summary>
      {list}
    </details>
  );
}

function groupTestNamesByChange({ early, sincePrevious, ...againstBase }: TestsView): [string, string[]][] {
  return [
    ["Early retest: still failing", early.stillFailing],
    ["Early retest: now passing", early.fixed],
    ["Newly failing since the previous version", sincePrevious.newlyFailing],
    ["Failing on the previous version too", sincePrevious.alreadyFailing],
    ["Fixed since the previous version", sincePrevious.fixed],
    ["Added since the previous version", sincePrevious.added],
    ["Removed since the previous version", sincePrevious.removed],
    ["Failing on the base, and fixed here", againstBase.fixed],
    ["Not on the base", againstBase.added],
    ["Added, and skipped", againstBase.addedButSkipped],
    ["Only on the base", againstBase.removed],
    ["Flaky: a repeated run had a different result", againstBase.flaky],
    ["Failing on the base too", againstBase.alreadyFailing],
  ];
}

interface Props {
  tests: TestsView;
  details: TestDetailsView;
  steps?: PatchStepView[];
  /** Renders the reviewer's action for a failing test. */
  renderTestAction?(test: string): ReactNode;
  /** URL of the Changes page, which shows long diffs, ending in `?` or `&`. */
  changesHref: string;
}

function ExpectedOutputChanges({ tests, details, changesHref }: Props): ReactNode {
  const groups = [
    { paths: tests.expectedOutput.edited, tone: "warning", text: "Edits or deletes expected output" },
    { paths: tests.expectedOutput.extended, tone: "plain", text: "Adds cases to existing tests" },
  ] as const;
  return groups
    .filter(({ paths }) => paths.length > 0)
    .map(({ paths, ...summary }) => (
      <details key={summary.tone} open={summary.tone === "warning"} className="space-y-3">
        <summary className="cursor-pointer font-semibold text-base">
          <StatusText summary={{ ...summary, text: `${summary.text}: ${formatCount(paths.length, "file")}` }} wraps />
        </summary>
        <DiffViewer
          isEmbedded
          files={details.expectedOutput.filter(({ path }) => paths.includes(path))}
          href={changesHref}
        />
      </details>
    ));
}

export function TestReport(props: Props): ReactNode {
  const { tests, details, steps = [] } = props;
  const culpritsByTest = new Map(
    steps.flatMap((step) => step.breaks.map(({ test, since }) => [test, formatCulpritPatches(step, since)])),
  );
  const otherRuns = details.runs.filter(({ id }) => !tests.suites.some(({ run }) => run === id));
  return (
    <>
      <CrashList tests={tests} details={details} />
      <section className="box">
        <div className="box-title">
          <h2>Tests against base</h2>
          <StatusText summary={summarizeTests(tests)} wraps />
        </div>
        <div className="space-y-2 p-3">
          {tests.state === "skipped" && <p>No test was run.</p>}
          {tests.message && <PreformattedText text={tests.message} />}
          {groupTestNamesByChange(tests).map(([title, names]) => (
            <TestNameList key={title} title={title} names={names} />
          ))}
          <SuiteResultSection suites={tests.suites} />
          {tests.omittedSuiteCount > 0 && tests.suites.length > 0 && (
            <p>
              {formatCount(tests.omittedSuiteCount, "more suite")} did not run. To run them, start a trial with all
              suites.
            </p>
          )}
          {otherRuns.length > 0 && (
            <Collapsible label={`${formatCount(otherRuns.length, "run")} on the base or repeated`} isOpen={false}>
              <ul className="gap-x-6 leading-6 sm:columns-2 lg:columns-3">
                {otherRuns.map(({ id, title, state }) => (
                  <li key={id}>
                    <Link href={getRunHref(id)}>{title}</Link>{" "}
                    {state !== "done" && <span className="text-muted">{state}</span>}
                  </li>
                ))}
              </ul>
            </Collapsible>
          )}
        </div>
      </section>
      <FailedTestList
        tests={tests}
        details={details}
        culpritsByTest={culpritsByTest}
        renderTestAction={props.renderTestAction}
      />
      <ExpectedOutputChanges {...props} />
    </>
  );
}
