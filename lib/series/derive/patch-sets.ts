import { hasSyntheticDomain } from "../../mail/mime/headers";
import { parseFileNameLabel, parseFileNamePatchNumber } from "../../mail/patch/file-name";
import { findReleaseLabels, removeReleaseLabels } from "../../mail/patch/target-branches";
import { isHigherVersionLabel, type ParsedSubject, parseSubject } from "../../mail/subject";
import { parseSeriesMailSubject } from "./mail-subject";
import { type ParentMap, resolveSubjectTags } from "./subject-tags";
import type { PatchSet, PatchSetPart, SeriesMail, SeriesPatch } from "./types";

type PartNumbering = NonNullable<ParsedSubject["part"]>;

const MAX_UNNUMBERED_GAP_MS = 60_000;

/** Returns the highest version label in the file names of `patches`, which belong to `mail`. */
export function findHighestFileLabel(patches: readonly SeriesPatch[], mail: SeriesMail): string | null {
  const releaseLabels = findReleaseLabels(mail.patches);
  const labels = patches.map(({ filename }) => parseFileNameLabel(removeReleaseLabels(filename ?? "", releaseLabels)));
  return labels.reduce(
    (highest, label) => (label && (!highest || isHigherVersionLabel(label, highest)) ? label : highest),
    null,
  );
}

export function getMailVersionLabel(mail: SeriesMail): string | null {
  const { label, isReply } = parseSeriesMailSubject(mail);
  return findHighestFileLabel(mail.patches, mail) ?? (isReply ? null : label);
}

function compareByPartNumber(left: PatchSetPart, right: PatchSetPart): number {
  return (left.number ?? Number.MAX_SAFE_INTEGER) - (right.number ?? Number.MAX_SAFE_INTEGER);
}

function createSingleMailSet(mail: SeriesMail, subjectLabel: string | null): PatchSet {
  const parts = mail.patches
    .map((patch) => ({ number: parseFileNamePatchNumber(patch.filename) ?? patch.part, patch }))
    .sort(compareByPartNumber);
  return { mail, mails: [mail], label: subjectLabel, parts, total: null, hasCover: false };
}

/** `git send-email` sends patches that were formatted without numbers seconds apart. */
function isNextUnnumberedPart(mail: SeriesMail, set: PatchSet): boolean {
  const previousMail = set.mails.at(-1) ?? set.mail;
  const isUnnumberedPatch = ({ subject, patches, date }: SeriesMail): boolean => {
    const { isTagged, isReply, part } = parseSubject(subject);
    return isTagged && !isReply && !part && date !== null && patches.length === 1 && patches[0]?.filename === null;
  };
  return (
    previousMail.senderAddress === mail.senderAddress &&
    Math.abs(Number(mail.date) - Number(previousMail.date)) < MAX_UNNUMBERED_GAP_MS &&
    [previousMail, mail].every(isUnnumberedPatch) &&
    set.parts.every(({ patch }) => patch.subject !== mail.patches[0]?.subject)
  );
}

function canAcceptPart(set: PatchSet, mail: SeriesMail, { index, total }: PartNumbering): boolean {
  const isIndexUsed = index === 0 ? set.hasCover : set.parts.some(({ number }) => number === index);
  const matchesTotal =
    set.total === total || (index === total && total === set.parts.length + 1 && set.total === total - 1);
  // In files from `git format-patch`, From is each commit's author, so it may differ within a set.
  const matchesSender = set.mail.senderAddress === mail.senderAddress || hasSyntheticDomain(mail.messageId);
  return matchesSender && matchesTotal && !isIndexUsed;
}

/**
 * Groups a thread's patches into sets. A cover letter whose parts are missing gets an empty set. `mails` are in reading
 * order.
 */
export function groupIntoPatchSets(mails: readonly SeriesMail[], parents: ParentMap): PatchSet[] {
  const sets: PatchSet[] = [];
  const setsByMail = new Map<SeriesMail | undefined, PatchSet>();

  function findSetToJoin(mail: SeriesMail, label: string | null, part: PartNumbering): PatchSet | undefined {
    const parentSet = setsByMail.get(parents.get(mail));
    if (parentSet && part.index > 0 && canAcceptPart(parentSet, mail, part)) {
      // Under one cover, parts may carry labels of their own.
      if (parentSet.label === label || label === null || parentSet.hasCover) return parentSet;
    }
    return sets.findLast((set) => {
      const isComplete = set.total !== null && set.parts.length >= set.total;
      const matchesLabel = set.label === label || (label === null && set.hasCover && mail.ancestors.length === 0);
      return matchesLabel && canAcceptPart(set, mail, part) && (!isComplete || part.index > part.total);
    });
  }

  for (const [mail, { label, part }] of resolveSubjectTags(mails, parents)) {
    const isCover = part?.index === 0 && mail.patches.every((patch) => patch.filename === null);
    if (!part || (!isCover && (part.index === 0 || mail.patches.length !== 1))) {
      const lastSet = sets.at(-1);
      if (lastSet?.label === label && isNextUnnumberedPart(mail, lastSet)) {
        lastSet.mails.push(mail);
        lastSet.parts.push(...createSingleMailSet(mail, label).parts);
      } else if (mail.patches.length > 0) sets.push(createSingleMailSet(mail, label));
      continue;
    }
    const existingSet = findSetToJoin(mail, label, part);
    const set = existingSet ?? { mail, mails: [], label, parts: [], total: part.total, hasCover: false };
    if (!existingSet) sets.push(set);
    setsByMail.set(mail, set);
    set.mails.push(mail);
    if (isCover || (!set.hasCover && part.index < (set.parts[0]?.number ?? 0))) set.mail = mail;
    if (isCover) set.hasCover = true;
    else
      set.parts = [...set.parts, ...mail.patches.map((patch) => ({ number: part.index, patch }))].sort(
        compareByPartNumber,
      );
  }
  return sets;
}
