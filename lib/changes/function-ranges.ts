// Finds functions by conventional code layout, which works for C, Perl, Python, shell and most other languages.
import type { NumberedLine } from "../diff/line-diff";

/** Indexes into a list of lines. `end` is inclusive. */
export interface LineRange {
  start: number;
  end: number;
}

const KEYWORD_DEFINITION_PATTERN = /^\s*(?:\w+ ){0,3}(?:def|fn|func|function|sub) +(?:\([^()]*\) *)?(\w+)/;
const C_STYLE_DEFINITION_PATTERN = /^(?=[A-Za-z_])(?:[\w:<>,*& \t]*[ \t*&:])?([A-Za-z_]\w*) ?\(/;
/** Matches lines that have the same indentation as a function's definition but do not end the function. */
const BODY_CONTINUATION_PATTERN = /^\s*($|[{)#]|\w+:|\/?\*|\/\/)/;
const MAX_SIGNATURE_CHARS = 300;

const getIndentWidth = (text: string): number => text.length - text.trimStart().length;

/** The name of the function whose definition starts on this line. */
export function getFunctionNameAt(lines: readonly NumberedLine[], index: number): string | undefined {
  const text = lines[index]?.text.slice(0, MAX_SIGNATURE_CHARS) ?? "";
  const name = (KEYWORD_DEFINITION_PATTERN.exec(text) ?? C_STYLE_DEFINITION_PATTERN.exec(text))?.[1];
  if (!name || KEYWORD_DEFINITION_PATTERN.test(text)) return name;
  // In a prototype, a semicolon comes before any brace.
  const followingTexts = lines.slice(index, index + 30).map((line) => line.text);
  return /[;{]/.exec(followingTexts.join("\n"))?.[0] === "{" ? name : undefined;
}

/** Returns the range of the function that begins at index `start`. The range stops at any gap in `lines`. */
export function getFunctionRange(lines: readonly NumberedLine[], start: number): LineRange {
  const { text: firstLineText = "" } = lines[start] ?? {};
  let [end, hasBrace] = [start, /\{\s*$/.test(firstLineText.slice(-MAX_SIGNATURE_CHARS))];
  if (/\{.*\}\s*$/.test(firstLineText.slice(-MAX_SIGNATURE_CHARS))) return { start, end };
  for (let index = start + 1; lines[index]?.number === (lines[index - 1]?.number ?? 0) + 1; index++) {
    const { text } = lines[index] as NumberedLine;
    const isDeeper = getIndentWidth(text) > getIndentWidth(firstLineText);
    if (!isDeeper && (hasBrace ? /^\s*\}/ : /^\s*(\}|end\b)/).test(text)) return { start, end: index };
    hasBrace ||= !isDeeper && /^\s*(\{|\).*\{\s*$)/.test(text);
    if (!isDeeper && !hasBrace && !BODY_CONTINUATION_PATTERN.test(text)) break;
    if (isDeeper && text.trim()) end = index;
  }
  return { start, end };
}

export function findFunctionRange(lines: readonly NumberedLine[], name: string): LineRange | null {
  const start = lines.findIndex(({ text }, index) => text.includes(name) && getFunctionNameAt(lines, index) === name);
  return start < 0 ? null : getFunctionRange(lines, start);
}
