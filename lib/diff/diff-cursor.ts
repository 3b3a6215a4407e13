export interface DiffCursor {
  lines: readonly string[];
  lineIndex: number;
  /** The path in the last "Index:" line, until its file has been parsed. */
  indexHeaderPath?: string;
  damage: string | null;
  isCutOff: boolean;
}

/** Records that a hunk ends at the cursor with fewer lines than its header declares. */
export function recordIncompleteHunk(cursor: DiffCursor, header?: string): void {
  const hunkDescription = header ? `the hunk "${header.slice(0, 80)}"` : "a hunk";
  cursor.damage ??= `${hunkDescription} is incomplete at line ${cursor.lineIndex + 1}`;
  cursor.isCutOff ||= cursor.lineIndex >= cursor.lines.length;
}
