import { isHigherVersionLabel, normalizeTitle, parseSubject } from "../../mail/subject";
import type { DerivedVersion, PatchSet, SeriesPatch } from "./types";

export interface Classification {
  kind: "version" | "side-patch";
  reason: string;
}

const classifyAsVersion = (reason: string): Classification => ({ kind: "version", reason });
const classifyAsSidePatch = (reason: string): Classification => ({ kind: "side-patch", reason });

function collectPatchFeatures(
  patches: readonly SeriesPatch[],
): Record<"subjects" | "files" | "addedLines" | "oldLines", Set<unknown>> {
  return {
    subjects: new Set(patches.flatMap(({ subject }) => (subject ? [normalizeTitle(subject)] : []))),
    files: new Set(patches.flatMap((patch) => patch.files)),
    addedLines: new Set(patches.flatMap((patch) => patch.addedLines)),
    oldLines: new Set(patches.flatMap((patch) => patch.oldLines)),
  };
}

function hasMajorityOverlap(left: Set<unknown>, right: Set<unknown>): boolean {
  return left.intersection(right).size * 2 > Math.max(left.size, right.size);
}

export function hasOptOutFileName({ filename }: SeriesPatch): boolean {
  return /\.txt$|no[-_]?cfbot/i.test(filename ?? "");
}

/** Whether the patch is the attached or pasted output of a failed test run. */
export function isTestOutput({ filename, files }: SeriesPatch): boolean {
  const hasOnlyResultFiles = files.every((path) => /(^|\/)results\/[^/]+\.out$/.test(path));
  return /^regression.*\.diffs/i.test(filename ?? "") || (hasOnlyResultFiles && !filename?.endsWith(".patch"));
}

function isMarkedAsFollowUp({ filename, subject }: SeriesPatch): boolean {
  return /^(fixup|squash)!/.test(subject ?? "") || /(^|[-_.])(fixup|delta|incremental)([-_.]|$)/i.test(filename ?? "");
}

/** Decides whether `set` is the next version or a side patch. The reason is stored and shown to users. */
export function classifyPatchSet(
  set: PatchSet,
  branch: string | null,
  earlierVersions: readonly DerivedVersion[],
): Classification {
  const previousVersion = earlierVersions.at(-1);
  if (!previousVersion) return classifyAsVersion("the thread's first patches");
  const patches = set.parts.map(({ patch }) => patch);

  const [features, previousFeatures] = [collectPatchFeatures(patches), collectPatchFeatures(previousVersion.patches)];
  // A diff in the body of a reply inherits the thread's subject.
  const hasOwnSubjects = patches.some(({ filename }) => filename !== null) || !parseSubject(set.mail.subject).isReply;
  const sharesSubject = hasOwnSubjects && !features.subjects.isDisjointFrom(previousFeatures.subjects);
  const sharesAddedLines = hasMajorityOverlap(features.addedLines, previousFeatures.addedLines);
  const isNewcomer = earlierVersions.every(({ mail }) => mail.senderAddress !== set.mail.senderAddress);
  const { label } = set;
  // A draft without a label comes before its author's v1.
  const defaultLabel = isNewcomer ? "v1" : "v0";
  const hasHigherLabel =
    label !== null && earlierVersions.every((version) => isHigherVersionLabel(label, version.label ?? defaultLabel));

  if (branch && !previousVersion.branch && !hasHigherLabel)
    return classifyAsSidePatch(`only for ${branch}, without a higher label`);
  if (!sharesSubject && !sharesAddedLines) {
    if (patches.every(isMarkedAsFollowUp)) return classifyAsSidePatch("marked as a follow-up to the previous version");
    const dependentLines = features.oldLines
      .intersection(previousFeatures.addedLines)
      .difference(previousFeatures.oldLines)
      .difference(features.addedLines);
    if (dependentLines.size > (hasHigherLabel ? 1 : 0))
      return classifyAsSidePatch("changes lines that only the previous version added");
    if (isNewcomer && features.files.isDisjointFrom(previousFeatures.files)) {
      return classifyAsSidePatch("from a newcomer, and shares no subject and no file with the previous version");
    }
  }
  if (hasHigherLabel) return classifyAsVersion(`${label} is a higher label than any before`);
  if (hasOwnSubjects && hasMajorityOverlap(features.subjects, previousFeatures.subjects))
    return classifyAsVersion("mostly the same subjects as the previous version");
  if (sharesAddedLines) return classifyAsVersion("mostly the same added lines as the previous version");
  if (isNewcomer) return classifyAsSidePatch("from a newcomer, and does not revise the previous version");
  // On a list of inline series, authors paste ideas into replies, and send the next version as a series again.
  const isSnippet =
    !hasOwnSubjects && previousVersion.patches.length > 1 && previousVersion.patches.every(({ filename }) => !filename);
  if (isSnippet) return classifyAsSidePatch("a diff in a reply, which does not revise the previous version");
  if (label === null) return classifyAsVersion("unlabelled patches from the sender of an earlier version");
  return sharesSubject
    ? classifyAsVersion("resends patches of the previous version")
    : classifyAsSidePatch("its label is not new, and it does not revise the previous version");
}
