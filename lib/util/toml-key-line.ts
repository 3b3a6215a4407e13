const STRING_OR_COMMENT = /"""(?:\\[\s\S]|[^\\])*?"{3,5}|'''[\s\S]*?'{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|#.*/g;
const HEADER_OR_KEY = /^\s*(?:\[+([^\]]+)\]+\s*$|([^=[\]{}]+)=)/;

/** Returns the line number of the key at `path`, or of its nearest enclosing table. smol-toml reports no positions. */
export function findTomlKeyLine(source: string, path: readonly PropertyKey[]): number | null {
  const strippedSource = source.replace(STRING_OR_COMMENT, (text) =>
    text.startsWith("#") || text.includes("\n") ? text.replace(/.+/g, "") : text,
  );
  let bestMatch = { line: null as number | null, depth: 0 };
  let tablePath: string[] = [];
  for (const [index, text] of strippedSource.split("\n").entries()) {
    const [, header, key] = HEADER_OR_KEY.exec(text) ?? [];
    const names = (header ?? key)?.split(".").map((name) => name.trim().replace(/^["']|["']$/g, ""));
    if (!names) continue;
    if (header) tablePath = names;
    const keyPath = header ? names : [...tablePath, ...names];
    const depth = Math.min(keyPath.length, path.length);
    if (depth > bestMatch.depth && keyPath.slice(0, depth).every((name, level) => name === path[level]))
      bestMatch = { line: index + 1, depth };
  }
  return bestMatch.line;
}
