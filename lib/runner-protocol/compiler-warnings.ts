import { stripControlCharacters } from "../util/sanitize";
import type { CompilerWarning } from "./reports";

const WARNING_LINE_PATTERN =
  /^(?:\/work\/src\/|(?:\.\.?\/)*)([^\s:]{1,500}):(\d{1,9})(?:[:.][\d.-]+)?: warning: (.{1,500})/gm;

/** Deduplicates, since a warning in a header is printed once for each file that includes it. */
export function parseCompilerWarnings(log: string): CompilerWarning[] {
  const warnings = Array.from(
    stripControlCharacters(log).matchAll(WARNING_LINE_PATTERN),
    ([, path = "", line, message = ""]) => ({
      path,
      line: Number(line),
      message,
    }),
  );
  return [...new Map(warnings.map((warning) => [JSON.stringify(warning), warning])).values()];
}

/**
 * Matches warnings by path and message, since a patch moves lines. Among equal warnings, those nearest to a
 * warning in `oldWarnings` count as old.
 */
export function findNewWarnings(
  oldWarnings: readonly CompilerWarning[],
  currentWarnings: readonly CompilerWarning[],
): CompilerWarning[] {
  const getKey = ({ path, message }: CompilerWarning): string => `${path} ${message}`;
  const oldWarningsByKey = Map.groupBy(oldWarnings, getKey);
  return Array.from(Map.groupBy(currentWarnings, getKey), ([key, currentGroup]) => {
    const oldGroup = oldWarningsByKey.get(key) ?? [];
    if (currentGroup.length <= oldGroup.length) return [];
    const getDistance = ({ line }: CompilerWarning): number =>
      oldGroup.reduce(
        (minimum, oldWarning) => Math.min(minimum, Math.abs(oldWarning.line - line)),
        Number.MAX_SAFE_INTEGER,
      );
    return currentGroup
      .map((warning) => ({ warning, distance: getDistance(warning) }))
      .sort((left, right) => left.distance - right.distance)
      .slice(oldGroup.length)
      .map(({ warning }) => warning);
  }).flat();
}

export function formatCompilerWarning({ path, line, message }: CompilerWarning): string {
  return `${path}:${line}: warning: ${message}`;
}
