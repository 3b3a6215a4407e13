import type { ReactNode } from "react";
import { getPageHref } from "@/lib/api/page-urls";
import type { MeasureVerdictCounts } from "@/lib/api/schemas/dashboard";
import { EMPTY_SUMMARY } from "@/lib/presentation/summaries";
import { ColumnHeaders } from "../ui/column-headers";
import { Link } from "../ui/link";
import { ScrollArea } from "../ui/scroll-area";
import { StatusText } from "../ui/status-text";

export function MeasureTable({ project, measures }: { project: string; measures: MeasureVerdictCounts[] }): ReactNode {
  return (
    <ScrollArea label="Benchmarks" className="box">
      <table className="grid-table">
        <thead>
          <ColumnHeaders
            names={["Benchmark", "Open series that make it worse", "Better", "Neither", "Errors", "Bases measured"]}
          />
        </thead>
        <tbody>
          {measures.map(({ measure, better, worse, others, errors, bases }) => (
            <tr key={measure}>
              <th scope="row" className="min-w-48 wrap-anywhere">
                <Link href={getPageHref("/results", { project, measure })} data-stop="line">
                  {measure}
                </Link>
              </th>
              <td>
                <StatusText summary={worse > 0 ? { tone: "bad", text: String(worse) } : EMPTY_SUMMARY} />
              </td>
              <td>
                <StatusText summary={better > 0 ? { tone: "good", text: String(better) } : EMPTY_SUMMARY} />
              </td>
              <td>{others || EMPTY_SUMMARY.text}</td>
              <td>
                <StatusText summary={errors > 0 ? { tone: "warning", text: String(errors) } : EMPTY_SUMMARY} />
              </td>
              <td>{bases}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </ScrollArea>
  );
}
