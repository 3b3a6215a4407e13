import type { ConcernView, InlineMailComment } from "../api/schemas/review";
import { mapCodeAnchor, resolveCodeAnchor, toCodeAnchor } from "../changes/anchor-mapping";
import { getTreeAfterPatch, loadVersionTree, type PatchedTree } from "../changes/patched-tree";
import { formatDiffLine } from "../diff/lines";
import type { ChangesView } from "../diff/schemas";
import type { StoredSeries, StoredVersion } from "../series/queries/load-series";
import { readOriginalCodeAnchor } from "./concerns/locations";
import { findQuoteMatches } from "./replies/quote-matching";

/** The position of `item` in a diff: below `line`, or above the files if `line` is null. */
interface DiffPosition<Item> {
  item: Item;
  path: string | null;
  line: number | null;
}

/** Returns the concern's last line in the file after `patch`, if the diff of that patch contains the line. */
async function locateConcernInPatch(
  versionTree: PatchedTree,
  versionNumber: number,
  patch: number,
  concern: ConcernView,
  diffFiles: ChangesView["files"],
): Promise<DiffPosition<ConcernView>[]> {
  const { anchor, places } = concern;
  const tree = getTreeAfterPatch(versionTree, patch);
  if (anchor.version === versionNumber && anchor.patch === patch && anchor.path) {
    const range = await resolveCodeAnchor(tree, await readOriginalCodeAnchor(tree, anchor.path, anchor));
    return [
      {
        item: concern,
        path: anchor.path,
        line: range?.lines[anchor.symbol ? range.start : range.end]?.number ?? anchor.endLine,
      },
    ];
  }
  const location = places.find((location) => location.version === versionNumber);
  if (location?.patches.length)
    return location.patches.includes(patch) ? [{ item: concern, path: location.path, line: location.endLine }] : [];
  if (!location?.path || location.change === "gone" || !diffFiles.some(({ path }) => path === location.path)) return [];
  const mapping = await mapCodeAnchor(
    versionTree,
    tree,
    await readOriginalCodeAnchor(versionTree, location.path, { ...location, code: [] }),
  );
  if (!mapping || mapping.how === "gone") return [];
  const { path, line: firstLine, texts } = toCodeAnchor(mapping.after);
  const line = location.symbol ? firstLine : firstLine + texts.length - 1;
  const isShown = diffFiles
    .find((file) => file.path === path)
    ?.lines?.some(({ newNumber }) => Number(newNumber) >= firstLine && Number(newNumber) < firstLine + texts.length);
  return isShown ? [{ item: concern, path, line }] : [];
}

export async function locateConcernsInDiff(
  series: StoredSeries,
  version: StoredVersion,
  { patch, files }: ChangesView,
  concerns: readonly ConcernView[],
): Promise<DiffPosition<ConcernView>[]> {
  if (patch && concerns.length > 0) {
    const versionTree = await loadVersionTree(series, version);
    return (
      await Promise.all(
        concerns.map((concern) => locateConcernInPatch(versionTree, version.number, patch, concern, files)),
      )
    ).flat();
  }
  return concerns.flatMap((concern) => {
    const location = concern.places.find((location) => location.version === version.number);
    const line = location?.patches.length === 0 ? (location.symbol ? location.line : location.endLine) : null;
    return location ? [{ item: concern, path: location.path, line }] : [];
  });
}

/**
 * Matches comments by their quoted text, since line numbers in a git diff may differ from those in the mailed patch.
 */
export function locateCommentsInDiff(
  { patch, against, files }: ChangesView,
  comments: readonly InlineMailComment[],
): DiffPosition<InlineMailComment>[] {
  return comments
    .filter((comment) => patch === null || comment.patch === patch)
    .flatMap((comment): DiffPosition<InlineMailComment>[] => {
      const mailedLine = comment.code.findLast(({ newNumber }) => newNumber)?.newNumber ?? 0;
      const candidateLines = findQuoteMatches(
        comment.code.map(formatDiffLine),
        files.filter(({ path }) => path === comment.path),
      ).map(({ file, code }) => {
        const linesThroughMatch = file.lines?.slice(0, file.lines.indexOf(code.at(-1) as never) + 1);
        return linesThroughMatch?.findLast(({ newNumber }) => newNumber)?.newNumber ?? 0;
      });
      const [line = null] = candidateLines.sort(
        (left, right) => Math.abs(left - mailedLine) - Math.abs(right - mailedLine),
      );
      return line || !against ? [{ item: comment, path: comment.path, line: line || null }] : [];
    });
}
