import { Fragment, type ReactNode, useCallback, useEffect, useMemo, useState } from "react";
import type { DiffLine } from "@/lib/diff/schemas";
import { sendApiRequest } from "../ui/api-request";
import type { DiffRowContext } from "./diff-row";
import { LazyDiffBlock } from "./lazy-diff-block";
import { buildDiffRows, type DiffLineRange, expandContext, pairSimilarLines } from "./row-layout";

/** A concern, mail comment or form that is rendered below a diff line. */
export interface LineAnnotation {
  key: string;
  path: string | null;
  line: number | null;
  node: ReactNode;
}

export interface FileLinesProps
  extends Pick<DiffRowContext, "path" | "isSplit" | "targetId" | "selectedRanges" | "onRaise"> {
  lines: DiffLine[];
  annotations: readonly LineAnnotation[];
  /** API URL of the file's full text. */
  fileTextUrl: string | null;
  /** Number of rows to render immediately. The others are rendered when scrolled near the viewport. */
  eagerRowCount: number;
}

const ROWS_PER_BLOCK = 60;
const ANNOTATION_CONTEXT_LINES = 3;

function useExpandedContext(fileTextUrl: string | null): {
  fileLines: string[] | null;
  expandedRanges: DiffLineRange[];
  errorMessage: string | null;
  expandRanges(ranges: DiffLineRange[]): void;
} {
  const [{ fileLines, errorMessage }, setFile] = useState<{ fileLines: string[] | null; errorMessage: string | null }>({
    fileLines: null,
    errorMessage: null,
  });
  const [expandedRanges, setExpandedRanges] = useState<DiffLineRange[]>([]);
  useEffect(() => {
    if (fileLines || !fileTextUrl || expandedRanges.length === 0) return;
    void sendApiRequest(fileTextUrl, "GET").then(({ responseBody, errorMessage }) =>
      setFile({ fileLines: errorMessage ? null : (responseBody as string[]), errorMessage }),
    );
  }, [fileLines, fileTextUrl, expandedRanges]);
  return {
    fileLines,
    expandedRanges,
    errorMessage,
    expandRanges: useCallback((ranges) => setExpandedRanges((previousRanges) => [...previousRanges, ...ranges]), []),
  };
}

export function FileLines({
  lines,
  annotations,
  fileTextUrl,
  eagerRowCount,
  ...rowOptions
}: FileLinesProps): ReactNode {
  const { fileLines, expandedRanges, errorMessage, expandRanges } = useExpandedContext(fileTextUrl);
  const visibleLines = useMemo(
    () => (fileTextUrl ? expandContext(lines, fileLines, expandedRanges) : lines),
    [lines, fileTextUrl, fileLines, expandedRanges],
  );
  const blocks = useMemo(() => {
    const rows = buildDiffRows(visibleLines, rowOptions.isSplit);
    return [...Map.groupBy(rows, (_, index) => index - (index % ROWS_PER_BLOCK))];
  }, [visibleLines, rowOptions.isSplit]);
  const getLinePairs = useMemo(() => {
    let linePairs: Map<DiffLine, DiffLine> | undefined;
    return () => (linePairs ??= pairSimilarLines(lines));
  }, [lines]);

  const visibleLineNumbers = new Set(annotations.length > 0 ? visibleLines.map(({ newNumber }) => newNumber ?? 0) : []);
  const groupedAnnotations = Map.groupBy(annotations, ({ line }) => (line && visibleLineNumbers.has(line) ? line : 0));
  const annotationsByLine = new Map(
    [...groupedAnnotations].map(([line, lineAnnotations]) => [
      line,
      lineAnnotations.map(({ key, node }) => <Fragment key={key}>{node}</Fragment>),
    ]),
  );
  const fileAnnotations = annotationsByLine.get(0);
  annotationsByLine.delete(0);
  const hiddenLineNumbers = String(groupedAnnotations.get(0)?.flatMap(({ line }) => line ?? []) ?? "");
  useEffect(() => {
    if (fileTextUrl && hiddenLineNumbers)
      expandRanges(
        hiddenLineNumbers
          .split(",")
          .map((line) => [Number(line) - ANNOTATION_CONTEXT_LINES, Number(line) + ANNOTATION_CONTEXT_LINES]),
      );
  }, [fileTextUrl, hiddenLineNumbers, expandRanges]);

  const context: DiffRowContext = {
    ...rowOptions,
    getLinePairs,
    annotationsByLine,
    onExpand: (range) => expandRanges([range]),
  };
  return (
    <>
      {errorMessage && (
        <p role="alert" className="px-3 py-2 text-bad">
          {errorMessage}
        </p>
      )}
      {fileAnnotations && <div className="max-w-4xl space-y-2 p-3">{fileAnnotations}</div>}
      {blocks.map(([start, rows]) => (
        <LazyDiffBlock key={start} rows={rows} context={context} isEager={start < eagerRowCount} />
      ))}
    </>
  );
}
