import type { ReactNode } from "react";
import { getRunHref } from "@/lib/api/page-urls";
import type { SuiteView } from "@/lib/api/schemas/series";
import { formatDuration } from "@/lib/presentation/benchmarks";
import { describeSkippedTests, summarizeSuite } from "@/lib/presentation/checks";
import { formatCount, formatInteger } from "@/lib/util/text";
import { Collapsible } from "../ui/collapsible";
import { Link } from "../ui/link";
import { ScrollArea } from "../ui/scroll-area";
import { StatusText } from "../ui/status-text";

const TEST_COUNT_FIELDS = ["passed", "failed", "skipped"] as const;

function SuiteResultTable({ label, suites }: { label: string; suites: SuiteView[] }): ReactNode {
  if (suites.length === 0) return null;
  return (
    <ScrollArea label={label} className="box">
      <table className="grid-table">
        <thead>
          <tr>
            {["Suite", "Result", "Passed", "Failed", "Skipped", "Time", "Skip reason"].map((title) => (
              <th key={title} scope="col">
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {suites.map((suite) => (
            <tr key={suite.name}>
              <th scope="row">{suite.run ? <Link href={getRunHref(suite.run)}>{suite.name}</Link> : suite.name}</th>
              <td>
                <StatusText summary={summarizeSuite(suite)} />
              </td>
              {TEST_COUNT_FIELDS.map((field) => (
                <td key={field} className="tabular-nums">
                  {suite.state === "pending" ? "" : formatInteger(suite[field])}
                </td>
              ))}
              <td className="whitespace-nowrap">{suite.seconds === null ? "" : formatDuration(suite.seconds)}</td>
              <td className="w-full min-w-64 wrap-anywhere">
                {describeSkippedTests(suite).map((text) => (
                  <p key={text}>{text}</p>
                ))}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </ScrollArea>
  );
}

/** Shows the suites related to the change and those with failures or errors. The others are collapsed. */
export function SuiteResultSection({ suites }: { suites: SuiteView[] }): ReactNode {
  const { visible = [], collapsed = [] } = Object.groupBy(suites, ({ isNearChange, state, failed }) =>
    isNearChange || state === "error" || failed > 0 || state === "failed" ? "visible" : "collapsed",
  );
  const stateCounts = Array.from(
    Map.groupBy(collapsed, (suite) => summarizeSuite(suite).text),
    ([text, matchingSuites]) => `${matchingSuites.length} ${text}`,
  );
  return (
    <>
      <SuiteResultTable label="Suites" suites={visible} />
      {collapsed.length > 0 && (
        <Collapsible
          label={`${formatCount(collapsed.length, "other suite")}: ${stateCounts.join(", ")}`}
          isOpen={false}
        >
          <SuiteResultTable label="Other suites" suites={collapsed} />
        </Collapsible>
      )}
    </>
  );
}
