import { getFileNameStem } from "../../mail/patch/file-name";
import { normalizeTitle } from "../../mail/subject";
import type { DerivedVersion, PatchSet, SeriesPatch } from "./types";

/** Identifies a patch within its set: by its subject or, for a bare diff, by its file name. */
export function getPatchIdentity({ subject, filename }: SeriesPatch): string {
  return normalizeTitle(subject ?? getFileNameStem(filename ?? ""));
}

function isPartialResend({ parts, total, hasCover }: PatchSet, { complete, patches }: DerivedVersion): boolean {
  if (hasCover || !complete) return false;
  if (total !== null) return total === patches.length && parts.length < total;
  const previousIdentities = patches.map(getPatchIdentity);
  const partNumbers = new Set(parts.map(({ number }) => number ?? 0));
  if (partNumbers.has(0) || partNumbers.size < parts.length) return false;
  const hasMoved = parts.some(
    ({ number, patch }) => ![-1, (number ?? 0) - 1].includes(previousIdentities.indexOf(getPatchIdentity(patch))),
  );
  const highestNumber = Math.max(...partNumbers);
  const hasNumberGap =
    highestNumber > patches.length + [...partNumbers].filter((number) => number > patches.length).length;
  // 0001 and 0002 alone are a shorter version, unless the "n/m" in their subjects has the previous version's total.
  const omitsParts =
    highestNumber > parts.length ||
    (parts.length < patches.length && parts.every(({ patch }) => patch.total === patches.length));
  return omitsParts && !hasMoved && !hasNumberGap;
}

/**
 * If `set` resends only some parts, returns them merged with the other patches of `previousVersion`. Otherwise null.
 */
export function mergePartialResend(previousVersion: DerivedVersion, set: PatchSet): SeriesPatch[] | null {
  if (!isPartialResend(set, previousVersion)) return null;
  const patches = [...previousVersion.patches];
  for (const { number, patch } of set.parts) patches[Math.min((number ?? 0) - 1, patches.length)] = patch;
  return patches;
}
