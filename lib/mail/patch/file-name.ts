import { parseVersionLabel } from "../subject";

// Parses the names of patch files, such as v2-REL_17_STABLE-0001-Fix-a-leak.patch.

const PATCH_NUMBER_PATTERN = /(?:^|[-_.])(0\d{3,4})(?!\d)/;
const PATCH_EXTENSIONS_PATTERN = /(\.(patch|diff|txt|gz|bz2|nocfbot))+$/i;

export function parseFileNamePatchNumber(filename: string | null): number | null {
  const numberMatch =
    PATCH_NUMBER_PATTERN.exec(filename ?? "") ?? /^(?:v[\d.]+[-_])?(\d{1,3})(?:[-_]|\.(?!\d))/i.exec(filename ?? "");
  return numberMatch ? Number(numberMatch[1]) : null;
}

/** The text after the number is the commit subject, in which "v2" or "main" may be an ordinary word. */
export function splitAtPatchNumber(filename: string): { before: string; after: string } {
  const name = filename.replace(PATCH_EXTENSIONS_PATTERN, "");
  const numberMatch = PATCH_NUMBER_PATTERN.exec(name);
  if (!numberMatch) return { before: "", after: name };
  return { before: name.slice(0, numberMatch.index), after: name.slice(numberMatch.index + numberMatch[0].length) };
}

export function parseFileNameLabel(filename: string | null): string | null {
  const { before, after } = splitAtPatchNumber(filename ?? "");
  const labelCandidate = PATCH_NUMBER_PATTERN.test(filename ?? "")
    ? (/^[-_.]v[\d.]+[-_]|[-_.]v[\d.]+$/i.exec(after)?.[0] ?? "")
    : after;
  return parseVersionLabel(before) ?? parseVersionLabel(labelCandidate);
}

/** Returns `filename` without its label, number and extension. */
export function getFileNameStem(filename: string): string {
  return splitAtPatchNumber(filename).after.replace(/(^|[-_.])v\d[\d.]*(?![a-z])/i, "");
}
