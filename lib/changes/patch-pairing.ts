import { computeDiffSegments, diffTexts } from "../diff/line-diff";
import { formatDiffLine, isChangedLine, isDistinctiveLine } from "../diff/lines";
import type { PatchPair } from "../diff/schemas";
import { normalizeTitle } from "../mail/subject";
import { collapseWhitespace } from "../util/text";
import { composePatches } from "./compose-patches";
import type { DisplayDiff } from "./file-view";
import { hasSameChanges } from "./interdiff";

export interface ParsedVersionPatch {
  subject: string | null;
  message: string;
  files: DisplayDiff[];
}

interface PatchNode {
  side: "before" | "after";
  number: number;
  subject: string;
  files: DisplayDiff[];
  /** The patches paired with this one, including itself. */
  group: PatchNode[];
}

function toPatchNodes(side: PatchNode["side"], patches: readonly ParsedVersionPatch[]): PatchNode[] {
  return patches.map(({ subject, files }, index) => {
    const node: PatchNode = { side, number: index + 1, subject: normalizeTitle(subject ?? ""), files, group: [] };
    node.group.push(node);
    return node;
  });
}

function mergeGroups(left: PatchNode, right: PatchNode): void {
  const group = [...new Set([...left.group, ...right.group])];
  for (const node of group) node.group = group;
}

const isUnpaired = ({ group }: PatchNode): boolean => group.length === 1;

/** Pairs unpaired patches where exactly one on each side has a given key. */
function pairByKey(nodes: readonly PatchNode[], getKey: (node: PatchNode) => string): void {
  for (const [key, [first, second, third]] of Map.groupBy(nodes.filter(isUnpaired), getKey))
    if (key && first && second && !third && first.side !== second.side) mergeGroups(first, second);
}

function getSignificantChanges({ files }: PatchNode): Set<string> {
  const lines = files.flatMap(({ lines }) =>
    lines.filter((line) => isChangedLine(line) && isDistinctiveLine(line.text)),
  );
  return new Set(lines.map((line) => collapseWhitespace(formatDiffLine(line))));
}

/**
 * Pairs two patches if they share at least half of the smaller one's changed lines, not counting lines that an existing
 * partner contains.
 */
function pairBySharedLines(before: readonly PatchNode[], after: readonly PatchNode[]): void {
  const changesByNode = new Map([...before, ...after].map((node) => [node, getSignificantChanges(node)]));
  const countChanges = (node: PatchNode): number => changesByNode.get(node)?.size ?? 0;
  const listUnmatchedLines = (node: PatchNode): string[] =>
    [...(changesByNode.get(node) ?? [])].filter(
      (line) => !node.group.some((otherNode) => otherNode !== node && changesByNode.get(otherNode)?.has(line)),
    );
  const occurrencesByLine = Map.groupBy(
    after.flatMap((node) => listUnmatchedLines(node).map((line) => ({ line, node }))),
    ({ line }) => line,
  );
  const links = before.flatMap((node) => {
    const sharedLinesByNode = Map.groupBy(
      listUnmatchedLines(node).flatMap((line) => occurrencesByLine.get(line) ?? []),
      (occurrence) => occurrence.node,
    );
    return [...sharedLinesByNode]
      .filter(([otherNode, lines]) => 2 * lines.length >= Math.min(countChanges(node), countChanges(otherNode)))
      .map(([otherNode]) => [node, otherNode] as const);
  });
  for (const [node, otherNode] of links) mergeGroups(node, otherNode);
}

/** Returns the combined diff of the patches with the given 1-based numbers. */
export function composeSelectedPatches(
  patches: readonly ParsedVersionPatch[],
  patchNumbers: readonly number[],
): DisplayDiff[] {
  const layers = patches.map(({ files }, index) => ({ files, isIncluded: patchNumbers.includes(index + 1) }));
  return composePatches(layers.slice((patchNumbers[0] ?? 1) - 1, patchNumbers.at(-1) ?? 0));
}

function joinCommitMessages(patches: readonly ParsedVersionPatch[], patchNumbers: readonly number[]): string {
  const selectedPatches = patches.filter((_, index) => patchNumbers.includes(index + 1));
  return selectedPatches.map(({ subject, message }) => `${subject ?? ""}\n\n${message}`.trim()).join("\n\n");
}

/** Pairs the patches of two versions, even if they were reordered, renamed, split or squashed. */
export function pairPatches(before: readonly ParsedVersionPatch[], after: readonly ParsedVersionPatch[]): PatchPair[] {
  const [left, right] = [toPatchNodes("before", before), toPatchNodes("after", after)];
  const nodes = [...right, ...left];
  pairByKey(nodes, ({ subject }) => subject);
  if (nodes.length === 2) pairByKey(nodes, () => "the only patch");
  if (nodes.some(isUnpaired)) pairBySharedLines(left, right);
  pairByKey(nodes, ({ files }) => files.map(({ path }) => path).join("\n"));

  const listGroups = (nodes: PatchNode[]): PatchNode[][] => [...new Set(nodes.map(({ group }) => group))];
  const groups = listGroups(nodes);
  const listPairedGroups = (nodes: PatchNode[]): PatchNode[][] => listGroups(nodes).filter(({ length }) => length > 1);
  const segments = [
    ...computeDiffSegments(listPairedGroups(left), listPairedGroups(right), (group) => String(groups.indexOf(group))),
  ];
  const reorderedGroups = new Set(segments.flatMap(({ isShared, right }) => (isShared ? [] : right)));
  return groups.map((group): PatchPair => {
    const listPatchNumbers = (nodes: PatchNode[]): number[] =>
      nodes.filter((node) => node.group === group).map(({ number }) => number);
    const pair = {
      before: listPatchNumbers(left),
      after: listPatchNumbers(right),
      isReordered: reorderedGroups.has(group),
    };
    if (group.length === 1) return { ...pair, code: pair.after.length > 0 ? "added" : "dropped", message: [] };
    const isSame = hasSameChanges(
      composeSelectedPatches(before, pair.before),
      composeSelectedPatches(after, pair.after),
    );
    const message = diffTexts(joinCommitMessages(before, pair.before), joinCommitMessages(after, pair.after));
    return { ...pair, code: isSame ? "same" : "changed", message };
  });
}
