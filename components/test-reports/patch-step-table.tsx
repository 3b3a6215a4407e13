import type { ReactNode } from "react";
import { getRunHref } from "@/lib/api/page-urls";
import type { CheckState, VersionView } from "@/lib/api/schemas/series";
import { formatPatchName, type StatusSummary } from "@/lib/presentation/summaries";
import { ScrollArea } from "../ui/scroll-area";
import { StatusText } from "../ui/status-text";

const BUILD_SUMMARY_BY_STATE: Record<CheckState, StatusSummary> = {
  passed: { tone: "good", text: "builds" },
  failed: { tone: "bad", text: "does not build" },
  error: { tone: "warning", text: "error" },
  pending: { tone: "pending", text: "waiting" },
  skipped: { tone: "plain", text: "not built" },
};

export function PatchStepTable({ version: { steps, patches } }: { version: VersionView }): ReactNode {
  if (steps.length === 0) return null;
  return (
    <ScrollArea label="Patch by patch" className="box">
      <table id="steps" className="grid-table">
        <thead>
          <tr>
            <th scope="col">Patch by patch</th>
            <th scope="col">Build with preceding patches</th>
            <th scope="col">New failures introduced</th>
          </tr>
        </thead>
        <tbody>
          {steps.map(({ patch, build, run, breaks }) => (
            <tr key={patch}>
              <th scope="row">
                {patch}. {formatPatchName(patches[patch - 1] ?? { filename: null, subject: null })}
              </th>
              <td>
                <StatusText summary={BUILD_SUMMARY_BY_STATE[build]} href={run ? getRunHref(run) : undefined} />
              </td>
              <td>
                <code>
                  {breaks
                    .map(({ test, since }) => (since < patch ? `${test} (or from patch ${since})` : test))
                    .join(", ")}
                </code>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </ScrollArea>
  );
}
