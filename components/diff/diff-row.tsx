import type { MouseEvent, ReactNode } from "react";
import type { DiffLine } from "@/lib/diff/schemas";
import { formatCount } from "@/lib/util/text";
import { CodeLine, DIFF_LINE_PREFIXES, type SyntaxToken } from "./code-line";
import { getLineElementId } from "./element-ids";
import type { DiffLineRange, DiffRowLayout, DisplayLine } from "./row-layout";

/** State shared by all rows of a file. */
export interface DiffRowContext {
  path: string;
  isSplit: boolean;
  /** The element ID in the URL fragment. */
  targetId: string;
  getLinePairs(): Map<DiffLine, DiffLine>;
  /** Nodes to render below a line, keyed by its line number in the new file. */
  annotationsByLine: ReadonlyMap<number, ReactNode[]>;
  selectedRanges: readonly DiffLineRange[];
  onRaise?: ((range: DiffLineRange, extendsLast: boolean) => void) | undefined;
  onExpand(range: DiffLineRange): void;
}

const EXPAND_STEP_LINES = 20;

function HunkHeaderRow({
  line: { kind, text, hiddenRange },
  context,
}: {
  line: DisplayLine;
  context: DiffRowContext;
}): ReactNode {
  const [from = 0, to = 0] = hiddenRange ?? [];
  const hasEnd = Number.isFinite(to);
  const isLong = to - from >= EXPAND_STEP_LINES;
  const expandActions: [string, DiffLineRange | false][] = [
    [`↓ ${EXPAND_STEP_LINES} more`, isLong && from > 1 && [from, from + EXPAND_STEP_LINES - 1]],
    [`↑ ${EXPAND_STEP_LINES} more`, isLong && hasEnd && [to - EXPAND_STEP_LINES + 1, to]],
    [hasEnd ? `Show ${formatCount(to - from + 1, "line")}` : "Show the rest", hiddenRange ?? false],
  ];
  return (
    <tr className={kind}>
      <td colSpan={context.isSplit ? 6 : 4} className="code heading">
        {expandActions.map(
          ([label, range]) =>
            range && (
              <button key={label} type="button" onClick={() => context.onExpand(range)}>
                {label}
              </button>
            ),
        )}
        {!hiddenRange && `${DIFF_LINE_PREFIXES[kind]} `}
        {text}
      </td>
    </tr>
  );
}

export function DiffRow({
  row,
  context,
  tokensByLine,
}: {
  row: DiffRowLayout;
  context: DiffRowContext;
  tokensByLine?: Map<DiffLine, SyntaxToken[]>;
}): ReactNode {
  const { lines, range, startsChange } = row;
  const { path, isSplit, onRaise } = context;
  const [firstLine, lastLine] = [lines[0], lines.at(-1)];
  if (firstLine && (firstLine.kind === "hunk" || firstLine.kind === "note"))
    return <HunkHeaderRow line={firstLine} context={context} />;
  const newNumber = lastLine?.newNumber;
  const id = newNumber ? getLineElementId(path, newNumber) : undefined;
  const raiseConcern = ({ shiftKey }: MouseEvent): void => void (range && onRaise?.(range, shiftKey));
  const renderNumberCell = (
    lineNumber: number | null | undefined,
    lineLabel: string,
    isClickable: boolean,
    kind?: string,
  ): ReactNode => (
    <td className={kind}>
      {lineNumber && isClickable && range && onRaise ? (
        <button
          type="button"
          tabIndex={-1}
          aria-label={`Raise a concern on ${lineLabel} ${lineNumber} of ${path}`}
          onClick={raiseConcern}
        >
          {lineNumber}
        </button>
      ) : (
        lineNumber
      )}
    </td>
  );
  const renderTextCells = (line: DiffLine | undefined, kind?: string): ReactNode => (
    <>
      <td className={kind}>{line && DIFF_LINE_PREFIXES[line.kind]}</td>
      <td className={kind ? `code ${kind}` : "code"}>
        {line && (
          <CodeLine line={line} pairedLine={context.getLinePairs().get(line)} tokens={tokensByLine?.get(line)} />
        )}
      </td>
    </>
  );
  const [leftKind, rightKind] = isSplit ? [firstLine?.kind ?? "absent", lastLine?.kind ?? "absent"] : [];
  const isSelected =
    id === context.targetId ||
    context.selectedRanges.some(([from, to]) => Number(newNumber) >= from && Number(newNumber) <= to);
  const annotations = context.annotationsByLine.get(newNumber ?? 0);
  return (
    <>
      <tr
        id={id}
        tabIndex={-1}
        data-stop={startsChange ? "line change" : "line"}
        data-selected={isSelected || undefined}
        className={isSplit ? undefined : firstLine?.kind}
      >
        {renderNumberCell(firstLine?.oldNumber, "the removed line", firstLine?.kind === "removed", leftKind)}
        {isSplit && renderTextCells(firstLine, leftKind)}
        {renderNumberCell(newNumber, "line", true, rightKind)}
        {renderTextCells(lastLine, rightKind)}
      </tr>
      {annotations && (
        <tr>
          <td colSpan={isSplit ? 6 : 4} className="wide">
            <div className="max-w-4xl space-y-2">{annotations}</div>
          </td>
        </tr>
      )}
    </>
  );
}
