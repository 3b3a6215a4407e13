import type { PostedValue } from "../../api/schemas/performance";
import { parseBufferCount } from "../../definitions/sql-statements";
import { MAX_PROSE_CHARS, stripDiffsAndSignature } from "../../mail/prose";

// psql and pgbench never group digits, so a comma is a decimal separator. "1,325" is rejected: it may be a typed 1325.
const NUMBER_PATTERN_SOURCE = String.raw`(?![1-9]\d{0,2},\d{3}(?!\d))(\d+(?:[.,]\d+)?)`;
const createFigurePattern = (prefix: string, suffix: string): RegExp =>
  new RegExp(String.raw`^\s*${prefix}${NUMBER_PATTERN_SOURCE}${suffix}\s*$`, "i");

const FIGURE_PATTERNS: [label: string, unit: string, RegExp][] = [
  ["Time", "ms", createFigurePattern("Time: ", String.raw` ms(?: \([\d:.,d ]+\))?`)],
  ["Execution time", "ms", createFigurePattern("(?:Execution time|Total runtime): ", " ms")],
  ["Planning time", "ms", createFigurePattern("Planning time: ", " ms")],
  ["Throughput", "tps", createFigurePattern("tps = ", String.raw`(?: \((?:without|excluding) [^)]*\))?`)],
  ["Throughput with connecting", "tps", createFigurePattern("tps = ", String.raw` \(including [^)]*\)`)],
  ["Latency", "ms", createFigurePattern("latency average ?[=:] ", String.raw` ms(?: \(including failures\))?`)],
];
// Matches a "Buffers" line between the plan's top node and its first child.
const TOP_NODE_BUFFERS_PATTERN =
  /^(?!.*->).*\(actual .*\n(?:(?!.*(?:->|Planning)).*\n){0,20}? *Buffers: shared ([^,\n]*)/m;

export function parsePostedFigures(passage: string): PostedValue[] {
  const lines = passage.replaceAll("\u00A0", " ").split("\n");
  const figures = lines.flatMap((line) =>
    FIGURE_PATTERNS.flatMap(([label, unit, pattern]) => {
      const numberText = line.length < 200 && pattern.exec(line)?.[1];
      return numberText ? [{ label, value: Number(numberText.replace(",", ".")), unit }] : [];
    }),
  );
  const topNodeMatch = TOP_NODE_BUFFERS_PATTERN.exec(lines.map((line) => line.slice(0, 300)).join("\n"));
  const bufferCount = parseBufferCount(topNodeMatch?.[1] ?? "");
  return bufferCount > 0 ? [{ label: "Buffers", value: bufferCount, unit: "" }, ...figures] : figures;
}

/** Returns the paragraphs that the sender wrote, split at empty and quoted lines. */
export function extractUnquotedParagraphs(body: string): string[] {
  return stripDiffsAndSignature(body)
    .replace(/^[ \t]*(>.*)?$/gm, "")
    .slice(0, MAX_PROSE_CHARS)
    .split(/\n{2,}/)
    .map((paragraph) => paragraph.replace(/^\n|\n$/g, ""))
    .filter(Boolean);
}
