import type { InlineMailComment } from "../../api/schemas/review";
import type { NewConcern } from "../../api/schemas/review-requests";
import { listSymbolCandidatePaths, resolveCodeAnchor, resolveSymbol, toCodeAnchor } from "../../changes/anchor-mapping";
import { getDiffSideLines } from "../../changes/compose-patches";
import {
  getSinglePatchTree,
  getTreeAfterPatch,
  loadTreeDiff,
  loadVersionTree,
  type PatchedTree,
  readTreeFileLines,
} from "../../changes/patched-tree";
import type { Concern } from "../../db/generated/client";
import { isCodeLine } from "../../diff/lines";
import type { DiffLine } from "../../diff/schemas";
import { formatMeasureName } from "../../presentation/benchmarks";
import { listBenchmarkMeasures } from "../../results/benchmarks/benchmark-views";
import { loadSeriesWithRunState } from "../../results/run-state";
import { indexTestCases } from "../../results/tests/test-diff";
import type { StoredMail, StoredSeries } from "../../series/queries/load-series";
import { getMailByMessageId, getSeriesVersion } from "../../series/queries/series-accessors";
import { validateMailPassage } from "../../series/queries/thread";
import { requireItemByName, throwBadInput } from "../../util/require-by-name";
import { collapseWhitespace, formatCount } from "../../util/text";
import { findDiscussedVersion } from "../discussed-version";
import { loadMailComments } from "../replies/mailed-comments";

type LineRangeColumns = Pick<Concern, "path" | "line" | "endLine">;
type CodeAnchorColumns = LineRangeColumns & { symbol: string | null; code: DiffLine[] };
type AnchorColumns = CodeAnchorColumns &
  Pick<Concern, "mailId" | "patchId" | "test" | "measure" | "passageMailId" | "passage">;

const CONTEXT_LINES_ABOVE = 2;
const MAX_REMOVED_LINES_ABOVE = 20;
const PASSAGE_PREFIX_CHARS = 80;
const EMPTY_CODE_ANCHOR: CodeAnchorColumns = { path: null, line: null, endLine: null, symbol: null, code: [] };

/** Returns the range from `line` to `endLine` as diff lines, preceded by `CONTEXT_LINES_ABOVE` lines of context. */
export async function readCodeExcerpt(
  tree: PatchedTree,
  path: string,
  line: number,
  endLine: number,
): Promise<DiffLine[]> {
  const [diff, fileLines] = await Promise.all([loadTreeDiff(tree), readTreeFileLines(tree, path)]);
  const diffLines = diff.find((file) => file.path === path)?.lines.filter(isCodeLine) ?? [];
  const indexByLineNumber = new Map(diffLines.map(({ newNumber }, index) => [newNumber, index]));
  return fileLines
    .filter(({ number }) => Number(number) >= line - CONTEXT_LINES_ABOVE && Number(number) <= endLine)
    .flatMap(({ number, text }): DiffLine[] => {
      const index = indexByLineNumber.get(number);
      if (index === undefined) return [{ kind: "context", oldNumber: null, newNumber: number, text }];
      const precedingLines = diffLines.slice(Math.max(0, index - MAX_REMOVED_LINES_ABOVE), index);
      return [
        ...precedingLines.slice(precedingLines.findLastIndex(({ kind }) => kind !== "removed") + 1),
        diffLines[index] as DiffLine,
      ];
    });
}

async function resolveLineAnchor(
  tree: PatchedTree,
  versionName: string,
  path: string,
  line: number,
  endLine: number,
): Promise<CodeAnchorColumns> {
  const { length } = await readTreeFileLines(tree, path);
  if (length === 0) throwBadInput(`${versionName} has no file ${path}. Use a path relative to the repository root.`);
  if (tree.commits && endLine > length)
    throwBadInput(
      `There is no line ${endLine}: in ${versionName.toLowerCase()}, ${path} has ${formatCount(length, "line")}.`,
    );
  return { path, line, endLine, symbol: null, code: await readCodeExcerpt(tree, path, line, endLine) };
}

async function resolveSymbolAnchor(
  tree: PatchedTree,
  versionName: string,
  symbol: string,
  pathFilter: string | undefined,
): Promise<CodeAnchorColumns> {
  const range = await resolveSymbol(
    tree,
    symbol,
    pathFilter ? [pathFilter] : await listSymbolCandidatePaths(tree, symbol),
  );
  const scopeSuffix = tree.commits ? "" : " in the lines of its diff";
  if (!range)
    return throwBadInput(
      `${versionName} defines no function ${symbol}${scopeSuffix}. Check the name, or specify a path and a line instead.`,
    );
  const { path, line, texts } = toCodeAnchor(range);
  return { path, line, endLine: line + texts.length - 1, symbol, code: await readCodeExcerpt(tree, path, line, line) };
}

/** Finds the inline comment in `mail` that contains `passage`. */
async function loadCommentForPassage(
  series: StoredSeries,
  mail: StoredMail,
  { passage, comment }: NewConcern,
): Promise<InlineMailComment | undefined> {
  const passagePrefix = collapseWhitespace(passage.replace(/^[ \t]*>.*/gm, "")).slice(0, PASSAGE_PREFIX_CHARS);
  const matchingComments = passagePrefix
    ? (await loadMailComments(series, mail, [])).filter(({ text }) => collapseWhitespace(text).includes(passagePrefix))
    : [];
  return matchingComments.length === 1
    ? matchingComments[0]
    : matchingComments.find(({ number }) => number === comment);
}

async function resolveQuoteAnchor(tree: PatchedTree, { path, code }: InlineMailComment): Promise<CodeAnchorColumns> {
  const quotedLines = getDiffSideLines(code, "newNumber");
  const range = await resolveCodeAnchor(tree, {
    path,
    line: quotedLines[0]?.number ?? 1,
    texts: quotedLines.map(({ text }) => text),
    symbol: null,
  });
  if (!range) return EMPTY_CODE_ANCHOR;
  const { line, texts } = toCodeAnchor(range);
  const endLine = line + texts.length - 1;
  return { path, line, endLine, symbol: null, code: await readCodeExcerpt(tree, path, line, endLine) };
}

async function validateResultAnchor(seriesId: number, { test, measure }: NewConcern): Promise<void> {
  const { runs, benchmarks } = (await loadSeriesWithRunState(seriesId)).runState;
  if (measure) requireItemByName("result", measure, benchmarks.flatMap(listBenchmarkMeasures), formatMeasureName);
  const hasRun = runs
    .values()
    .some(
      ({ job, result }) =>
        job.kind === "test" && result?.kind === "test" && indexTestCases(job.suiteName, result).has(test ?? ""),
    );
  if (test && !hasRun) throwBadInput(`No test ${test} has run on this series. Use the form SUITE/TEST.`);
}

/** Validates the code, result or mail passage that `concern` refers to, and returns the columns to store. */
export async function resolveConcernAnchor(series: StoredSeries, concern: NewConcern): Promise<AnchorColumns> {
  const { path, line, endLine = line, symbol, test = null, measure = null } = concern;
  const mail = concern.mail ? getMailByMessageId(series, concern.mail) : null;
  const passage = mail && (await validateMailPassage(mail, concern.passage));
  if (test || measure) await validateResultAnchor(series.id, concern);
  const hasExplicitAnchor = line || symbol || test || measure || concern.version || concern.patch;
  const comment = mail && !hasExplicitAnchor ? await loadCommentForPassage(series, mail, concern) : undefined;

  const discussedVersionNumber = mail ? findDiscussedVersion(series, mail)?.version.number : undefined;
  const version = getSeriesVersion(series.versions, comment?.version ?? concern.version ?? discussedVersionNumber);
  const patch = comment?.patch ?? concern.patch;
  const versionTree = await loadVersionTree(series, version);
  // A single patch can be isolated only in git, which still has the lines that earlier patches added.
  const tree =
    patch && versionTree.commits ? getSinglePatchTree(versionTree, patch) : getTreeAfterPatch(versionTree, patch);
  const versionName = `Version ${version.number}`;
  let codeAnchor = EMPTY_CODE_ANCHOR;
  if (comment) codeAnchor = await resolveQuoteAnchor(tree, comment);
  else if (symbol) codeAnchor = await resolveSymbolAnchor(tree, versionName, symbol, path);
  else if (path && line && endLine) codeAnchor = await resolveLineAnchor(tree, versionName, path, line, endLine);
  const patchId = version.patchIds[(patch ?? 0) - 1] ?? null;
  return { ...codeAnchor, mailId: version.mailId, patchId, test, measure, passageMailId: mail?.id ?? null, passage };
}
