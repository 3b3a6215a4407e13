import { stripControlCharacters } from "@/lib/util/sanitize";
import { highlightStatusCells, isColorEnabled } from "./color";

export function isJsonOutput(): boolean {
  return process.argv.includes("--json");
}

/** JSON.stringify leaves DEL and the C1 control characters unescaped, and a terminal would interpret them. */
function toTerminalSafeJson(result: unknown): string {
  return JSON.stringify(result).replace(/[\x7f-\x9f]/g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`);
}

/** Prints `result` as JSON with --json, and otherwise as formatted by `formatText`. */
export function printResult<Result>(
  result: Result,
  formatText: (result: Result) => string,
  highlight = highlightStatusCells,
): void {
  clearProgress();
  process.stdout.write(
    `${isJsonOutput() ? toTerminalSafeJson(result) : (isColorEnabled() ? highlight : String)(stripControlCharacters(formatText(result)))}\n`,
  );
}

const ERASE_LINE = "\r\x1b[K";
const PROGRESS_LOG_INTERVAL_MS = 10_000;
let progressShownAt: number | null = null;

function clearProgress(): void {
  if (process.stderr.isTTY && progressShownAt !== null) process.stderr.write(ERASE_LINE);
}

export function printWarning(line: string): void {
  clearProgress();
  process.stderr.write(`${stripControlCharacters(line)}\n`);
}

/** On a terminal, rewrites one line in place. Otherwise prints at most one line per `PROGRESS_LOG_INTERVAL_MS`. */
export function showProgress(line: string): void {
  const { isTTY, columns } = process.stderr;
  if (!isTTY && Date.now() - (progressShownAt ?? 0) < PROGRESS_LOG_INTERVAL_MS) return;
  progressShownAt = Date.now();
  if (isTTY) process.stderr.write(`${ERASE_LINE}${stripControlCharacters(line).slice(0, columns - 1)}`);
  else printWarning(line);
}

export function formatTable(rows: readonly (readonly string[])[]): string {
  const widths: number[] = [];
  for (const row of rows)
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, cell.length);
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join("   ")
        .trimEnd(),
    )
    .join("\n");
}

export function formatIndented(text: string): string {
  return text.trimEnd().replace(/^(?=.)/gm, "  ");
}

/** Truncates `text` to `maxWidth` if stdout is a terminal. */
export function truncateForTerminal(text: string, maxWidth: number): string {
  return !process.stdout.isTTY || text.length <= maxWidth ? text : `${text.slice(0, Math.max(20, maxWidth - 1))}…`;
}
