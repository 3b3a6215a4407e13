// Extracts the symbols that a patch changes from its hunks alone, since most patches in an archive are never applied.
import { LIMITS } from "../../config/limits";
import { type FileDiff, getFileDiffPath, type Hunk } from "../../diff/parse-diff";

const C_FILE_PATTERN = /\.(c|h|y|l|pgc|cc|cpp|cxx|hh|hpp)$/;
const SCRIPT_FILE_PATTERN = /\.(pl|pm|py|rs|go|sh|js|ts)$/;
const FUNCTION_DEFINITION_PATTERN =
  /^(?=[A-Za-z_])(?!typedef )(?:(?:[\w*&:<>]+ +){0,6}?[*&]*(?:\w+::)?([A-Za-z_]\w{0,99}) ?\(|sub (\w{1,100}))/;
/** Keywords that precede a parenthesis without naming a function, as in a function pointer type. */
const KEYWORD_PATTERN = /^(void|int|char|bool|long|short|unsigned|double|float|func|if|for|while|switch|return)$/;
/** Matches SYSCALL_DEFINE3(open, ...). A file uses such a macro many times, so its first argument is the name. */
const DEFINING_MACRO_PATTERN = /^[A-Z][A-Z\d]*_[A-Z\d_]*\(([a-z_]\w{0,99})[,)][^;]*$/;
const STRING_OR_COMMENT_PATTERN = /"[^"]*"|\/\*.*?(\*\/|$)|\/\/.*|^\s*\*(\s.*|\/|$)/g;
const IDENTIFIER_PATTERN = /\b[A-Za-z_]\w{2,99}\b/g;
/** Longer lines are generated data. */
const MAX_LINE_CHARS = 400;

function parseDefinedFunctionName(text: string): string | undefined {
  const [, name, perlName] = text.trimEnd().endsWith(";") ? [] : (FUNCTION_DEFINITION_PATTERN.exec(text) ?? []);
  if (DEFINING_MACRO_PATTERN.test(text)) return DEFINING_MACRO_PATTERN.exec(text)?.[1];
  return KEYWORD_PATTERN.test(name ?? "") ? undefined : (name ?? perlName);
}

/** A hunk's heading names the last function that starts above it, which may have ended before the changed lines. */
function findChangedFunctions({ heading, lines }: Hunk): string[] {
  const functionNames: string[] = [];
  let currentFunction = parseDefinedFunctionName(heading.slice(0, MAX_LINE_CHARS));
  for (const line of lines) {
    const text = line.slice(1, MAX_LINE_CHARS);
    if (/^(\}|\/\*| \*)/.test(text)) currentFunction = undefined;
    else if (/^[A-Za-z_]/.test(text) && !/^\w+:\s*$/.test(text)) currentFunction = parseDefinedFunctionName(text);
    if (currentFunction && (line[0] === "+" || line[0] === "-") && functionNames.at(-1) !== currentFunction)
      functionNames.push(currentFunction);
  }
  return functionNames;
}

export interface ChangedSymbols {
  /** In lower case. */
  symbols: string[];
  /** Each in the format "name path". */
  functions: string[];
}

export function extractChangedSymbols(files: readonly FileDiff[]): ChangedSymbols {
  const [symbols, functions] = [new Set<string>(), new Set<string>()];
  for (const file of files) {
    const path = getFileDiffPath(file);
    const isCFile = C_FILE_PATTERN.test(path);
    if (!(isCFile || SCRIPT_FILE_PATTERN.test(path)) || path.length > MAX_LINE_CHARS || /\p{Cc}/u.test(path)) continue;
    for (const name of file.hunks.flatMap(findChangedFunctions)) {
      functions.add(`${name} ${path}`);
      symbols.add(name.toLowerCase());
    }
    for (const line of isCFile ? file.hunks.flatMap(({ lines }) => lines) : []) {
      if (line[0] !== "+" && line[0] !== "-") continue;
      const code = line.slice(1, MAX_LINE_CHARS).replace(STRING_OR_COMMENT_PATTERN, " ").toLowerCase();
      for (const name of code.match(IDENTIFIER_PATTERN) ?? []) symbols.add(name);
    }
  }
  return {
    symbols: [...symbols].slice(0, LIMITS.symbolsPerPatch),
    functions: [...functions].slice(0, LIMITS.symbolsPerPatch),
  };
}
