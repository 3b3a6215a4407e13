import type { ReactNode } from "react";
import type { DiffLine } from "@/lib/diff/schemas";
import { formatCount } from "@/lib/util/text";
import { CodeLine, DIFF_LINE_PREFIXES } from "./code-line";
import { pairSimilarLines } from "./row-layout";

const MAX_EXCERPT_LINES = 1000;

/** A short, read-only diff. */
export function DiffExcerpt({ lines, label }: { lines: readonly DiffLine[]; label: string }): ReactNode {
  const visibleLines = lines.slice(lines[0]?.kind === "hunk" ? 1 : 0, MAX_EXCERPT_LINES);
  const linePairs = pairSimilarLines(visibleLines);
  if (visibleLines.length === 0) return null;
  return (
    <div className="box overflow-hidden bg-page">
      <table aria-label={label} className="diff">
        <colgroup>
          <col className="w-12" />
          <col className="w-7" />
        </colgroup>
        <tbody>
          {visibleLines.map((line, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: the rows have no state
            <tr key={index} className={line.kind}>
              <td>{line.newNumber}</td>
              <td>{DIFF_LINE_PREFIXES[line.kind]}</td>
              <td className="code">
                {line.kind !== "hunk" && <CodeLine line={line} pairedLine={linePairs.get(line)} />}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {lines.length > MAX_EXCERPT_LINES && (
        <p className="px-3 py-1 text-muted">And {formatCount(lines.length - MAX_EXCERPT_LINES, "more line")}.</p>
      )}
    </div>
  );
}
