import type { ReactNode } from "react";
import type { BaseHistory } from "@/lib/api/schemas/dashboard";
import { formatNumber } from "@/lib/presentation/summaries";
import { formatShortSha } from "@/lib/util/text";
import { Chart } from "../chart/chart";
import type { Plot } from "../chart/plot";
import { Collapsible } from "../ui/collapsible";
import { ColumnHeaders } from "../ui/column-headers";
import { FormattedDate } from "../ui/formatted-date";
import { ScrollArea } from "../ui/scroll-area";

function buildBaseHistoryPlot({ host, unit, points }: BaseHistory): Plot {
  return {
    title: `The base on ${host}`,
    x: { label: "", columns: points.map(({ date, commit }) => `${date.slice(0, 10)} ${commit.slice(0, 7)}`) },
    y: { label: unit },
    lines: [
      {
        name: "median and range of the runs",
        points: points.map(({ value, low, high }, x) => ({ x, y: value, low, high })),
      },
    ],
    isJoined: true,
  };
}

export function BaseHistoryChart({ history }: { history: BaseHistory }): ReactNode {
  const { host, unit, points } = history;
  return (
    <div className="min-w-0 space-y-2">
      {points.length > 1 && <Chart plot={buildBaseHistoryPlot(history)} />}
      <Collapsible label={`Values from ${host}`} isOpen={points.length === 1}>
        <ScrollArea label={`The base on ${host}`} className="box">
          <table className="grid-table">
            <thead>
              <ColumnHeaders names={["Commit", "Committed", unit || "Value", "Runs"]} />
            </thead>
            <tbody>
              {points.toReversed().map(({ commit, date, value, runs }) => (
                <tr key={commit}>
                  <th scope="row">
                    <code>{formatShortSha(commit)}</code>
                  </th>
                  <td>
                    <FormattedDate date={date} />
                  </td>
                  <td>{formatNumber(value)}</td>
                  <td>{runs}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </ScrollArea>
      </Collapsible>
    </div>
  );
}
