import type { FileDiffView } from "@/lib/diff/schemas";

/** More lines than a tall viewport shows. */
export const INITIAL_DIFF_LINES = 180;

/**
 * Returns the first lines of a diff, which are sent with the page.
 * The browser fetches the rest, so that a long diff opens as fast as a short one.
 */
export function getInitialDiff(files: readonly FileDiffView[]): { files: FileDiffView[]; isComplete: boolean } {
  let remainingLineCount = INITIAL_DIFF_LINES;
  const initialFiles = files.map((file) => {
    const lines = remainingLineCount > 0 ? (file.lines?.slice(0, remainingLineCount) ?? null) : null;
    remainingLineCount -= (file.lines?.length ?? 0) + 3;
    return { ...file, lines };
  });
  return {
    files: initialFiles,
    isComplete: initialFiles.every(({ lines }, index) => lines?.length === files[index]?.lines?.length),
  };
}
