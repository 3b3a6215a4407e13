import { z } from "zod";
import { KIB, LIMITS } from "../../config/limits";
import { BenchmarkParams } from "../../definitions/scenarios";
import { sanitizeForPostgres, stripControlCharacters } from "../../util/sanitize";
import { createSingleLineSchema, createVerbatimTextSchema, PositiveInt32Schema } from "./fields";
import { SeriesFilter } from "./queries";

const ResourceNameSchema = z
  .string()
  .regex(/^[A-Za-z0-9][\w-]{0,63}$/, "must be 1 to 64 letters, digits, _ or -, and start with a letter or a digit");

const GitArgumentSchema = createVerbatimTextSchema(2000).refine(
  (text) => !text.startsWith("-"),
  "may not start with -",
);

const HttpUrlSchema = z
  .url({ protocol: /^https?$/, error: "must be an http or https URL" })
  .refine((url) => !URL.parse(url)?.username && !/\p{Cc}/u.test(url), "must not contain a user name or password");

export const ProjectSettings = z.strictObject({
  repo: GitArgumentSchema.optional(),
  branch: GitArgumentSchema.optional(),
  /** The name of a built-in recipe, or TOML. */
  recipe: z.string().optional(),
  testLevel: z.enum(["quick", "full"]).optional(),
  /** TOML. */
  topics: z.string().optional(),
  archive: HttpUrlSchema.optional(),
  commitfest: HttpUrlSchema.optional(),
  hackorum: HttpUrlSchema.optional(),
  pollSeconds: z.int().min(1).max(86_400).optional(),
  public: z.boolean().optional(),
});
export type ProjectSettings = z.output<typeof ProjectSettings>;

export const NewProject = ProjectSettings.extend({ name: ResourceNameSchema });
export type NewProject = z.output<typeof NewProject>;

export const ImportLinkRequestSchema = z.strictObject({
  link: createSingleLineSchema(2000),
  watch: z.boolean().default(false),
});

const SourceOptionsSchema = z.strictObject({ watch: z.boolean().default(false) });
const ImapUrlSchema = z
  .url({ protocol: /^imaps?$/, error: "must be like imaps://user@host/INBOX" })
  .regex(/^([!-$&-~]|%[0-9a-f]{2})+$/i, "must be percent-encoded")
  .refine((url) => URL.parse(url)?.username, "needs a user, as in imaps://user@host/INBOX")
  .refine((url) => !URL.parse(url)?.password, "must not contain the password");

export const NewSource = z.discriminatedUnion("kind", [
  SourceOptionsSchema.extend({
    kind: z.literal("archive"),
    since: z.iso.date("must be a date such as 2026-01-31").optional(),
  }),
  SourceOptionsSchema.extend({ kind: z.literal("commitfest") }),
  SourceOptionsSchema.extend({
    kind: z.literal("imap"),
    url: ImapUrlSchema,
    password: createVerbatimTextSchema(1000),
  }),
]);
export type NewSource = z.output<typeof NewSource>;

const PatchIdsSchema = z.array(PositiveInt32Schema).min(1).max(2000);

export const NewCorrection = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.enum(["version", "side-patch"]), patches: PatchIdsSchema }),
  z.strictObject({ kind: z.literal("order"), version: PositiveInt32Schema, patches: PatchIdsSchema }),
  z.strictObject({ kind: z.literal("base"), version: PositiveInt32Schema, base: GitArgumentSchema }),
  z.strictObject({ kind: z.literal("split"), mail: createSingleLineSchema(600) }),
  z.strictObject({ kind: z.literal("merge"), series: createSingleLineSchema(600) }),
]);
export type NewCorrection = z.output<typeof NewCorrection>;

export const NewTrial = z
  .strictObject({
    version: PositiveInt32Schema.optional(),
    sidePatches: z.array(PositiveInt32Schema).max(100).default([]),
    /** The series whose newest version is applied first. */
    on: createSingleLineSchema(600).optional(),
    branch: createSingleLineSchema(100).optional(),
    mode: createSingleLineSchema(100).optional(),
    allSuites: z.boolean().default(false),
    /** Suites, or tests as SUITE/TEST. */
    only: z.array(createSingleLineSchema(600)).max(500).default([]),
  })
  .refine(
    ({ allSuites, only }) => !allSuites || only.length === 0,
    "select either all suites or specific suites, not both",
  );
export type NewTrial = z.output<typeof NewTrial>;

export const NewBenchmark = z.strictObject({
  source: z.string().max(LIMITS.benchmarkChars, `is over ${LIMITS.benchmarkChars / KIB} KiB`),
  /** The name of the benchmark to replace, or null to replace none. Defaults to the new benchmark's name. */
  replaces: z.string().max(200).transform(sanitizeForPostgres).nullish(),
  /** The source before the edit. The edit is rejected if the stored source has changed since. */
  edited: z.string().optional(),
});
export type NewBenchmark = z.output<typeof NewBenchmark>;

const StudyOptionsSchema = z.strictObject({
  version: PositiveInt32Schema.optional(),
  benchmark: createSingleLineSchema(200).optional(),
});

export const NewStudy = z.discriminatedUnion("kind", [
  StudyOptionsSchema.extend({ kind: z.literal("prefixes") }),
  StudyOptionsSchema.extend({ kind: z.literal("versions"), against: PositiveInt32Schema }),
  StudyOptionsSchema.extend({
    kind: z.literal("flames"),
    params: BenchmarkParams.default({}),
    variant: createSingleLineSchema(100).nullish(),
  }),
]);
export type NewStudy = z.output<typeof NewStudy>;

export const NewRefComparison = z.strictObject({
  base: GitArgumentSchema,
  refs: z.array(GitArgumentSchema).min(1, "is empty").max(LIMITS.comparedRefs),
});
export type NewRefComparison = z.output<typeof NewRefComparison>;

export const NewClaim = z
  .strictObject({
    /** A Message-ID. */
    mail: createSingleLineSchema(600),
    passage: z.string().max(LIMITS.noteChars).transform(stripControlCharacters).optional(),
    attachment: PositiveInt32Schema.optional(),
    version: PositiveInt32Schema.optional(),
    measure: z.string().max(LIMITS.noteChars).optional(),
  })
  .refine(({ passage, attachment }) => !passage?.trim() !== !attachment, "give either a passage or an attachment");
export type NewClaim = z.output<typeof NewClaim>;

export const NewRunnerSchema = z.strictObject({ name: ResourceNameSchema });

export const Role = z.enum(["none", "guest", "reader", "reviewer", "admin"]);
export type Role = z.output<typeof Role>;

export const UserNameSchema = createSingleLineSchema(100);

export const NewUser = z.strictObject({
  email: z.email("is not a mail address").toLowerCase(),
  name: UserNameSchema.optional(),
  role: Role.exclude(["none"]).default("reviewer"),
});
export type NewUser = z.output<typeof NewUser>;

export const UserUpdateSchema = z.strictObject({ role: Role });

export const NewPasswordSchema = z.strictObject({
  password: z.string().min(LIMITS.passwordChars, `needs ${LIMITS.passwordChars} characters or more`).max(128),
});

export const NewTokenSchema = z.strictObject({ name: ResourceNameSchema });

export const NewLabelSchema = z.strictObject({
  name: createSingleLineSchema(40)
    .transform((name) => name.toLowerCase())
    .refine(
      (name) => /^[\p{L}\p{N}][^"“”/]*$/u.test(name),
      'must start with a letter or a digit, and must not contain " or /',
    ),
});

export const CloseSeriesRequestSchema = z.strictObject({ reason: createSingleLineSchema(300).optional() });

export const MarkSeriesReadRequest = z.strictObject({
  upTo: PositiveInt32Schema.optional().describe("The ID of the last mail that was read. Defaults to all mails."),
  done: z.boolean().default(false).describe("Also removes the series from Your turn until there is new activity."),
});
export type MarkSeriesReadRequest = z.output<typeof MarkSeriesReadRequest>;

export const MarkNotificationsReadRequest = z.strictObject({
  id: PositiveInt32Schema.optional().describe("Marks only this notification."),
  upTo: PositiveInt32Schema.optional().describe("Marks this notification and all earlier ones."),
});
export type MarkNotificationsReadRequest = z.output<typeof MarkNotificationsReadRequest>;

export const NewSavedFilter = z.strictObject({
  name: createSingleLineSchema(60),
  filter: SeriesFilter.strict(),
  replace: z.boolean().default(false).describe("Replace a different filter that has this name."),
});
export type NewSavedFilter = z.output<typeof NewSavedFilter>;

export const AccountUpdateSchema = z.strictObject({
  addresses: z.array(z.email("is not a mail address").toLowerCase()).max(20),
});
