import { type DiffCursor, recordIncompleteHunk } from "./diff-cursor";
import { parseGitHeaderPaths, parsePlainHeaderPaths } from "./diff-paths";
import { parseContextHunk } from "./parse-context-hunk";

// Diffs are handled as Latin-1 strings, in which each character is one byte.

export interface Hunk {
  oldStart: number;
  newStart: number;
  /** The text after the closing @@, usually the enclosing function. */
  heading: string;
  /** Each starts with " ", "+", "-" or "\". */
  lines: string[];
}

export interface FileDiff {
  /** Null for a new file. */
  oldPath: string | null;
  /** Null for a deleted file. */
  newPath: string | null;
  /** The "diff --git" line and its extended headers. Empty for other formats. */
  gitHeaders: string[];
  hunks: Hunk[];
  /** The lines of a binary patch, or the "Binary files ... differ" line. */
  binary: string[];
}

export interface ParsedDiff {
  /** The text before the first file, such as a commit message. */
  preamble: string;
  files: FileDiff[];
  /** Describes the first malformed hunk, such as one whose lines a mail client wrapped. */
  damage: string | null;
  /** Whether the text ends in the middle of a hunk. */
  isCutOff: boolean;
}

const GIT_HEADER_PATTERN =
  /^(index |(old|new|new file|deleted file) mode |(dis)?similarity index |(rename|copy) (from|to) )/;
const HUNK_HEADER_PATTERN = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@ ?(.*)/;

const getLineAtCursor = (cursor: DiffCursor, offset = 0): string => cursor.lines[cursor.lineIndex + offset] ?? "";

function readMatchingLines(cursor: DiffCursor, pattern: RegExp): string[] {
  const start = cursor.lineIndex;
  while (cursor.lineIndex < cursor.lines.length && pattern.test(getLineAtCursor(cursor))) cursor.lineIndex++;
  return cursor.lines.slice(start, cursor.lineIndex);
}

function parseUnifiedHunk(cursor: DiffCursor): Hunk | null {
  const header = HUNK_HEADER_PATTERN.exec(getLineAtCursor(cursor));
  if (!header) return null;
  const [, oldStart, oldCount = 1, newStart, newCount = 1, heading = ""] = header;
  let [oldRemaining, newRemaining] = [Number(oldCount), Number(newCount)];
  const lines: string[] = [];
  for (cursor.lineIndex++; cursor.lineIndex < cursor.lines.length; cursor.lineIndex++) {
    // Mail clients strip the leading space of an empty context line.
    const rawLine = getLineAtCursor(cursor);
    const line = rawLine === "" || rawLine === "\r" ? ` ${rawLine}` : rawLine;
    const isOldLine = line[0] === " " || line[0] === "-";
    const isNewLine = line[0] === " " || line[0] === "+";
    if (!line.startsWith("\\") && (!(isOldLine || isNewLine) || oldRemaining < +isOldLine || newRemaining < +isNewLine))
      break;
    oldRemaining -= +isOldLine;
    newRemaining -= +isNewLine;
    lines.push(line);
  }
  if (oldRemaining + newRemaining > 0) recordIncompleteHunk(cursor, header[0]);
  return { oldStart: Number(oldStart), newStart: Number(newStart), heading, lines };
}

function parseHunks(cursor: DiffCursor, parseHunk: (cursor: DiffCursor) => Hunk | null): Hunk[] {
  const hunks: Hunk[] = [];
  for (let hunk = parseHunk(cursor); hunk; hunk = parseHunk(cursor)) {
    hunks.push(hunk);
    const hunkEndIndex = cursor.lineIndex;
    readMatchingLines(cursor, /^\s*$/);
    if (!HUNK_HEADER_PATTERN.test(getLineAtCursor(cursor))) cursor.lineIndex = hunkEndIndex;
  }
  return hunks;
}

function parsePlainFileDiff(cursor: DiffCursor): FileDiff | null {
  const [first, second, third] = [getLineAtCursor(cursor), getLineAtCursor(cursor, 1), getLineAtCursor(cursor, 2)];
  const isUnified = first.startsWith("--- ") && second.startsWith("+++ ") && HUNK_HEADER_PATTERN.test(third);
  const isContext = first.startsWith("*** ") && second.startsWith("--- ") && third.startsWith("***************");
  if (!isUnified && !isContext) return null;
  cursor.lineIndex += 2;
  const hunks = parseHunks(cursor, isUnified ? parseUnifiedHunk : parseContextHunk);
  return { ...parsePlainHeaderPaths(first, second, cursor.indexHeaderPath), gitHeaders: [], hunks, binary: [] };
}

function parseGitFileDiff(cursor: DiffCursor): FileDiff | null {
  const gitLine = getLineAtCursor(cursor);
  if (!gitLine.startsWith("diff --git ")) return null;
  cursor.lineIndex++;
  const headers = readMatchingLines(cursor, GIT_HEADER_PATTERN);
  const plainDiff = parsePlainFileDiff(cursor);
  const binary = readMatchingLines(cursor, /^(GIT binary patch|Binary files .* differ)\r?$/);
  if (binary[0]?.startsWith("GIT")) {
    return createFileDiff([...binary, ...readMatchingLines(cursor, /^((literal|delta) \d+|[A-Za-z][!-~]{5,65}|)\r?$/)]);
  }
  const hasChanges = plainDiff || binary.length > 0 || headers.some((header) => !header.startsWith("index "));
  return hasChanges ? createFileDiff(binary) : null;

  function createFileDiff(binary: string[]): FileDiff {
    // A common wrapper script for context diffs marks every file as new.
    const hasOldLines = plainDiff?.hunks.some(({ oldStart }) => oldStart > 0);
    const gitHeaders = [gitLine, ...headers]
      .filter((header) => !(hasOldLines && header.startsWith("new file")))
      .map((header) => header.replace(/\r$/, ""));
    return { ...parseGitHeaderPaths(gitHeaders, plainDiff), gitHeaders, hunks: plainDiff?.hunks ?? [], binary };
  }
}

/** Parses the unified, git and context diffs in `text`. Quoted diffs and hunks without a file header are skipped. */
export function parseDiff(text: string): ParsedDiff {
  // If the headers end in CRLF too, the mail transport added the carriage returns. Otherwise they are file content.
  const lines = text.split(/^(diff --git .*|\+\+\+ .*\r\n@@ .*|\*{15}.*)\r\n/m.test(text) ? /\r?\n/ : "\n");
  if (lines.at(-1) === "") lines.pop();
  const cursor: DiffCursor = { lines, lineIndex: 0, damage: null, isCutOff: false };
  const files: FileDiff[] = [];
  let preambleEnd = 0;
  while (cursor.lineIndex < lines.length) {
    const start = cursor.lineIndex;
    const file = /^[d*-]/.test(getLineAtCursor(cursor))
      ? (parseGitFileDiff(cursor) ?? parsePlainFileDiff(cursor))
      : null;
    if (file) files.push(file);
    else cursor.lineIndex = start + 1;
    cursor.indexHeaderPath = file
      ? undefined
      : (/^Index: (.*\S)/.exec(lines[start] ?? "")?.[1] ?? cursor.indexHeaderPath);
    if (files.length === 0) preambleEnd = cursor.lineIndex;
    // Silently dropping a hunk that has no file header would test something other than what was sent.
    else if (!file && HUNK_HEADER_PATTERN.test(lines[start] ?? ""))
      cursor.damage ??= `the hunk at line ${start + 1} has no file header`;
  }
  const { damage, isCutOff } = cursor;
  return { preamble: lines.slice(0, preambleEnd).join("\n"), files, damage, isCutOff };
}

export function parsePatch(bytes: Buffer): ParsedDiff {
  return parseDiff(bytes.toString("latin1").replace(/^\xEF\xBB\xBF/, ""));
}

/** Decodes the bytes of a Latin-1 string as UTF-8. */
export function decodeBinaryString(bytes: string): string {
  return Buffer.from(bytes, "latin1").toString();
}

export function getFileDiffPath({ oldPath, newPath }: FileDiff): string {
  return decodeBinaryString(newPath ?? oldPath ?? "");
}
