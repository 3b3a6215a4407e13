import { type DiffCursor, recordIncompleteHunk } from "./diff-cursor";
import type { Hunk } from "./parse-diff";

interface ContextHunkSide {
  start: number;
  /** Each starts with " ", "!", "+" or "-". A "\ No newline" marker is joined to the preceding line with "\n". */
  lines: string[];
}

function parseHunkSide(cursor: DiffCursor, headerPattern: RegExp, linePattern: RegExp): ContextHunkSide | null {
  const [, firstLine, lastLine = firstLine] = headerPattern.exec(cursor.lines[cursor.lineIndex] ?? "") ?? [];
  if (firstLine === undefined) return null;
  const lineCount = firstLine === "0" ? 0 : Number(lastLine) - Number(firstLine) + 1;
  const lines: string[] = [];
  for (cursor.lineIndex++; cursor.lineIndex < cursor.lines.length; cursor.lineIndex++) {
    const line = cursor.lines[cursor.lineIndex] ?? "";
    if (line.startsWith("\\") && lines.length > 0) lines.push(`${lines.pop()}\n${line}`);
    else if (lines.length < lineCount && linePattern.test(line)) lines.push(`${line[0] ?? " "}${line.slice(2)}`);
    else break;
  }
  if (lines.length === lineCount) return { start: Number(firstLine), lines };
  // Empty lines after an omitted side are not part of the hunk.
  if (lines.some((line) => line !== " ")) recordIncompleteHunk(cursor);
  return { start: Number(firstLine), lines: [] };
}

/** A context hunk omits a side that has no changes. Its lines are then the context lines of the other side. */
function mergeHunkSides(before: readonly string[], after: readonly string[]): string[] {
  const lines: string[] = [];
  let [oldIndex, newIndex] = [0, 0];
  while (oldIndex < before.length || newIndex < after.length) {
    const [oldLine = " ", newLine = " "] = [before[oldIndex], after[newIndex]];
    if (!oldLine.startsWith(" ")) {
      lines.push(`-${oldLine.slice(1)}`);
      oldIndex++;
    } else if (!newLine.startsWith(" ")) {
      lines.push(`+${newLine.slice(1)}`);
      newIndex++;
    } else {
      lines.push(before[oldIndex++] ?? newLine);
      newIndex++;
    }
  }
  return lines.flatMap((line) => line.split("\n"));
}

/** Parses one `diff -c` hunk into unified form. */
export function parseContextHunk(cursor: DiffCursor): Hunk | null {
  const heading = /^\*{15} ?(.*)/.exec(cursor.lines[cursor.lineIndex] ?? "")?.[1];
  if (heading === undefined) return null;
  cursor.lineIndex++;
  const before = parseHunkSide(cursor, /^\*{3} (\d+)(?:,(\d+))? \*{4}/, /^([ !-]( |$)|$)/);
  const after = parseHunkSide(cursor, /^--- (\d+)(?:,(\d+))? ----/, /^([ !+]( |$)|$)/);
  if (before && after) {
    return { oldStart: before.start, newStart: after.start, heading, lines: mergeHunkSides(before.lines, after.lines) };
  }
  recordIncompleteHunk(cursor);
  return null;
}
