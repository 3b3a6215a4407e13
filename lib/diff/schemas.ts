import { z } from "zod";

export const DiffLine = z.object({
  kind: z.enum(["hunk", "context", "added", "removed", "note"]),
  oldNumber: z.number().nullable(),
  newNumber: z.number().nullable(),
  text: z.string(),
});
export type DiffLine = z.output<typeof DiffLine>;

export const FileDiffView = z.object({
  path: z.string(),
  status: z.string().nullable().describe('Such as "new file" or "renamed from a.c".'),
  added: z.number(),
  removed: z.number(),
  key: z.string().describe("Equal for identical changes to the same file."),
  lines: z.array(DiffLine).nullable().describe("Null if this file would exceed the response's line limit."),
  fitsAlone: z.boolean().describe("Whether the file is within the line limit when requested on its own."),
});
export type FileDiffView = z.output<typeof FileDiffView>;

/** Corresponding patches of two versions. */
export const PatchPair = z.object({
  before: z.array(z.number()),
  after: z.array(z.number()),
  code: z.enum(["same", "changed", "added", "dropped"]),
  isReordered: z.boolean(),
  message: z.array(DiffLine).describe("The diff of the subjects and commit messages. Empty if they are equal."),
});
export type PatchPair = z.output<typeof PatchPair>;

/** A function call in a changed line that matches one of the project's topic rules. */
export const TopicHint = z.object({
  topic: z.string(),
  call: z.string(),
  path: z.string(),
  line: z.number().describe("The line number in the new file. For a removed line, that of the line above."),
});
export type TopicHint = z.output<typeof TopicHint>;

export const ChangesView = z.object({
  key: z.string().describe("Changes whenever `files` changes."),
  patch: z.number().nullable().describe("Null for the whole version."),
  against: z.number().nullable().describe("The version that this one is compared with. Null for its base."),
  isFromGit: z.boolean().describe("Whether the diff comes from git, so that more context lines can be requested."),
  message: z.string(),
  pairs: z.array(PatchPair),
  files: z.array(FileDiffView),
});
export type ChangesView = z.output<typeof ChangesView>;
