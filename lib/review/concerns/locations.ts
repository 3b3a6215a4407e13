import type { ConcernLocation } from "../../api/schemas/review";
import {
  type AnchorMapping,
  type CodeAnchor,
  mapCodeAnchor,
  type ResolvedRange,
  resolveCodeAnchor,
  toCodeAnchor,
} from "../../changes/anchor-mapping";
import { loadPatchPairs } from "../../changes/changes-view";
import { getTreeAfterPatch, hashPatchedTree, type PatchedTree, readTreeFileLines } from "../../changes/patched-tree";
import { getDb } from "../../db/client";
import type { Concern, Prisma } from "../../db/generated/client";
import { diffLines, type NumberedLine, trimDiffContext } from "../../diff/line-diff";
import { createHunkHeader } from "../../diff/lines";
import type { DiffLine } from "../../diff/schemas";
import type { StoredSeries, StoredVersion } from "../../series/queries/load-series";
import { findVersionByMailId } from "../../series/queries/series-accessors";
import { hashJson } from "../../util/hash";
import { formatCount } from "../../util/text";

/** A location references its version by mail ID, since version numbers can shift. */
type StoredConcernLocation = Omit<ConcernLocation, "version"> & { mailId: number };

interface VersionTree {
  version: StoredVersion;
  tree: PatchedTree;
}

const CONTEXT_LINE_COUNT = 2;
const MAX_DIFF_LINES = 80;

const getLinesWithContext = ({ lines, start, end }: ResolvedRange): NumberedLine[] =>
  lines.slice(Math.max(0, start - CONTEXT_LINE_COUNT), end + CONTEXT_LINE_COUNT + 1);

function toStoredLocation(
  { mailId }: StoredVersion,
  range: ResolvedRange,
  change: ConcernLocation["change"],
  diff: DiffLine[] = [],
): StoredConcernLocation {
  const { path, line, symbol } = toCodeAnchor(range);
  const truncationNote: DiffLine = {
    ...createHunkHeader(`And ${formatCount(diff.length - MAX_DIFF_LINES, "more line")}`),
    kind: "note",
  };
  const truncatedDiff = diff.length > MAX_DIFF_LINES ? [...diff.slice(0, MAX_DIFF_LINES), truncationNote] : diff;
  const endLine = change === "gone" ? line : (range.lines[range.end]?.number ?? line);
  return { mailId, path, line, endLine, symbol, patches: [], change, diff: truncatedDiff };
}

/** Returns the concern's original lines. `tree` is the tree that it was raised on. */
export async function readOriginalCodeAnchor(
  tree: PatchedTree,
  path: string,
  concern: Pick<Concern, "line" | "endLine" | "symbol"> & { code: unknown },
): Promise<CodeAnchor> {
  const [line, endLine] = [concern.line ?? 1, concern.endLine ?? 1];
  const isInRange = (number: number | null): boolean => Number(number) >= line && Number(number) <= endLine;
  const storedLines = (concern.code as DiffLine[]).filter(({ newNumber }) => isInRange(newNumber));
  const lines =
    storedLines.length > 0
      ? storedLines
      : (await readTreeFileLines(tree, path)).filter(({ number }) => isInRange(number));
  return { path, line, symbol: concern.symbol, texts: lines.map(({ text }) => text) };
}

/** Resolves the mapped range again in `tree`: patches may contain only part of it, whereas git has all of it. */
async function resolveFullRange(tree: PatchedTree, { after, how }: AnchorMapping): Promise<ResolvedRange> {
  return (how !== "gone" && (await resolveCodeAnchor(tree, toCodeAnchor(after)))) || after;
}

async function trackCodeAcrossVersions(
  versionTrees: readonly VersionTree[],
  originalTree: PatchedTree,
  originalAnchor: CodeAnchor,
): Promise<StoredConcernLocation[]> {
  const locations: StoredConcernLocation[] = [];
  // The last match, and the last match in a git tree, which is more reliable than any unapplied patches in between.
  let lastMatch = { tree: originalTree, anchor: originalAnchor };
  let lastGitMatch = originalTree.commits ? lastMatch : null;
  let previous: { range: ResolvedRange; isGone: boolean } | null = null;
  for (const { version, tree } of versionTrees) {
    const source: typeof lastMatch = (tree.commits && lastGitMatch) || lastMatch;
    const mapping = await mapCodeAnchor(source.tree, tree, source.anchor);
    if (!mapping) continue;
    const range = await resolveFullRange(tree, mapping);
    if (mapping.how === "gone") {
      const diff = previous?.isGone
        ? []
        : trimDiffContext(diffLines(getLinesWithContext(mapping.before), getLinesWithContext(range)));
      // If the whole file was deleted, keep the last known line number.
      const lineOverride = range.lines.length === 0 && { line: source.anchor.line, endLine: source.anchor.line };
      locations.push({ ...toStoredLocation(version, range, "gone", diff), ...lineOverride });
      previous = { range, isGone: true };
      continue;
    }
    const [before, after] =
      source === lastMatch || !previous ? [mapping.before, mapping.after] : [previous.range, range];
    const isSame =
      !previous ||
      (!previous.isGone &&
        mapping.how === "stayed" &&
        toCodeAnchor(before).texts.join("\n") === toCodeAnchor(after).texts.join("\n"));
    locations.push(
      isSame
        ? toStoredLocation(version, range, "same")
        : toStoredLocation(
            version,
            range,
            "changed",
            trimDiffContext(diffLines(getLinesWithContext(before), getLinesWithContext(after))),
          ),
    );
    previous = { range, isGone: false };
    lastMatch = { tree, anchor: toCodeAnchor(range) };
    if (tree.commits) lastGitMatch = lastMatch;
  }
  return locations;
}

async function trackPatchAcrossVersions(
  [original, ...laterVersions]: readonly VersionTree[],
  patch: number,
): Promise<StoredConcernLocation[]> {
  if (!original) return [];
  const createLocation = (
    { version }: VersionTree,
    patches: number[],
    change: ConcernLocation["change"],
  ): StoredConcernLocation => ({
    ...{ mailId: version.mailId, path: null, line: null, endLine: null, symbol: null },
    ...{ patches, change, diff: [] },
  });
  const locations = [createLocation(original, [patch], "same")];
  let lastMatch = { tree: original.tree, patches: [patch] };
  for (const versionTree of laterVersions) {
    const pairs = (await loadPatchPairs(lastMatch.tree, versionTree.tree)).filter(({ before }) =>
      before.some((patchNumber) => lastMatch.patches.includes(patchNumber)),
    );
    const patches = pairs.flatMap(({ after }) => after);
    const isSame = pairs.every(({ code }) => code === "same") && locations.at(-1)?.change !== "gone";
    locations.push(createLocation(versionTree, patches, patches.length === 0 ? "gone" : isSame ? "same" : "changed"));
    if (patches.length > 0) lastMatch = { tree: versionTree.tree, patches };
  }
  return locations;
}

/** Tracks lines that a later patch of the same version removes. Line numbers refer to the file after `patch`. */
async function trackCodeWithinPatch(
  versionTrees: readonly VersionTree[],
  patch: number,
  anchor: CodeAnchor,
): Promise<StoredConcernLocation[]> {
  const patchesByMailId = new Map(
    (await trackPatchAcrossVersions(versionTrees, patch)).map(({ mailId, patches }) => [mailId, patches.slice(0, 1)]),
  );
  const partialTrees = versionTrees.map(({ version, tree }) => ({
    version,
    tree: getTreeAfterPatch(tree, patchesByMailId.get(version.mailId)?.[0]),
  }));
  const locations = await trackCodeAcrossVersions(partialTrees, (partialTrees[0] as VersionTree).tree, anchor);
  return locations.map((location) => ({ ...location, patches: patchesByMailId.get(location.mailId) ?? [] }));
}

async function trackConcernAcrossVersions(
  versionTrees: readonly VersionTree[],
  concern: Concern,
): Promise<StoredConcernLocation[]> {
  const [original] = versionTrees;
  if (!original) return [];
  const { path, line, endLine, symbol, patchId } = concern;
  const patch = original.version.patchIds.indexOf(patchId ?? 0) + 1;
  if (concern.changeAtMove === "gone")
    return versionTrees.map(({ version: { mailId } }) => ({
      mailId,
      path,
      line,
      endLine,
      symbol,
      patches: [],
      change: "gone",
      diff: [],
    }));
  if (!path) return patch ? trackPatchAcrossVersions(versionTrees, patch) : [];
  const tree = getTreeAfterPatch(original.tree, patch);
  const anchor = await readOriginalCodeAnchor(tree, path, concern);
  const locations = await trackCodeAcrossVersions(versionTrees, tree, anchor);
  if (patch && locations[0]?.change === "gone") return trackCodeWithinPatch(versionTrees, patch, anchor);
  const originalLocation: StoredConcernLocation = {
    mailId: original.version.mailId,
    path,
    line,
    endLine,
    symbol,
    patches: [],
    change: "same",
    diff: [],
  };
  return locations[0]?.mailId === original.version.mailId ? locations : [originalLocation, ...locations];
}

/**
 * Returns the concern's location in its own and each later version. The result is cached in the concern's row until the
 * versions or their commits change.
 */
export async function ensureConcernLocations(
  series: StoredSeries,
  trees: readonly PatchedTree[],
  concern: Concern,
): Promise<ConcernLocation[]> {
  const raisedVersion = findVersionByMailId(series, concern.mailId);
  // Skip incomplete versions: the code of their missing parts would appear to be deleted.
  const versionTrees = series.versions
    .map((version, index) => ({ version, tree: trees[index] as PatchedTree }))
    .filter(
      ({ version }) =>
        raisedVersion && (version === raisedVersion || (version.number > raisedVersion.number && version.complete)),
    );
  const locationsKey = hashJson(versionTrees.map(({ version, tree }) => [version.mailId, hashPatchedTree(tree)]));
  const isCacheValid = concern.locationsKey === locationsKey;
  const locations = isCacheValid
    ? (concern.locations as unknown as StoredConcernLocation[])
    : await trackConcernAcrossVersions(versionTrees, concern);
  if (!isCacheValid)
    await getDb().concern.updateMany({
      where: { id: concern.id },
      data: { locationsKey, locations: locations as unknown as Prisma.JsonArray },
    });
  return locations.map(({ mailId, ...location }, index) => ({
    version: findVersionByMailId(series, mailId)?.number ?? 0,
    ...location,
    ...(index === 0 && concern.changeAtMove === "changed" && { change: "changed" }),
  }));
}
