// A concern that was raised on a removed mail's code moves to the next version, so that it is still tracked.

import type { ConcernLocation } from "../../api/schemas/review";
import { getTreeAfterPatch, loadVersionTrees, type PatchedTree } from "../../changes/patched-tree";
import { getDb, type Transaction } from "../../db/client";
import type { Concern, Prisma } from "../../db/generated/client";
import { readCodeExcerpt } from "../../review/concerns/anchors";
import { ensureConcernLocations } from "../../review/concerns/locations";
import type { StoredSeries, StoredVersion } from "../../series/queries/load-series";
import { findVersionByMailId } from "../../series/queries/series-accessors";

export interface ConcernMove {
  concernId: number;
  mailId: number;
  anchor: Prisma.ConcernUncheckedUpdateManyInput;
}

/** Returns the first location that still has the code, or else the first location. */
function selectConcernLocation(locations: readonly ConcernLocation[]): ConcernLocation | undefined {
  return locations.find(({ change }) => change !== "gone") ?? locations[0];
}

async function readAnchorColumns(
  concern: Concern,
  version: StoredVersion,
  tree: PatchedTree,
  location: ConcernLocation,
): Promise<ConcernMove["anchor"]> {
  const { path, line, endLine, symbol, change, patches } = location;
  const [patchNumber] = patches;
  const hasCode = change !== "gone" && path !== null && line !== null;
  const code = hasCode ? await readCodeExcerpt(getTreeAfterPatch(tree, patchNumber), path, line, endLine ?? line) : [];
  return {
    ...{ path, line, endLine, symbol },
    patchId: version.patchIds[(patchNumber ?? 0) - 1] ?? null,
    code: code as unknown as Prisma.JsonArray,
    changeAtMove: change === "same" ? concern.changeAtMove : change,
  };
}

/** Must be called before the mails are removed, since mapping a concern requires the code that it was raised on. */
export async function planConcernMoves(
  series: StoredSeries,
  removedMailIds: readonly number[],
): Promise<ConcernMove[]> {
  const isRemoved = (mailId: number): boolean => removedMailIds.includes(mailId);
  const isAnchorCodeRemoved = (
    { mailIds, patches }: StoredVersion,
    { path, patchId }: Pick<Concern, "path" | "patchId">,
  ): boolean =>
    mailIds.every(isRemoved) ||
    patches.some(({ id, mailId, files }) => isRemoved(mailId) && (path ? files.includes(path) : id === patchId));
  const concerns = await getDb().concern.findMany({ where: { mail: { seriesId: series.id } }, orderBy: { id: "asc" } });
  const moves: ConcernMove[] = [];
  let trees: PatchedTree[] | undefined;
  for (const concern of concerns) {
    const originVersion = findVersionByMailId(series, concern.mailId);
    if (!originVersion || !isAnchorCodeRemoved(originVersion, concern)) continue;
    trees ??= await loadVersionTrees(series, series.versions);
    const candidateVersions = series.versions
      .slice(originVersion.number)
      .filter((version) => !isAnchorCodeRemoved(version, concern));
    const locations = await ensureConcernLocations(series, trees, concern);
    const location = selectConcernLocation(
      locations.filter((location) => candidateVersions.some(({ number }) => number === location.version)),
    );
    const version = candidateVersions.find(({ number }) => number === location?.version) ?? candidateVersions[0];
    if (!version) continue;
    const anchor = location
      ? await readAnchorColumns(concern, version, trees[version.number - 1] as PatchedTree, location)
      : // Line numbers of another version would point at unrelated code.
        { path: null, line: null, endLine: null, symbol: null, patchId: null };
    moves.push({ concernId: concern.id, mailId: version.mailId, anchor });
  }
  return moves;
}

/** Each move is recorded in the concern's history. */
export async function moveConcerns(tx: Transaction, moves: readonly ConcernMove[], userId: string): Promise<void> {
  for (const { concernId, mailId, anchor } of moves) {
    await tx.concern.updateMany({
      where: { id: concernId },
      data: { ...anchor, mailId, locations: [], locationsKey: null },
    });
    // An event from another user would publish a draft concern.
    if (await tx.concernEvent.count({ where: { concernId, isDraft: false } }))
      await tx.concernEvent.create({
        data: { concernId, mailId, userId, note: "", edit: "its anchor from a removed mail to the code" },
      });
  }
}
