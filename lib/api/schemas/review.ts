import { z } from "zod";
import { DiffLine } from "../../diff/schemas";
import { TRAILER_TAGS } from "../trailer-tags";
import { Blocker } from "./blockers";
import { ConcernState, ConcernWeightSchema } from "./review-requests";

/**
 * The location of a concern's code in one version. If `patches` is not empty, the concern is about those patches,
 * and line numbers refer to the file after they are applied.
 */
export const ConcernLocation = z.object({
  version: z.number(),
  path: z.string().nullable(),
  line: z.number().nullable(),
  endLine: z.number().nullable(),
  symbol: z.string().nullable(),
  patches: z.array(z.number()),
  change: z.enum(["same", "changed", "gone"]),
  diff: z.array(DiffLine).describe("The changes to this code since the previous version."),
});
export type ConcernLocation = z.output<typeof ConcernLocation>;

/** What a concern was raised on. */
export const ConcernAnchor = z.object({
  version: z.number().nullable(),
  patch: z.number().nullable(),
  path: z.string().nullable(),
  line: z.number().nullable(),
  endLine: z.number().nullable(),
  symbol: z.string().nullable(),
  test: z.string().nullable(),
  measure: z.string().nullable(),
  mail: z.string().nullable().describe("The Message-ID of the mail that contains `passage`."),
  passage: z.string().nullable(),
  code: z.array(DiffLine).describe("The diff lines at the time when the concern was raised."),
});
export type ConcernAnchor = z.output<typeof ConcernAnchor>;

export const ConcernEventView = z.object({
  id: z.number(),
  state: ConcernState.nullable().describe("Null for a reply, and for an edit of the concern."),
  edit: z.string().nullable(),
  version: z.number().nullable(),
  note: z.string(),
  mail: z.string().nullable().describe("The Message-ID of the cited mail."),
  by: z.string(),
  byId: z.string(),
  date: z.string(),
  isDraft: z.boolean(),
  revision: z.number(),
});
export type ConcernEventView = z.output<typeof ConcernEventView>;

export const ConcernView = z.object({
  id: z.number(),
  title: z.string(),
  topic: z.string().nullable(),
  weight: ConcernWeightSchema,
  state: ConcernState,
  changedIn: z
    .number()
    .nullable()
    .describe("The first version that changed its code after it was last raised, addressed or verified."),
  isDraft: z.boolean(),
  revision: z.number(),
  anchor: ConcernAnchor,
  places: z.array(ConcernLocation),
  history: z.array(ConcernEventView),
});
export type ConcernView = z.output<typeof ConcernView>;

export const ProbeView = z.object({
  id: z.number(),
  name: z.string(),
  mode: z.string().nullable(),
  concern: z.number().nullable(),
});
export type ProbeView = z.output<typeof ProbeView>;

export const ProbeOutcome = ProbeView.omit({ concern: true }).extend({
  state: z.enum(["pending", "same", "differs", "unstable", "error", "skipped"]),
  sameAsBase: z.boolean().nullable().describe("Null unless the state is `same` or `differs`."),
  crash: z.string().nullable().describe("A crash that the base does not have, with its backtrace."),
  message: z.string().nullable(),
  run: z.number().nullable(),
});
export type ProbeOutcome = z.output<typeof ProbeOutcome>;

export const ProbeDetails = ProbeView.extend({
  source: z.string(),
  bases: z
    .array(z.object({ commit: z.string(), output: z.string(), unstable: z.array(DiffLine) }))
    .describe("One entry per distinct base. `unstable` is the diff between the two runs on that base."),
  versions: z.array(ProbeOutcome.extend({ version: z.number(), diff: z.array(DiffLine) })),
});
export type ProbeDetails = z.output<typeof ProbeDetails>;

/** A line such as "Reviewed-by: ...". It is unauthenticated: anyone can mail one. */
export const TrailerView = z.object({
  tag: z.enum(TRAILER_TAGS),
  who: z.string(),
  version: z.number(),
  patch: z
    .number()
    .nullable()
    .describe("Set if the mail replies to one patch of a version that was sent as several mails."),
  messageId: z.string(),
  isFromSender: z.boolean().describe("Whether the name or address in the trailer matches the mail's From header."),
});
export type TrailerView = z.output<typeof TrailerView>;

export const ReviewTurn = z.object({
  who: z.enum(["author", "reviewers", "committer", "nobody"]),
  reason: z.string(),
  obstacles: z.array(Blocker).describe("The blocking concerns, and the open blockers of the newest version."),
});
export type ReviewTurn = z.output<typeof ReviewTurn>;

/** A comment that a mail makes on quoted code. */
export const InlineMailComment = z.object({
  messageId: z.string(),
  number: z.number().describe("The comment's position among the comments of its mail."),
  senderName: z.string(),
  date: z.string().nullable(),
  text: z.string(),
  version: z.number(),
  patch: z.number(),
  path: z.string(),
  code: z.array(DiffLine).describe("The quoted lines, as they appear in the patch."),
});
export type InlineMailComment = z.output<typeof InlineMailComment>;

export const ReplyView = z.object({
  id: z.number().nullable().describe("Null for a preview."),
  version: z.number().nullable(),
  by: z.string(),
  to: z.array(z.string()),
  cc: z.array(z.string()),
  subject: z.string(),
  inReplyTo: z.string(),
  references: z.array(z.string()),
  text: z.string(),
  returnedAs: z.string().nullable().describe("The Message-ID of the reply, once it has been imported from the list."),
});
export type ReplyView = z.output<typeof ReplyView>;

export const TriageView = z.object({
  labels: z.array(z.string()),
  reviewers: z.array(z.object({ id: z.string(), name: z.string() })).describe("The assigned reviewers."),
  closed: z.object({ by: z.string(), reason: z.string(), date: z.string() }).nullable(),
});
export type TriageView = z.output<typeof TriageView>;

/** Another open series that changes the same functions. */
export const SeriesOverlap = z.object({ id: z.number(), title: z.string(), functions: z.array(z.string()) });
export type SeriesOverlap = z.output<typeof SeriesOverlap>;
