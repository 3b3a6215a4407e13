// Parses the target branches in the names of patch files, such as v2-0001-Fix-a-leak-pg17.patch.

import { normalizeTitle } from "../subject";
import { parseFileNamePatchNumber, splitAtPatchNumber } from "./file-name";

export interface PatchNameInfo {
  filename: string | null;
  subject: string | null;
  files: readonly string[];
}

interface BranchMarker {
  /** Null stands for the main branch. */
  branches: (string | null)[];
  /** `edge` and `inner` markers may be words of a description, as in "Drop-pg12.patch". */
  confidence: "certain" | "edge" | "inner";
}

const RELEASE_NAME_SOURCE = String.raw`REL_?\d+(?:_\d(?!\d))?(?:_STABLE)?|pg[-_]?\d\d?(?:\.\d)?`;
const BRANCH_MARKER_ITEM_PATTERN = new RegExp(String.raw`${RELEASE_NAME_SOURCE}|master|\d\d`, "gi");
const BRANCH_MARKER_PATTERN = new RegExp(
  String.raw`(?<=^|[-_.])(?:master[-_+])?(?:${RELEASE_NAME_SOURCE})(?:[-_+](?:(?:to|and)[-_])?(?:${RELEASE_NAME_SOURCE}|master|[12]\d))*(?=[-_.]|$)`,
  "gi",
);
const MAIN_BRANCH_PATTERN = /(?:^|[-_.])(master|main|head)(?=[-_.]|$)/i;
/** Lower numbers are too likely to be the versions of a series. */
const RELEASE_LABEL_PATTERN = /(?<=^|[-_.])v[12]\d(?=[-_]|\.(?!\d)|$)/gi;
const DESCRIPTION_WORD_PATTERN = /(?:^|[-_])(drop|remove|support|from|to|since|before|after|with|than)[-_]$/i;
const MAX_RELEASE_RANGE_LENGTH = 10;
/** Finding alternatives compares every pair of patches. */
const MAX_COMPARED_PATCHES = 200;

export const getReleaseNumber = (branch: string): number => Number(/\d+/.exec(branch)?.[0]);

/** "PG15-PG17" and "pg15-17" are ranges. Three or more releases, or two joined by "and", are a list. */
function expandBranchMarker(markerText: string): BranchMarker["branches"] {
  const items: string[] = markerText.match(BRANCH_MARKER_ITEM_PATTERN) ?? [];
  const releases = items.filter((item) => /\d/.test(item));
  const numbers = releases.map(getReleaseNumber);
  const [lowestRelease, highestRelease] = [Math.min(...numbers), Math.max(...numbers)];
  const isRange =
    releases.length === 2 &&
    lowestRelease >= 10 &&
    highestRelease - lowestRelease < MAX_RELEASE_RANGE_LENGTH &&
    !/and|\+/i.test(markerText);
  const formatRelease = (number: number | string): string => (releases[0] ?? "").replace(/\d+/, String(number));
  const branches = isRange
    ? Array.from({ length: highestRelease - lowestRelease + 1 }, (_, index) => formatRelease(lowestRelease + index))
    : releases.map((release) => (/^\d/.test(release) ? formatRelease(release) : release));
  return releases.length < items.length ? [null, ...branches] : branches;
}

function parseBranchMarker({ filename, subject }: PatchNameInfo): BranchMarker | null {
  const { before, after } = splitAtPatchNumber(filename ?? "");
  const [prefix] = before.match(BRANCH_MARKER_PATTERN) ?? [];
  if (prefix) return { branches: expandBranchMarker(prefix), confidence: "certain" };
  if (MAIN_BRANCH_PATTERN.test(before)) return { branches: [null], confidence: "certain" };
  const match = [...after.matchAll(BRANCH_MARKER_PATTERN)].at(-1);
  if (!match) return null;
  const [markerText] = match;
  const [textBefore, textAfter] = [after.slice(0, match.index), after.slice(match.index + markerText.length)];
  const isAtEdge = [textBefore, textAfter].some((text) => /^[-_.]?(v[\d.]+[-_]?)?$/i.test(text));
  const branches = expandBranchMarker(markerText);
  if (isAtEdge && /_STABLE$/i.test(markerText)) return { branches, confidence: "certain" };
  if (subject === null)
    return { branches, confidence: isAtEdge && !DESCRIPTION_WORD_PATTERN.test(textBefore) ? "edge" : "inner" };
  // `git format-patch` makes the name from the subject, so a marker that the subject lacks was added by hand.
  const isInSubject = normalizeTitle(subject.replace(/[([][^()[\]]*[)\]]\.?$/, "")).includes(
    normalizeTitle(markerText),
  );
  return { branches, confidence: isInSubject ? "inner" : "certain" };
}

/** The sets for different branches repeat a patch number or, without numbers, change the same file. */
function isAlternativePatch(left: PatchNameInfo, right: PatchNameInfo): boolean {
  const number = parseFileNamePatchNumber(left.filename);
  if (left === right || number !== parseFileNamePatchNumber(right.filename)) return false;
  return number !== null || left.files.some((file) => right.files.includes(file));
}

function listReleaseLabels({ filename }: PatchNameInfo): string[] {
  return (filename ?? "").toLowerCase().match(RELEASE_LABEL_PATTERN) ?? [];
}

/** Returns the labels that name a release, not a version, such as "v17" in fix-v17.patch beside fix-master.patch. */
export function findReleaseLabels(patches: readonly PatchNameInfo[]): Set<string> {
  if (patches.length < 2 || patches.every((patch) => listReleaseLabels(patch).length === 0)) return new Set();
  const unmarkedPatches = patches
    .slice(0, MAX_COMPARED_PATCHES)
    .filter((patch) => patch.filename && !parseBranchMarker(patch)?.branches.some(Boolean));
  return new Set(
    unmarkedPatches.flatMap((patch) =>
      listReleaseLabels(patch).filter((label) =>
        unmarkedPatches.some(
          (otherPatch) =>
            isAlternativePatch(patch, otherPatch) &&
            patch.files.some((file) => otherPatch.files.includes(file)) &&
            // Beside a v9, a v10 is the next version.
            !(label === "v10" && /(^|[-_.])v9[-_.]/i.test(otherPatch.filename ?? "")) &&
            !listReleaseLabels(otherPatch).includes(label),
        ),
      ),
    ),
  );
}

export function removeReleaseLabels(filename: string, labels: ReadonlySet<string>): string {
  return filename.replace(RELEASE_LABEL_PATTERN, (label) => (labels.has(label.toLowerCase()) ? "" : label));
}

/** Returns the target branches of each patch of one mail. Null stands for the main branch. */
export function getTargetBranches(patches: readonly PatchNameInfo[]): (string | null)[][] {
  const releaseLabels = findReleaseLabels(patches);
  const markers = patches.map((patch): BranchMarker | null => {
    const label = listReleaseLabels(patch).findLast((candidate) => releaseLabels.has(candidate));
    return parseBranchMarker(patch) ?? (label ? { branches: [label], confidence: "certain" } : null);
  });
  const branchKeys = markers.map((marker) => marker?.branches.join() ?? "");
  const hasAlternatives = patches.some((patch, index) =>
    patches.some(
      (otherPatch, otherIndex) => branchKeys[otherIndex] !== branchKeys[index] && isAlternativePatch(patch, otherPatch),
    ),
  );
  const areAllMarked = markers.every((marker) => marker?.confidence === "certain" || marker?.confidence === "edge");
  return markers.map((marker) =>
    marker && (marker.confidence === "certain" || hasAlternatives || areAllMarked) ? marker.branches : [null],
  );
}
