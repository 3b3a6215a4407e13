// Color is applied after control characters are stripped, so that a mail cannot inject escape sequences.
import { styleText } from "node:util";

type Color = "bold" | "red" | "green" | "yellow" | "cyan";

const COLOR_BY_STATUS_SYMBOL: Record<string, Color> = { "✓": "green", "✗": "red", "!": "yellow" };

export function isColorEnabled(): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  return FORCE_COLOR ? FORCE_COLOR !== "0" : Boolean(process.stdout.isTTY) && TERM !== "dumb";
}

const applyColor = (color: Color, text: string): string => styleText(color, text, { validateStream: false });

/** Colors each table cell that starts with a status symbol. */
export function highlightStatusCells(text: string): string {
  return text.replace(/(?<=^| {2})([✓✗!])(?: \S+)+/gm, (cell, symbol: string) =>
    applyColor(COLOR_BY_STATUS_SYMBOL[symbol] ?? "bold", cell),
  );
}

export function highlightDiff(text: string): string {
  return text.replace(/^(?:(--- [a/]|\+\+\+ [b/]|#)|(\+)|(-)|@@).*/gm, (line, header, added, removed) =>
    applyColor(header ? "bold" : added ? "green" : removed ? "red" : "cyan", line),
  );
}
