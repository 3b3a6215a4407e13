import { LIMITS } from "../../config/limits";
import { formatDiffLine, isChangedLine, isCodeLine, isDistinctiveLine } from "../../diff/lines";
import type { DiffLine } from "../../diff/schemas";

interface QuotableFile {
  path: string;
  lines: readonly DiffLine[] | null;
}

export interface QuoteMatch<File> {
  file: File;
  code: DiffLine[];
  /** The number of matching characters. */
  score: number;
  /** The index of the quote's last matching line. */
  lastQuoteIndex: number;
}

/** A line that a mail client has wrapped keeps at least this many characters in its first part. */
const LINE_KEY_CHARS = 30;
const MIN_MATCH_SCORE = 12;
/** A reply to a comment quotes the code, and then the comment. */
const MAX_TRAILING_QUOTE_LINES = 12;
const MAX_CANDIDATES_PER_KEY = 500;
const MAX_MATCHED_LINES = 30;

const stripWhitespace = (text: string): string => text.replace(/\s+/g, "");

type LineIndex = Map<string, number[]>;
const lineIndexCache = new WeakMap<readonly DiffLine[], LineIndex>();

function getLineIndex(lines: readonly DiffLine[]): LineIndex {
  const cached = lineIndexCache.get(lines);
  if (cached) return cached;
  const lineIndex: LineIndex = new Map();
  for (const [index, line] of lines.entries()) {
    for (const key of isCodeLine(line)
      ? new Set([line.text, formatDiffLine(line)].map((text) => stripWhitespace(text).slice(0, LINE_KEY_CHARS)))
      : []) {
      const indexes = lineIndex.get(key) ?? [];
      if (indexes.length < MAX_CANDIDATES_PER_KEY) indexes.push(index);
      lineIndex.set(key, indexes);
    }
  }
  lineIndexCache.set(lines, lineIndex);
  return lineIndex;
}

const matchesQuotedLine = (fullLine: string, quotedLine: string): boolean =>
  fullLine === quotedLine || (quotedLine.length >= LINE_KEY_CHARS && fullLine.startsWith(quotedLine));

/** Matches backward from the last quoted line and `lines[end]`, up to the first mismatch. */
function matchQuoteBackward(
  quotedLines: readonly string[],
  lines: readonly DiffLine[],
  end: number,
): Pick<QuoteMatch<never>, "code" | "score"> {
  let [quoteIndex, start, score, isConfident] = [quotedLines.length - 1, end + 1, 0, false];
  for (let lineIndex = end; quoteIndex >= 0 && lineIndex >= 0 && end - lineIndex < MAX_MATCHED_LINES; ) {
    const [line, text] = [lines[lineIndex] as DiffLine, quotedLines[quoteIndex] as string];
    const [unprefixed, prefixed] = [stripWhitespace(line.text), stripWhitespace(formatDiffLine(line))];
    if (matchesQuotedLine(prefixed, text) || matchesQuotedLine(unprefixed, text)) {
      // Without its +/- prefix, a single line could also be prose or a query.
      isConfident ||=
        isDistinctiveLine(line.text) &&
        (score >= MIN_MATCH_SCORE || (isChangedLine(line) && matchesQuotedLine(prefixed, text)));
      [start, score] = [lineIndex--, score + text.length];
      quoteIndex--;
    } else if (unprefixed === "") lineIndex--;
    else if (isCodeLine(line) && unprefixed.endsWith(text)) quoteIndex--;
    else break;
  }
  return { code: lines.slice(start, end + 1), score: isConfident && score >= MIN_MATCH_SCORE ? score : 0 };
}

/** Returns the best-scoring matches for the end of `quote`. */
export function findQuoteMatches<File extends QuotableFile>(
  quote: readonly string[],
  files: readonly File[],
): QuoteMatch<File>[] {
  const nonBlankEntries = [...quote.map(stripWhitespace).entries()]
    .filter(([, text]) => !/^[-+]?$/.test(text))
    .slice(-MAX_MATCHED_LINES - MAX_TRAILING_QUOTE_LINES);
  const quotedLines = nonBlankEntries.map(([, text]) => text);
  for (
    let skippedCount = 0;
    skippedCount <= MAX_TRAILING_QUOTE_LINES && quotedLines.length > 0;
    skippedCount++, quotedLines.pop()
  ) {
    const key = quotedLines.at(-1)?.slice(0, LINE_KEY_CHARS) ?? "";
    const matches = files.flatMap((file) =>
      (file.lines ? (getLineIndex(file.lines).get(key) ?? []) : []).map((end) => ({
        file,
        lastQuoteIndex: nonBlankEntries[quotedLines.length - 1]?.[0] ?? 0,
        ...matchQuoteBackward(quotedLines, file.lines ?? [], end),
      })),
    );
    const bestScore = matches.reduce((bestScore, { score }) => Math.max(bestScore, score), 0);
    if (bestScore > 0) return matches.filter(({ score }) => score === bestScore);
  }
  return [];
}

interface TextBlock {
  kind: "quote" | "paste" | "prose";
  lines: string[];
}

function splitIntoTextBlocks(text: string): TextBlock[] {
  const blocks: TextBlock[] = [];
  for (const line of text.split("\n", LIMITS.quotingLines)) {
    const lastBlock = blocks.at(-1);
    const isPasted =
      /^[ \t]*[-+]|^(@@|diff --git|index \w+\.\.\w+) /.test(line) ||
      (lastBlock?.kind === "paste" && /^[ \t]+\S/.test(line));
    const kind = /^ {0,3}>/.test(line) ? "quote" : isPasted ? "paste" : "prose";
    if (lastBlock && (lastBlock.kind === kind || (lastBlock.kind === "quote" && line.trim() === "")))
      lastBlock.lines.push(line);
    else blocks.push({ kind, lines: [line] });
  }
  return blocks;
}

/** Returns "" if `lines` only introduce the next quote, as an attribution line or "[snip]" does. */
function extractCommentText(lines: readonly string[]): string {
  const text = lines
    .join("\n")
    .trim()
    .replace(/(^|\n)On [^\n]{0,200}\n?[^\n]{0,200}wrote:$/, "")
    .trim();
  return /[\p{L}?]/u.test(text.replace(/^[^\w\n]*snip[^\w\n]*$/gim, "")) ? text : "";
}

/** `selectMatch` breaks ties between equally good matches. It receives the last file path that the mail has named. */
export function extractInlineComments<File extends QuotableFile>(
  text: string,
  files: readonly File[],
  selectMatch: (matches: QuoteMatch<File>[], path: string | undefined) => QuoteMatch<File> | undefined,
): (QuoteMatch<File> & { text: string })[] {
  const candidates: { match: QuoteMatch<File> | undefined; pasted: string[]; lines: string[][] }[] = [];
  let path: string | undefined;
  for (const { kind, lines } of splitIntoTextBlocks(text)) {
    const unquoted = lines.map((line) => line.replace(/^[> ]*>/, ""));
    path = unquoted.map((line) => /^ *(?:\+\+\+|diff --git \S+) b\/(\S+)/.exec(line)?.[1]).findLast(Boolean) ?? path;
    const match = kind === "prose" ? undefined : selectMatch(findQuoteMatches(unquoted, files), path);
    // A bullet list looks like a pasted diff, so a paste counts as code only if it matches a file.
    if (kind === "quote") candidates.push({ match, pasted: [], lines: [] });
    else if (match)
      candidates.push({
        match,
        pasted: lines,
        lines: [lines.slice(match.lastQuoteIndex + 1).filter((line) => /^ ?(- | {2})\S/.test(line))],
      });
    else candidates.at(-1)?.lines.push(lines);
  }
  const comments: (QuoteMatch<File> & { text: string })[] = [];
  for (const [index, { match, pasted, lines }] of candidates.entries()) {
    const [text, lastComment] = [extractCommentText(lines.flat()), comments.at(-1)];
    if (match && text) comments.push({ ...match, text });
    // Pasted code with no text below it is a suggestion that belongs to the previous comment.
    else if (lastComment && pasted.length > 0 && lastComment.code === candidates[index - 1]?.match?.code)
      lastComment.text += `\n\n${pasted.join("\n")}`;
  }
  return comments;
}
