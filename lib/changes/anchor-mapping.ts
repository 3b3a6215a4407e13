import { countHunkLines } from "../diff/format-git-diff";
import { computeEdits, type DiffEdit, type NumberedLine } from "../diff/line-diff";
import { isDistinctiveLine } from "../diff/lines";
import { decodeBinaryString, parseDiff } from "../diff/parse-diff";
import { runGit, tryRunGit } from "../git/commands";
import { createAsyncCache } from "../util/async-cache";
import { collapseWhitespace } from "../util/text";
import { findFunctionRange, getFunctionNameAt, getFunctionRange, type LineRange } from "./function-ranges";
import { loadComposedDiff, type PatchedTree, readTreeFileLines } from "./patched-tree";
import {
  type EditedFile,
  findNearestMatchingRange,
  getLineTexts,
  type MappedRange,
  mapLineRange,
} from "./range-mapping";

/** A range of lines in a tree, identified by their text. */
export interface CodeAnchor {
  path: string;
  line: number;
  texts: string[];
  /** The function name, if the range is a function. */
  symbol: string | null;
}

/** The location of an anchor within the known lines of its file. */
export interface ResolvedRange extends LineRange, Pick<CodeAnchor, "path" | "symbol"> {
  lines: readonly NumberedLine[];
}

const MAX_CANDIDATE_FILE_COUNT = 5;
const MAX_SYMBOL_CANDIDATE_COUNT = 100;

const getCachedRenames = createAsyncCache<Map<string, string>>("renames", 100_000, ({ size }) => size);
const getCachedEdits = createAsyncCache<DiffEdit[]>("edits", 100_000, ({ length }) => length);

export function toCodeAnchor({ path, symbol, lines, ...range }: ResolvedRange): CodeAnchor {
  return {
    path,
    symbol,
    line: lines[range.start]?.number ?? lines.at(-1)?.number ?? 1,
    texts: getLineTexts(lines, range),
  };
}

/** Line numbers in a patch refer to the author's base, and git's refer to ours, so an anchor is located by its text. */
export async function resolveCodeAnchor(
  tree: PatchedTree,
  { path, line, texts, symbol }: CodeAnchor,
): Promise<ResolvedRange | null> {
  const lines = await readTreeFileLines(tree, path);
  const range = symbol ? findFunctionRange(lines, symbol) : findNearestMatchingRange(lines, texts, line);
  return range && { path, symbol, lines, ...range };
}

export async function resolveSymbol(
  tree: PatchedTree,
  symbol: string,
  paths: readonly string[],
): Promise<ResolvedRange | null> {
  for (const path of new Set(paths)) {
    const range = await resolveCodeAnchor(tree, { path, symbol, line: 1, texts: [] });
    if (range) return range;
  }
  return null;
}

/** Lists the files that may define `symbol`, starting with those that the patches change. */
export async function listSymbolCandidatePaths(tree: PatchedTree, symbol: string): Promise<string[]> {
  const changedPaths = (await loadComposedDiff(tree)).map(({ path }) => path);
  const head = tree.commits?.at(-1);
  if (!head) return changedPaths;
  const { stdout } = await tryRunGit(tree.gitDir, [
    "grep",
    "-I",
    "-l",
    "-z",
    "-E",
    `(^|^[A-Za-z_].*[ *]|(def|fn|function|sub) )${symbol}\\b`,
    head,
  ]);
  const matchingPaths = decodeBinaryString(stdout)
    .split("\0")
    .filter(Boolean)
    .map((name) => name.slice(head.length + 1));
  return [...new Set([...matchingPaths.filter((path) => changedPaths.includes(path)), ...matchingPaths])].slice(
    0,
    MAX_SYMBOL_CANDIDATE_COUNT,
  );
}

async function resolveRenamedPath(from: PatchedTree, to: PatchedTree, path: string): Promise<string> {
  const [fromCommit, toCommit] = [from.commits?.at(-1), to.commits?.at(-1)];
  if ((await readTreeFileLines(to, path)).length > 0) return path;
  if (!fromCommit || !toCommit) {
    const basePath = (await loadComposedDiff(from)).find((file) => file.path === path)?.oldPath ?? path;
    return (await loadComposedDiff(to)).find(({ oldPath }) => oldPath === basePath)?.path ?? path;
  }
  const renames = await getCachedRenames(fromCommit + toCommit, async () => {
    const stdout = await runGit(to.gitDir, [
      "diff-tree",
      "-r",
      "-z",
      "-M",
      "--name-status",
      "--diff-filter=R",
      fromCommit,
      toCommit,
    ]);
    return new Map(
      Array.from(
        decodeBinaryString(stdout).matchAll(/R\d+\0([^\0]+)\0([^\0]+)\0/g),
        ([, oldPath = "", newPath = ""]) => [oldPath, newPath],
      ),
    );
  });
  return renames.get(path) ?? path;
}

async function loadEditedFile(from: PatchedTree, to: PatchedTree, oldPath: string, path: string): Promise<EditedFile> {
  const [oldLines, lines] = await Promise.all([readTreeFileLines(from, oldPath), readTreeFileLines(to, path)]);
  if (!to.commits || oldLines.length === 0 || lines.length === 0)
    return {
      path,
      lines,
      edits: computeEdits(
        oldLines.map(({ text }) => text),
        lines.map(({ text }) => text),
      ),
    };
  const blobs = [`${from.commits?.at(-1)}:${oldPath}`, `${to.commits.at(-1)}:${path}`];
  const edits = await getCachedEdits(blobs.join("\0"), async () => {
    const diff = await runGit(to.gitDir, ["diff", "--no-ext-diff", "--text", "-U0", "--histogram", ...blobs]);
    return (parseDiff(diff).files[0]?.hunks ?? []).map((hunk) => {
      const [removed, added] = [countHunkLines(hunk, "-"), countHunkLines(hunk, "+")];
      // For an empty side, the hunk header gives the number of the preceding line.
      return {
        oldIndex: hunk.oldStart - Math.sign(removed),
        removed,
        newIndex: hunk.newStart - Math.sign(added),
        added,
      };
    });
  });
  return { path, lines, edits };
}

/** Lists the files other than `excludedPath` to which the patches add any of `texts`, most matches first. */
async function listPathsAddingLines(
  tree: PatchedTree,
  texts: readonly string[],
  excludedPath: string,
): Promise<string[]> {
  const searchTexts = new Set(texts.filter(isDistinctiveLine).map(collapseWhitespace));
  return (await loadComposedDiff(tree))
    .map(({ path, lines }) => ({
      path,
      matchCount: lines.filter(({ kind, text }) => kind === "added" && searchTexts.has(collapseWhitespace(text)))
        .length,
    }))
    .filter(({ path, matchCount }) => matchCount > 0 && path !== excludedPath)
    .sort((left, right) => right.matchCount - left.matchCount)
    .slice(0, MAX_CANDIDATE_FILE_COUNT)
    .map(({ path }) => path);
}

export interface AnchorMapping {
  before: ResolvedRange;
  after: ResolvedRange;
  how: MappedRange["how"];
}

/**
 * Maps `anchor` from `fromTree` to `toTree`. Returns null if the patches do not show it and the trees are not both in
 * git.
 */
export async function mapCodeAnchor(
  fromTree: PatchedTree,
  toTree: PatchedTree,
  anchor: CodeAnchor,
): Promise<AnchorMapping | null> {
  const useGit = fromTree.commits && toTree.commits;
  const [from, to] = [fromTree, toTree].map((tree) => (useGit ? tree : { ...tree, commits: null })) as [
    PatchedTree,
    PatchedTree,
  ];
  const before = await resolveCodeAnchor(from, anchor);
  if (!before) return null;
  const path = await resolveRenamedPath(from, to, anchor.path);
  const otherPaths = await listPathsAddingLines(
    to,
    getLineTexts(before.lines, { start: Math.max(0, before.start - 3), end: before.end + 3 }),
    path,
  );
  const symbolRange = anchor.symbol && (await resolveSymbol(to, anchor.symbol, [path, ...otherPaths]));
  if (symbolRange) return { before, after: symbolRange, how: "stayed" };

  const files = await Promise.all([
    loadEditedFile(from, to, anchor.path, path),
    ...otherPaths.map((otherPath) => loadEditedFile(from, to, otherPath, otherPath)),
  ]);
  // A renamed function is tracked by its first line.
  const { how, ...mappedRange } = mapLineRange(
    before.lines,
    anchor.symbol ? { ...before, end: before.start } : before,
    files,
  );
  const lines = files.find((file) => file.path === mappedRange.path)?.lines ?? [];
  const symbol = (anchor.symbol && how !== "gone" && getFunctionNameAt(lines, mappedRange.start)) || null;
  const after = { ...mappedRange, ...(symbol && getFunctionRange(lines, mappedRange.start)), lines, symbol };
  if (how !== "gone" && (symbol || !anchor.symbol)) return { before, after, how };
  if (useGit) return { before, after, how: "gone" };
  // A line of the base is not gone just because the patches no longer show it.
  const [fromDiffLines, toDiffLines] = await Promise.all(
    [from, to].map(async (tree) => (await loadComposedDiff(tree)).flatMap((file) => file.lines)),
  );
  const hasAnchorLine = (lines: typeof fromDiffLines, kind: string): boolean =>
    lines?.some((line) => line.kind === kind && line.text === anchor.texts[0]) ?? false;
  return hasAnchorLine(fromDiffLines, "added") || hasAnchorLine(toDiffLines, "removed")
    ? { before, after, how: "gone" }
    : null;
}
