import { LIMITS } from "../config/limits";
import { createHunkHeader, formatDiffLine, isChangedLine } from "../diff/lines";
import { decodeBinaryString, type FileDiff, getFileDiffPath, type Hunk } from "../diff/parse-diff";
import type { DiffLine, FileDiffView } from "../diff/schemas";
import { computeSha256, hashJson } from "../util/hash";

/** The diff of one file, decoded for display. */
export interface DisplayDiff {
  path: string;
  /** Null for a new file. */
  oldPath: string | null;
  isDeleted: boolean;
  /** Such as "binary" or a new mode. */
  notes: string[];
  /** Identifies the changes that no line shows: mode, binary content and final newline. */
  metadataFingerprint: string;
  lines: DiffLine[];
}

const LINE_KIND_BY_PREFIX: Record<string, DiffLine["kind"]> = { " ": "context", "+": "added", "-": "removed" };

/** Replaces control and bidirectional characters with visible symbols, so that code cannot hide from a reviewer. */
export function escapeControlCharacters(bytes: string): string {
  if (!/[^\t -~]/.test(bytes)) return bytes;
  return decodeBinaryString(bytes).replace(/[^\P{Cc}\t]|[\u202A-\u202E\u2066-\u2069]/gu, (char) => {
    const code = char.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(0x2400 + code) : `<U+${code.toString(16).toUpperCase().padStart(4, "0")}>`;
  });
}

function toHunkDiffLines({ oldStart, newStart, heading, lines }: Hunk): DiffLine[] {
  let [nextOldNumber, nextNewNumber] = [oldStart, newStart];
  const body = lines.map((line): DiffLine => {
    const kind = LINE_KIND_BY_PREFIX[line[0] ?? ""] ?? "note";
    return {
      kind,
      oldNumber: kind === "context" || kind === "removed" ? nextOldNumber++ : null,
      newNumber: kind === "context" || kind === "added" ? nextNewNumber++ : null,
      text: escapeControlCharacters(line.slice(1)),
    };
  });
  return [createHunkHeader(escapeControlCharacters(heading)), ...body];
}

export function toDisplayDiff(file: FileDiff): DisplayDiff {
  const { oldPath, newPath, gitHeaders, binary, hunks } = file;
  const findHeader = (prefix: string): string | undefined => gitHeaders.find((line) => line.startsWith(prefix));
  const isCopy = findHeader("copy") !== undefined;
  const notes = [isCopy && `copied from ${oldPath}`, findHeader("new mode"), binary.length > 0 && "binary"];
  const blob = binary.length > 0 ? /\.\.(\w{7})/.exec(findHeader("index") ?? "")?.[1] : undefined;
  const missingNewlineNote = hunks.at(-1)?.lines.at(-1)?.startsWith("\\") && "no newline at the end";
  let lines: DiffLine[] | undefined;
  return {
    path: getFileDiffPath(file),
    oldPath: oldPath === null || isCopy ? null : decodeBinaryString(oldPath),
    isDeleted: newPath === null,
    notes: notes.filter((note) => typeof note === "string").map(escapeControlCharacters),
    metadataFingerprint: [findHeader("new mode") ?? findHeader("new file mode 100755"), blob, missingNewlineNote]
      .filter(Boolean)
      .join(),
    // Computed lazily, since pairing two large patches reads few of their files.
    get lines() {
      lines ??= hunks.flatMap(toHunkDiffLines);
      return lines;
    },
  };
}

function formatFileStatus({ path, oldPath, isDeleted, notes }: DisplayDiff): string | null {
  const origin = oldPath === null ? "new file" : oldPath !== path && `renamed from ${oldPath}`;
  return [origin, isDeleted && "deleted", ...notes].filter(Boolean).join(", ") || null;
}

export function toFileView(file: DisplayDiff): FileDiffView {
  const { path, lines, metadataFingerprint } = file;
  const changedLines = lines.filter(isChangedLine);
  const added = changedLines.filter(({ kind }) => kind === "added").length;
  const [status, fitsAlone] = [formatFileStatus(file), lines.length <= LIMITS.shownDiffLines];
  const key = hashJson(path, status, metadataFingerprint, computeSha256(lines.map(formatDiffLine).join("\n")));
  return { path, status, added, removed: changedLines.length - added, key, lines: fitsAlone ? lines : null, fitsAlone };
}

/** Omits the lines of files that exceed the total line limit. `onlyPath` selects a single file. */
export function truncateFileViews(files: readonly FileDiffView[], onlyPath?: string): FileDiffView[] {
  let remainingLineCount: number = LIMITS.shownDiffLines;
  return files
    .filter(({ path }) => onlyPath === undefined || path === onlyPath)
    .map((file) => {
      if (!file.lines || file.lines.length > remainingLineCount) return { ...file, lines: null };
      remainingLineCount -= file.lines.length;
      return file;
    });
}

export function toFileViews(files: readonly FileDiff[]): FileDiffView[] {
  return truncateFileViews(files.map(toDisplayDiff).map(toFileView));
}
