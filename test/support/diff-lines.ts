import { toDisplayDiff } from "../../lib/changes/file-view";
import { parseDiff } from "../../lib/diff/parse-diff";

export const joinLines = (lines) => lines.map((line) => `${line}\n`).join("");

/** Returns `count` distinct C statements. */
export const createStatements = (name, count) =>
  Array.from({ length: count }, (_, index) => `\t${name}_${index + 1}(argument);`);

export const parseFileViews = (diff) => parseDiff(diff).files.map(toDisplayDiff);

/** Returns the added and removed lines of `files`, prefixed with "+" or "-". */
export function getChangedLines(files) {
  const prefixByKind = { added: "+", removed: "-" };
  return files.flatMap(({ lines }) =>
    lines.flatMap(({ kind, text }) => (prefixByKind[kind] ? [prefixByKind[kind] + text] : [])),
  );
}
