import { formatCount } from "../../util/text";
import { groupPartsByBranch } from "./branch-sets";
import { type Classification, classifyPatchSet, hasOptOutFileName, isTestOutput } from "./classify-patch-set";
import { parseSeriesMailSubject } from "./mail-subject";
import { mergePartialResend } from "./partial-resend";
import { findHighestFileLabel, groupIntoPatchSets } from "./patch-sets";
import { computeParentMap, sortInReadingOrder } from "./thread-order";
import type { CorrectionChange, DerivedVersion, PatchSet, PatchSetPart, SeriesMail, SeriesPatch } from "./types";

interface DerivedSeries {
  title: string;
  /** Excludes removed mails. */
  mails: SeriesMail[];
  versions: DerivedVersion[];
  /** Side patches that were sent together have the same `set`. */
  sidePatches: { patch: SeriesPatch; set: number; reason: string }[];
}

/** Returns the corrections of `kind` on `mails`, oldest first. */
function getCorrectionChanges<Kind extends CorrectionChange["kind"]>(
  { mails }: Pick<PatchSet, "mails">,
  kind: Kind,
): Extract<CorrectionChange, { kind: Kind }>[] {
  const corrections = mails.flatMap((mail) => mail.corrections).sort((left, right) => left.id - right.id);
  return corrections.flatMap(({ change }) =>
    change.kind === kind ? [change as Extract<CorrectionChange, { kind: Kind }>] : [],
  );
}

function filterSetToParts(set: PatchSet, parts: PatchSetPart[]): PatchSet {
  return {
    ...set,
    parts,
    label:
      set.total === null
        ? (findHighestFileLabel(
            parts.map(({ patch }) => patch),
            set.mail,
          ) ?? set.label)
        : set.label,
  };
}

function classifyMainBranchSet(set: PatchSet, earlierVersions: readonly DerivedVersion[]): Classification {
  if (set.mail.key !== set.mail.messageId)
    return { kind: "side-patch", reason: "in a second mail with the same Message-ID" };
  const [mainSet] = groupPartsByBranch(set.parts);
  return classifyPatchSet(filterSetToParts(set, mainSet?.parts ?? []), mainSet?.branch ?? null, earlierVersions);
}

/** Classifies each part separately, since one mail may contain both a version and side patches. */
function createPartClassifier(
  set: PatchSet,
  earlierVersions: readonly DerivedVersion[],
  correctedRoles: ReadonlyMap<number, Classification["kind"]>,
): (part: PatchSetPart) => Classification {
  const codeParts = set.parts.filter(({ patch }) => !isTestOutput(patch));
  const testableParts = codeParts.filter(({ patch }) => !hasOptOutFileName(patch));
  const candidateParts = testableParts.length === 0 && earlierVersions.length === 0 ? codeParts : testableParts;
  const classification =
    candidateParts.length > 0 ? classifyMainBranchSet(filterSetToParts(set, candidateParts), earlierVersions) : null;
  return (part) => {
    const role = correctedRoles.get(part.patch.id);
    if (role) return { kind: role, reason: `a reviewer made it a ${role.replace("-", " ")}` };
    if (classification && candidateParts.includes(part)) return classification;
    return {
      kind: "side-patch",
      reason: codeParts.includes(part) ? "named to opt out of testing" : "a failed test's output",
    };
  };
}

function applyOrderCorrection(patches: SeriesPatch[], set: PatchSet): SeriesPatch[] {
  const orderedIds = getCorrectionChanges(set, "order").at(-1)?.patchIds ?? [];
  const getSortIndex = ({ id }: SeriesPatch): number =>
    orderedIds.includes(id) ? orderedIds.indexOf(id) : orderedIds.length;
  return patches.toSorted((left, right) => getSortIndex(left) - getSortIndex(right));
}

function buildVersion(
  sentSet: PatchSet,
  versionParts: PatchSetPart[],
  reason: string,
  previousVersion: DerivedVersion | undefined,
): DerivedVersion {
  const [mainSet = { branch: null, parts: [] }, ...otherSets] = groupPartsByBranch(versionParts);
  const set = filterSetToParts(sentSet, mainSet.parts);
  const getPatches = (parts: PatchSetPart[]): SeriesPatch[] => parts.map(({ patch }) => patch);
  const mayInherit = previousVersion?.branch === mainSet.branch && versionParts.length === sentSet.parts.length;
  const mergedPatches = mayInherit ? mergePartialResend(previousVersion, set) : null;
  const inheritanceNote =
    mergedPatches &&
    `takes ${formatCount(mergedPatches.length - mainSet.parts.length, "patch", "patches")} from the previous version`;
  const { total } = sentSet;
  return {
    mail: set.mail,
    mails: set.mails,
    label: set.label,
    patches: applyOrderCorrection(mergedPatches ?? getPatches(mainSet.parts), set),
    branch: mainSet.branch,
    otherSets: otherSets.map(({ branch, parts }) => ({ branch: branch ?? "", patches: getPatches(parts) })),
    base: getCorrectionChanges(set, "base").at(-1)?.commit ?? null,
    complete:
      mergedPatches !== null ||
      total === null ||
      sentSet.parts.filter(({ number }) => (number ?? 0) <= total).length === total,
    reason: inheritanceNote ? `${reason}; ${inheritanceNote}` : reason,
  };
}

function buildRefVersions(mail: SeriesMail): DerivedVersion[] {
  if (!mail.ref) return [];
  const { name: label, baseName, base } = mail.ref;
  const versionFields = {
    mail,
    mails: [mail],
    patches: [...mail.patches],
    branch: null,
    otherSets: [],
    complete: true,
  };
  return [{ ...versionFields, label, base, reason: `a git ref, compared with ${baseName}` }];
}

/** Derives the versions and side patches from the mails of one series. The result is independent of their order. */
export function deriveSeries(unorderedMails: readonly SeriesMail[]): DerivedSeries {
  const parents = computeParentMap(unorderedMails);
  const mails = sortInReadingOrder(unorderedMails, parents).filter((mail) => !mail.removed);
  const versions = mails.flatMap(buildRefVersions);
  const sidePatches: DerivedSeries["sidePatches"] = [];
  const correctedRoles = new Map(
    getCorrectionChanges({ mails }, "role").flatMap(({ role, patchIds }) => patchIds.map((id) => [id, role])),
  );
  const mailsWithoutRef = mails.filter(({ ref }) => !ref);
  for (const set of groupIntoPatchSets(mailsWithoutRef, parents)) {
    const classifyPart = createPartClassifier(set, versions, correctedRoles);
    const { version: versionParts = [], "side-patch": sideParts = [] } = Object.groupBy(
      set.parts,
      (part) => classifyPart(part).kind,
    );
    if (versionParts[0])
      versions.push(buildVersion(set, versionParts, classifyPart(versionParts[0]).reason, versions.at(-1)));
    for (const part of sideParts)
      sidePatches.push({ patch: part.patch, set: set.mail.id, reason: classifyPart(part).reason });
    for (const patch of set.hasCover ? set.mail.patches : [])
      sidePatches.push({ patch, set: set.mail.id, reason: "in a cover letter" });
  }
  const titleMail = versions[0]?.mail ?? mails[0];
  const title =
    (titleMail && parseSeriesMailSubject(titleMail).title) || versions[0]?.patches[0]?.subject || "(no subject)";
  return { title, mails, versions, sidePatches };
}
