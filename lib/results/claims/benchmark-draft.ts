import { isExplainable, splitSqlStatements } from "../../definitions/sql-statements";
import { extractUnquotedParagraphs } from "./figures";

const PSQL_PROMPT_PATTERN = /^(.{0,80}?)=[*!]?[#>] /;
const PSQL_PROMPT_SUFFIX_PATTERN = /^[-=('"$*][*!]?[#>] ?/;
// Stricter than SQL, so that a sentence that starts with "Update" or "With" is not taken for a statement.
const STATEMENT_START_PATTERN =
  /^\s*(select\s|insert\s+into\s|update\s+\S+(\s+\w+)?\s+set\s|delete\s+from\s|merge\s+into\s|with\s+(recursive\s+)?\w+\s*(\([^)]*\))?\s+as\b|(create|drop|alter)\s+((or replace|unique|unlogged|temp|temporary|materialized)\s+)*(table|index|function|procedure|extension|view|type|trigger|sequence|schema|statistics)\s|(vacuum|analyze|truncate|checkpoint|begin|commit)\b[\w\s(),]{0,60};|explain\s*(\(|(analyze|select|insert|update|delete)\b)|set\s+[\w.]+\s*(=|to\s)|do\s+\$|prepare\s+\w+\s*(\(|as\b)|execute\s+\w+\s*[(;])/i;
const EXPLAIN_PREFIX_PATTERN = /^explain\s*(\((?!\s*select)[^)]*\)|(\s*(analy[sz]e|verbose)\b)*)\s*/i;
const SESSION_STATEMENT_PATTERN = /^(set|prepare)\s/i;
const CREATE_TEMPORARY_PATTERN = /\bcreate\s+temp(orary)?\s/i;
const TRANSACTION_CONTROL_PATTERN = /^(begin|commit|rollback)\b/i;
const DROP_OR_TRUNCATE_PATTERN = /^(?:drop\s+\w+(?:\s+if\s+exists)?|truncate(?:\s+table)?)\s+([^;]+)/i;
const MAX_STATEMENT_SIZE = { lines: 200, chars: 20_000 };

const isStatementStart = (line: string): boolean => STATEMENT_START_PATTERN.test(`${line.slice(0, 300)} `);
const isCompleteStatement = (text: string): boolean => splitSqlStatements(`${text}\nnext`).at(-1) === "next";

/** Extracts the SQL statements that the sender wrote or pasted from psql, without prompts and output. */
export function extractSqlStatements(body: string): string[] {
  const statements: string[] = [];
  let pendingLines: string[] = [];
  let prompt: string | undefined;
  for (const paragraph of extractUnquotedParagraphs(body.replaceAll("\u00A0", " "))) {
    // Only a dollar-quoted body continues after an empty line.
    if (!/\$\w*\$/.test(pendingLines.join("\n"))) pendingLines = [];
    for (const rawLine of paragraph.split("\n")) {
      // Lines before a new prompt were psql output, such as "CREATE TABLE".
      if (
        !isStatementStart(rawLine) &&
        PSQL_PROMPT_PATTERN.test(rawLine) &&
        isStatementStart(rawLine.replace(PSQL_PROMPT_PATTERN, ""))
      )
        pendingLines = [];
      if (pendingLines.length === 0)
        prompt = isStatementStart(rawLine) ? undefined : PSQL_PROMPT_PATTERN.exec(rawLine)?.[1];
      const afterPrompt = prompt !== undefined && rawLine.startsWith(prompt) ? rawLine.slice(prompt.length) : "";
      const line = PSQL_PROMPT_SUFFIX_PATTERN.test(afterPrompt)
        ? afterPrompt.replace(PSQL_PROMPT_SUFFIX_PATTERN, "")
        : rawLine;
      if (pendingLines.length === 0 && !isStatementStart(line)) continue;
      pendingLines.push(line);
      const text = pendingLines.join("\n");
      const isTooLong = pendingLines.length > MAX_STATEMENT_SIZE.lines || text.length > MAX_STATEMENT_SIZE.chars;
      const isComplete = !isTooLong && line.includes(";") && isCompleteStatement(text);
      if (isComplete) statements.push(...splitSqlStatements(text));
      if (isComplete || isTooLong) pendingLines = [];
    }
  }
  return statements;
}

function formatTomlMultilineString(statements: readonly string[]): string {
  const text = statements.join("\n");
  if (!text.includes("'''")) return `'''\n${text}\n'''`;
  return `"""\n${text.replace(/["\\]/g, "\\$&")}\n"""`;
}

/** DROP reverses every statement that names its object. TRUNCATE does not reverse CREATE or ALTER. */
function isReversalOfStatement(dropOrTruncate: string, earlierStatement: string): boolean {
  const extractIdentifiers = (text = ""): Set<string> => new Set(text.toLowerCase().match(/\w+/g));
  const keepsTable = /^truncate/i.test(dropOrTruncate) && /^(create|alter)\s/i.test(earlierStatement);
  return (
    !keepsTable &&
    !extractIdentifiers(DROP_OR_TRUNCATE_PATTERN.exec(dropOrTruncate)?.[1]).isDisjointFrom(
      extractIdentifiers(earlierStatement),
    )
  );
}

/** Generates a benchmark for a reviewer to edit. It measures the last query, after the statements that precede it. */
export function generateBenchmarkDraft(name: string, statements: readonly string[]): string | null {
  const plainStatements = statements
    .filter((text) => !text.startsWith("\\"))
    .map((text) => text.replace(EXPLAIN_PREFIX_PATTERN, ""));
  const run = plainStatements.findLast(isExplainable);
  if (!run) return null;
  // Senders paste a script once per build, so duplicates are dropped. A duplicate is intentional if it is consecutive,
  // if the first occurrence was reversed, or if it is a SET.
  const seenStatements = new Set<string>();
  const isRepeat = (text: string, index: number): boolean => {
    for (const earlier of DROP_OR_TRUNCATE_PATTERN.test(text) ? seenStatements : [])
      if (isReversalOfStatement(text, earlier)) seenStatements.delete(earlier);
    const isSeen = seenStatements.has(text);
    seenStatements.add(text);
    return isSeen && plainStatements[index - 1] !== text && !/^set\s/i.test(text);
  };
  const earlier = plainStatements
    .slice(0, plainStatements.lastIndexOf(run))
    .filter((text, index) => text !== run && !TRANSACTION_CONTROL_PATTERN.test(text) && !isRepeat(text, index));
  // Statements after a temporary table may depend on it, so they must run in the same session.
  const firstTemporaryIndex = earlier.findIndex((text) => CREATE_TEMPORARY_PATTERN.test(text));
  const { before = [], setup = [] } = Object.groupBy(earlier, (text, index) =>
    SESSION_STATEMENT_PATTERN.test(text) || (firstTemporaryIndex >= 0 && index >= firstTemporaryIndex)
      ? "before"
      : "setup",
  );
  const explainsBuffers = statements.some((text) => /\bbuffers\b/i.test(EXPLAIN_PREFIX_PATTERN.exec(text)?.[0] ?? ""));
  return [
    `name = ${JSON.stringify(name.slice(0, 200).toWellFormed())}`,
    'kind = "sql"',
    ...(plainStatements.some((text) => /\b(tenk[12]|onek2?)\b/.test(text)) ? ['database = "regression"'] : []),
    ...(setup.length > 0 ? [`setup = ${formatTomlMultilineString(setup)}`] : []),
    ...(before.length > 0 ? [`before = ${formatTomlMultilineString(before)}`] : []),
    `run = ${formatTomlMultilineString([run])}`,
    ...(explainsBuffers ? ['metrics = ["time", "buffers"]'] : []),
    "",
  ].join("\n");
}
