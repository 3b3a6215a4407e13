import { diffWordsWithSpace } from "diff";
import type { ReactNode } from "react";
import type { DiffLine } from "@/lib/diff/schemas";

export interface SyntaxToken {
  text: string;
  /** The CSS class for syntax highlighting. */
  type?: string | undefined;
}

export const DIFF_LINE_PREFIXES: Record<DiffLine["kind"], string> = {
  added: "+",
  removed: "−",
  context: "",
  hunk: "@@",
  note: "\\",
};

const MAX_WORD_DIFF_CHARS = 500;

function computeWordDiff(
  { kind, text }: DiffLine,
  pairedLine: DiffLine | undefined,
): { text: string; isChanged: boolean }[] {
  if (!pairedLine || text.length + pairedLine.text.length > MAX_WORD_DIFF_CHARS) return [{ text, isChanged: false }];
  const parts =
    kind === "added" ? diffWordsWithSpace(pairedLine.text, text) : diffWordsWithSpace(text, pairedLine.text);
  return parts
    .filter((part) => !part[kind === "added" ? "removed" : "added"])
    .map(({ value, added, removed }) => ({ text: value, isChanged: added || removed }));
}

/** Renders a line with syntax highlighting, and marks the words that differ from `pairedLine`. */
export function CodeLine({
  line,
  pairedLine,
  tokens,
}: {
  line: DiffLine;
  pairedLine?: DiffLine;
  tokens?: SyntaxToken[];
}): ReactNode {
  const remainingTokens = [...(tokens ?? [{ text: line.text }])];
  let offset = 0;
  return computeWordDiff(line, pairedLine).map(({ text, isChanged }) => {
    const [nodes, start]: [ReactNode[], number] = [[], offset];
    for (let token = remainingTokens[0]; token && offset < start + text.length; token = remainingTokens[0]) {
      const tokenText = token.text.slice(0, start + text.length - offset);
      nodes.push(
        token.type ? (
          <span key={offset} className={token.type}>
            {tokenText}
          </span>
        ) : (
          tokenText
        ),
      );
      offset += tokenText.length;
      remainingTokens.splice(
        0,
        1,
        ...(tokenText.length < token.text.length ? [{ ...token, text: token.text.slice(tokenText.length) }] : []),
      );
    }
    return isChanged ? <mark key={start}>{nodes}</mark> : nodes;
  });
}
