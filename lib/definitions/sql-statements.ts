// An unterminated quote matches to the end of the input, which keeps matching linear.
const SQL_TOKEN_PATTERN =
  /--.*|\/\*[\s\S]*?(?:\*\/|$)|\be'(?:\\[\s\S]?|[^'\\])*(?:'|$)|'[^']*'?|"[^"]*"?|(?<![\w$])(\$(?!\d)\w*\$)[\s\S]*?(?:\1|$)|\\.*|[();]/gi;
const LEADING_COMMENTS = /^(?:\s|--.*|\/\*[\s\S]*?\*\/)*/;
const COPY_FROM_STDIN = /^\\?copy\b.*\bfrom\s+stdin\b/is;

/**
 * Splits a psql script into statements, each with its semicolon or backslash command. The last may have neither.
 * `COPY FROM STDIN` includes its data, up to the line `\.`.
 */
export function splitSqlStatements(script: string): string[] {
  const statements: string[] = [];
  let start = 0;
  let depth = 0;
  const tokenPattern = new RegExp(SQL_TOKEN_PATTERN);
  const lastCopyTerminatorIndex = script.lastIndexOf("\n\\.");
  for (let match = tokenPattern.exec(script); match; match = tokenPattern.exec(script)) {
    const [token] = match;
    depth = Math.max(0, depth + Number(token === "(") - Number(token === ")"));
    if (!token.startsWith("\\") && (token !== ";" || depth > 0)) continue;
    const statement = script.slice(start, tokenPattern.lastIndex).replace(LEADING_COMMENTS, "");
    if (tokenPattern.lastIndex <= lastCopyTerminatorIndex && COPY_FROM_STDIN.test(statement))
      tokenPattern.lastIndex = script.indexOf("\n\\.", tokenPattern.lastIndex) + "\n\\.".length;
    statements.push(script.slice(start, tokenPattern.lastIndex));
    start = tokenPattern.lastIndex;
  }
  return [...statements, script.slice(start)]
    .map((text) => text.replace(LEADING_COMMENTS, "").trimEnd())
    .filter(Boolean);
}

/** Whether `statement` can be wrapped in EXPLAIN. It cannot if `\gexec` or `\gset` needs its rows. */
export function isExplainable(statement: string): boolean {
  return (
    /^(\(|(select|insert|update|delete|merge|with|values|table|execute)\b)/i.test(statement) &&
    !/\\g\w*.{0,200}$/.test(statement)
  );
}

/** Whether a statement is a query whose top plan node covers all of its work. */
export function isReadOnlyQuery(statement: string): boolean {
  const code = statement.replace(SQL_TOKEN_PATTERN, (token) => (/^[\\();]/.test(token) ? token : " "));
  const writesOrNeedsRows = /\binto\b|[()]\s*(update|delete)\b|\\/i.test(code);
  return /^(\(|(select|with|values|table)\b)/i.test(code) && !writesOrNeedsRows;
}

/** Whether a statement may use buffers. Settings, transaction control and most psql commands use none themselves. */
export function canUseBuffers(statement: string): boolean {
  if (statement.startsWith("\\")) return /^\\(copy|ir?|include\w*|g\w*)\b/i.test(statement);
  return !/^(;|(set(?!\s+constraints)|reset|show|begin|start|commit|end|rollback|prepare|deallocate)\b)/i.test(
    statement,
  );
}

/** Sums the hits and reads in the text that EXPLAIN prints after "Buffers: shared" or "Buffers: local". */
export function parseBufferCount(counts: string): number {
  return (counts.match(/(?<=(hit|read)=)\d+/g) ?? []).reduce((sum, count) => sum + Number(count), 0);
}
