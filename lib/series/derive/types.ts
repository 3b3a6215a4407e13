import type { PatchMetadata } from "../../mail/patch/extract-patches";

export interface SeriesPatch extends PatchMetadata {
  id: number;
  mailId: number;
}

/** A reviewer's correction to the mail that it references. Stored as JSON. */
export type CorrectionChange =
  | { kind: "role"; role: "version" | "side-patch"; patchIds: number[] }
  | { kind: "order"; patchIds: number[] }
  | { kind: "base"; commit: string }
  | { kind: "split" }
  | { kind: "merge"; mailId: number };

export interface Correction {
  /** The correction with the higher ID takes precedence. */
  id: number;
  change: CorrectionChange;
}

/** A git ref that `patchbench compare` turned into a version. Stored as JSON. */
export type ComparedRef = {
  name: string;
  baseName: string;
  base: string;
  /** One commit per patch of the mail. A ref that is far from its base has no patches, and only its tip commit. */
  commits: string[];
};

/** The properties of a mail that series derivation uses. Loaded from the Mail columns of the same names. */
export interface SeriesMail {
  id: number;
  key: string;
  messageId: string;
  subject: string;
  senderAddress: string;
  date: Date | null;
  ancestors: readonly string[];
  mentions: readonly string[];
  changeId: string | null;
  removed: boolean;
  ref?: ComparedRef | null;
  /** In MIME order. */
  patches: readonly SeriesPatch[];
  corrections: readonly Correction[];
}

export interface PatchSetPart {
  /** The patch number that the sender assigned. */
  number: number | null;
  patch: SeriesPatch;
}

/** Patches that were sent together: one mail's attachments, or the parts of an inline series. */
export interface PatchSet {
  /** The mail with the attachments, the cover, or the first part. */
  mail: SeriesMail;
  /** `mail` and the mails of all parts. */
  mails: SeriesMail[];
  label: string | null;
  /** Sorted by number. */
  parts: PatchSetPart[];
  /** The m of "n/m" in the subjects of an inline series. */
  total: number | null;
  hasCover: boolean;
}

export interface DerivedVersion {
  mail: SeriesMail;
  mails: SeriesMail[];
  label: string | null;
  patches: SeriesPatch[];
  /** Null for the project's main branch. */
  branch: string | null;
  otherSets: { branch: string; patches: SeriesPatch[] }[];
  base: string | null;
  complete: boolean;
  reason: string;
}
