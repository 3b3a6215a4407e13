import { stripVTControlCharacters } from "node:util";
import { getLastLines, truncateText } from "@/lib/util/sanitize";
import type { CommandResult } from "../sandbox/supervise";

const EXCERPT_LINE_COUNT = 8;
const MAX_EXCERPT_LENGTH = 2000;
const MAX_MATCHED_LENGTH = 1000;

// A severity follows a location or a program's name. The first one counts, since a message may quote another.
const SEVERITY_PATTERN =
  /(?:^|:\s*| - )(?:(?:fatal|internal compiler|parser|validity|syntax) )?(warning|note|remark|fatal|error)(?:\[\w+\]| [A-Z]+\d+)? ?:(?: |$)/i;
// GNU ld, the shell, make, CMake and Maven print these without such a severity.
const UNLABELLED_ERROR_PATTERN =
  /: (?:undefined reference to|multiple definition of|relocation truncated) |^\S*\bld(?:\.\w+)?: (?!.*: in function )|: (?:command )?not found$|\*\*\* .* Stop\.$|^CMake Error|^\[ERROR\] /;
// These lines report that a step failed. The cause precedes them.
const FAILURE_SUMMARY_PATTERN = /^\S+: error: (?:ld returned|linker command failed)|^g?make(?:\[\d+\])?: \*\*\* \[/;
const IGNORED_FAILURE_PATTERN = /^g?make(?:\[\d+\])?: .* \(ignored\)$/;
const LINKER_CONTEXT_PATTERN = /: in function .*:$/;
const NUMBERED_SOURCE_LINE_PATTERN = /^\s*(?:\d+|\++)? +\|/;
const CARET_LINE_PATTERN = /^[\s~]*\^[\s~^]*$/;
const NINJA_STATUS_PATTERN = /^(?:\[\d+\/\d+\] |FAILED: |ninja: )/;

function isErrorLine(line: string, nextLine = ""): boolean {
  if (
    NUMBERED_SOURCE_LINE_PATTERN.test(line) ||
    CARET_LINE_PATTERN.test(nextLine) ||
    FAILURE_SUMMARY_PATTERN.test(line)
  )
    return false;
  const severity = SEVERITY_PATTERN.exec(line);
  if (!severity) return UNLABELLED_ERROR_PATTERN.test(line);
  const isQuoted = /["']/.test(line.slice(0, severity.index));
  return !isQuoted && /error|fatal/i.test(severity[1] ?? "");
}

/** Ninja prints a failed step as `FAILED: target`, the command, and the step's whole output. Drops the command. */
function findFailedNinjaStep(lines: readonly string[]): string[] | null {
  const start = lines.findIndex((line) => line.startsWith("FAILED: "));
  if (start < 0 || !lines.some((line) => line.startsWith("ninja: build stopped"))) return null;
  const end = lines.findIndex((line, index) => index > start + 1 && NINJA_STATUS_PATTERN.test(line));
  return [lines[start] ?? "", ...lines.slice(start + 2, end < 0 ? undefined : end)];
}

/** Returns the first error with the lines that explain it, or null if `lines` show no error. */
function findErrorExcerpt(lines: readonly string[]): string[] | null {
  const prefixes = lines.map((line) => line.slice(0, MAX_MATCHED_LENGTH));
  const summaryIndex = prefixes.findIndex((line) => FAILURE_SUMMARY_PATTERN.test(line));
  const candidates = summaryIndex < 0 ? prefixes : prefixes.slice(0, summaryIndex);
  const errorIndexes = [...candidates.keys()].filter((index) =>
    isErrorLine(prefixes[index] ?? "", prefixes[index + 1]),
  );
  // In a parallel build, an ignored failure may also come after the real error.
  const ignoredIndex = candidates.findLastIndex((line) => IGNORED_FAILURE_PATTERN.test(line));
  const errorIndex = errorIndexes.find((index) => index > ignoredIndex) ?? errorIndexes[0];
  if (errorIndex === undefined)
    return summaryIndex < 0 ? null : lines.slice(0, summaryIndex + 1).slice(-EXCERPT_LINE_COUNT);
  const start = LINKER_CONTEXT_PATTERN.test(prefixes[errorIndex - 1] ?? "") ? errorIndex - 1 : errorIndex;
  return lines.slice(start, start + EXCERPT_LINE_COUNT);
}

/** Returns the first error with the lines that explain it, since the last lines of a build seldom name the cause. */
export function formatBuildFailure({ failure, exceededLimit, output }: CommandResult): string {
  const lines = exceededLimit ? [] : stripVTControlCharacters(output).split(/\r?\n/);
  const step = findFailedNinjaStep(lines);
  const excerpt = findErrorExcerpt(step ?? lines) ?? step?.toSpliced(1, step.length - EXCERPT_LINE_COUNT);
  if (!excerpt) return `The build ${failure}.\n${getLastLines(output, 10)}`.trimEnd();
  // One long command must not push the error out of the excerpt.
  const maxLineLength = MAX_EXCERPT_LENGTH / 4;
  const shortLines = excerpt.map((line) => (line.length > maxLineLength ? `${line.slice(0, maxLineLength)}…` : line));
  return truncateText(shortLines.join("\n").trimEnd(), MAX_EXCERPT_LENGTH);
}
