import { refractor } from "refractor";
import { isCodeLine, splitIntoHunks } from "@/lib/diff/lines";
import type { DiffLine } from "@/lib/diff/schemas";
import type { SyntaxToken } from "./code-line";

type SyntaxNode = ReturnType<typeof refractor.highlight>["children"][number];

/** File extensions that differ from the name of their language. */
const LANGUAGE_BY_EXTENSION: Record<string, string> = {
  ...{ h: "c", y: "c", l: "c", pgc: "c", cc: "cpp", hpp: "cpp", pl: "perl", pm: "perl", dat: "perl", rs: "rust" },
  ...{ sgml: "markup", spec: "sql", mk: "makefile", build: "python", toml: "ini", conf: "ini", tsx: "ts", mjs: "js" },
};

const CSS_CLASS_BY_TOKEN_TYPE: Record<string, string> = {
  ...{ comment: "comment", keyword: "keyword", directive: "keyword", tag: "keyword", function: "call" },
  ...{ string: "string", char: "string", "attr-value": "string", number: "number", boolean: "number" },
};

/** The grammars are regular expressions, which can be slow on long lines. */
const MAX_HIGHLIGHT_LINE_CHARS = 300;

function flattenSyntaxNode(node: SyntaxNode, parentType?: string): SyntaxToken[] {
  if (node.type === "text") return [{ text: node.value, type: parentType }];
  if (node.type !== "element") return [];
  const tokenTypes = (node.properties.className as string[]).filter((name) =>
    Object.hasOwn(CSS_CLASS_BY_TOKEN_TYPE, name),
  );
  const type = parentType === "comment" ? parentType : CSS_CLASS_BY_TOKEN_TYPE[tokenTypes[0] ?? ""];
  return node.children.flatMap((child) => flattenSyntaxNode(child, type));
}

function highlightHunkSide(
  lines: readonly DiffLine[],
  language: string,
  tokensByLine: Map<DiffLine, SyntaxToken[]>,
): void {
  const texts = lines.map(({ text }) => (text.length > MAX_HIGHLIGHT_LINE_CHARS ? "" : text));
  // A hunk may start in the middle of a comment.
  const commentPrefix = /^\s*\*(\s|\/|$)/.test(texts[0] ?? "") ? "/*" : "";
  const tokens = refractor
    .highlight([commentPrefix, ...texts].join("\n"), language)
    .children.flatMap((node) => flattenSyntaxNode(node));
  const rows: SyntaxToken[][] = [[]];
  for (const { text, type } of tokens) {
    for (const [index, lineText] of text.split("\n").entries()) {
      if (index > 0) rows.push([]);
      const [row, lastToken] = [rows.at(-1), rows.at(-1)?.at(-1)];
      if (lastToken && lastToken.type === type) lastToken.text += lineText;
      else if (lineText) row?.push({ text: lineText, type });
    }
  }
  for (const [index, line] of lines.entries()) if (texts[index]) tokensByLine.set(line, rows[index + 1] ?? []);
}

export function highlightDiffLines(path: string, lines: readonly DiffLine[]): Map<DiffLine, SyntaxToken[]> {
  const extension = (/\w*$/.exec(path.slice(-20))?.[0] ?? "").toLowerCase();
  const language = Object.hasOwn(LANGUAGE_BY_EXTENSION, extension)
    ? (LANGUAGE_BY_EXTENSION[extension] as string)
    : extension;
  const tokensByLine = new Map<DiffLine, SyntaxToken[]>();
  if (!refractor.listLanguages().includes(language)) return tokensByLine;
  for (const hunk of splitIntoHunks(lines)) {
    const excludedKinds = hunk.some(({ kind }) => kind === "removed") ? ["added", "removed"] : ["removed"];
    for (const excludedKind of excludedKinds)
      highlightHunkSide(
        hunk.filter((line) => isCodeLine(line) && line.kind !== excludedKind),
        language,
        tokensByLine,
      );
  }
  return tokensByLine;
}
