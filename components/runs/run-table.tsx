import type { ReactNode } from "react";
import { getRunHref, getSeriesHref } from "@/lib/api/page-urls";
import type { QueuedRunView } from "@/lib/api/schemas/runs";
import { ColumnHeaders } from "../ui/column-headers";
import { Link } from "../ui/link";
import { ScrollArea } from "../ui/scroll-area";
import { RunActionButton } from "./run-action-button";

export function RunTable({ label, runs }: { label: string; runs: QueuedRunView[] }): ReactNode {
  return (
    <ScrollArea label={label}>
      <table className="grid-table min-w-160 table-fixed [&_.button]:py-0.5">
        <colgroup>
          <col className="w-[32%]" />
          <col />
          <col className="w-[24%]" />
          <col className="w-32" />
        </colgroup>
        <thead className="sr-only">
          <ColumnHeaders names={["Run", "Series", "State", "Action"]} />
        </thead>
        <tbody>
          {runs.map((run) => (
            <tr key={run.id}>
              <td>
                <Link href={getRunHref(run.id)}>{run.title}</Link>
              </td>
              <td className="truncate">
                <span className="text-muted">{run.project}</span>{" "}
                {run.series && (
                  <Link href={getSeriesHref(run.series.id)} className="underline">
                    {run.series.title}
                  </Link>
                )}
              </td>
              <td className="text-muted">
                {run.activity ?? (run.runner ? `${run.state} on ${run.runner}` : run.state)}
              </td>
              <td>
                <RunActionButton run={run} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </ScrollArea>
  );
}
