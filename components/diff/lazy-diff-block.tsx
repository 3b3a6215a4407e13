import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { DiffLine } from "@/lib/diff/schemas";
import { DiffRow, type DiffRowContext } from "./diff-row";
import { getLineElementId } from "./element-ids";
import type { highlightDiffLines } from "./highlight";
import type { DiffRowLayout } from "./row-layout";

const ROW_HEIGHT_PX = 20;
const INTERSECTION_OPTIONS = { rootMargin: "1200px" };

interface Props {
  rows: DiffRowLayout[];
  context: DiffRowContext;
  isEager: boolean;
}

function DiffTable({ rows, context }: Omit<Props, "isEager">): ReactNode {
  const [highlighter, setHighlighter] = useState<{ highlightDiffLines: typeof highlightDiffLines }>();
  useEffect(() => void import("./highlight").then(setHighlighter), []);
  const tokensByLine = useMemo(() => {
    const lines = new Set(rows.flatMap(({ lines }) => lines.filter((line): line is DiffLine => line !== undefined)));
    return highlighter?.highlightDiffLines(context.path, [...lines]);
  }, [highlighter, rows, context.path]);
  const columnWidths = context.isSplit ? ["w-12", "w-5", "", "w-12", "w-5", ""] : ["w-12", "w-12", "w-5", ""];
  return (
    <table className="diff">
      <colgroup>
        {Array.from(columnWidths.entries(), ([columnIndex, width]) => (
          <col key={columnIndex} className={width} />
        ))}
      </colgroup>
      <tbody>
        {Array.from(rows.entries(), ([index, row]) => (
          <DiffRow
            key={row.lines.at(-1)?.newNumber ?? `row ${index}`}
            row={row}
            context={context}
            tokensByLine={tokensByLine}
          />
        ))}
      </tbody>
    </table>
  );
}

/** Renders plain text until the block nears the viewport. That is cheap, and the browser's find-in-page still works. */
export function LazyDiffBlock({ rows, context, isEager }: Props): ReactNode {
  const containerRef = useRef<HTMLDivElement>(null);
  const [isRevealed, setRevealed] = useState(isEager);
  const lineNumbers = isRevealed ? [] : rows.map(({ lines }) => lines.at(-1)?.newNumber ?? 0);
  const targetLine =
    context.targetId.startsWith(getLineElementId(context.path, 0).slice(0, -1)) &&
    Number(context.targetId.split(":").at(-1));
  const showsTable =
    isRevealed ||
    lineNumbers.some((lineNumber) => context.annotationsByLine.has(lineNumber) || lineNumber === targetLine);

  useEffect(() => {
    const element = containerRef.current;
    if (isRevealed || !element) return;
    const observer = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && setRevealed(true),
      INTERSECTION_OPTIONS,
    );
    const reveal = (): void => flushSync(() => setRevealed(true));
    observer.observe(element);
    element.addEventListener("reveal", reveal);
    return () => {
      observer.disconnect();
      element.removeEventListener("reveal", reveal);
    };
  }, [isRevealed]);

  const height = rows.length * ROW_HEIGHT_PX;
  const focusTargetKinds = rows.some(({ startsChange }) => startsChange) ? "line change" : "line";
  return (
    <div
      ref={containerRef}
      data-stop={showsTable ? undefined : focusTargetKinds}
      data-far={showsTable ? undefined : ""}
      className="diff-block"
      style={{ containIntrinsicHeight: `auto ${height}px` }}
    >
      {showsTable ? (
        <DiffTable rows={rows} context={context} />
      ) : (
        <pre style={{ height }}>
          {rows.map(({ lines }) => [...new Set(lines)].map((line) => line?.text).join("\t")).join("\n")}
        </pre>
      )}
    </div>
  );
}
