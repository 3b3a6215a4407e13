import { z } from "zod";
import { LIMITS } from "../../config/limits";
import { CONCERN_STATES } from "../concern-states";
import { TRAILER_TAGS } from "../trailer-tags";
import {
  createSingleLineSchema,
  createVerbatimTextSchema,
  MAX_INT32,
  NoteTextSchema,
  PositiveInt32Schema,
} from "./fields";

export const ConcernWeightSchema = z.enum(["blocking", "question", "nit"]);
const ConcernTopicSchema = createSingleLineSchema(100).transform((topic) => topic.toLowerCase());

export const NewConcern = z
  .strictObject({
    title: createSingleLineSchema(300),
    topic: ConcernTopicSchema.optional(),
    weight: ConcernWeightSchema.default("question"),
    note: NoteTextSchema,
    draft: z.boolean().default(false),
    version: PositiveInt32Schema.optional(),
    patch: PositiveInt32Schema.optional(),
    path: createVerbatimTextSchema(4096).optional(),
    line: PositiveInt32Schema.optional(),
    endLine: PositiveInt32Schema.optional(),
    symbol: z
      .string()
      .regex(/^[A-Za-z_]\w{0,199}(\(\))?$/, "is not the name of a function")
      .transform((name) => name.replace("()", ""))
      .optional(),
    test: createSingleLineSchema(600).optional(),
    measure: z.string().max(LIMITS.noteChars).optional(),
    /** The Message-ID of the mail that contains `passage`. */
    mail: createSingleLineSchema(600).optional(),
    passage: NoteTextSchema,
    comment: PositiveInt32Schema.optional().describe(
      "The `number` of the inline comment that contains `passage`, if several comments contain that text.",
    ),
  })
  .refine(({ path, line, symbol }) => symbol || !path === !line, "give both a path and a line, or neither")
  .refine(
    ({ line = 0, endLine }) => !endLine || (line > 0 && endLine >= line),
    "the end line needs a start line, and must not be before it",
  )
  .refine(
    ({ line = 0, endLine = line }) => endLine - line < LIMITS.concernLines,
    `a concern may span at most ${LIMITS.concernLines} lines`,
  )
  .refine(
    ({ line, symbol, test, measure }) => [line, symbol, test, measure].filter(Boolean).length <= 1,
    "give only one of a line, a symbol, a test and a result",
  )
  .refine(({ mail, passage }) => !mail === !passage.trim(), "give both a mail and a passage, or neither");
export type NewConcern = z.output<typeof NewConcern>;

export const ConcernState = z.enum(CONCERN_STATES);
export type ConcernState = z.output<typeof ConcernState>;

export const NewConcernEvent = z
  .strictObject({
    state: ConcernState.optional(),
    note: NoteTextSchema,
    version: PositiveInt32Schema.optional(),
    /** The Message-ID of a cited mail. */
    mail: createSingleLineSchema(600).optional(),
    draft: z.boolean().default(false),
  })
  .refine(({ state, note, mail }) => state ?? mail ?? note.trim(), "write a reply, or give a state or a mail");
export type NewConcernEvent = z.output<typeof NewConcernEvent>;

/** The revision that the edit is based on. The edit is rejected if the stored revision is later. */
const RevisionNumberSchema = z.int().min(0).max(MAX_INT32);

export const ConcernUpdate = z.strictObject({
  title: createSingleLineSchema(300).optional(),
  topic: ConcernTopicSchema.nullish(),
  weight: ConcernWeightSchema.optional(),
  revision: RevisionNumberSchema.optional(),
});
export type ConcernUpdate = z.output<typeof ConcernUpdate>;

export const NoteUpdate = z.strictObject({ note: NoteTextSchema, revision: RevisionNumberSchema.optional() });
export type NoteUpdate = z.output<typeof NoteUpdate>;

export const NewProbe = z
  .strictObject({
    concern: PositiveInt32Schema.optional(),
    mode: createSingleLineSchema(100).optional(),
    replaces: z.boolean().default(false).describe("Replace a different script that has this name."),
    name: createSingleLineSchema(200).optional(),
    source: z.string().optional(),
    /** Instead of `name` and `source`: the Message-ID of a mail and the number of its attachment. */
    mail: createSingleLineSchema(600).optional(),
    attachment: PositiveInt32Schema.optional(),
  })
  .refine(
    ({ name, source, mail, attachment }) => (mail ? attachment && source === undefined : name && source !== undefined),
    "give a name and a source, or a mail and an attachment",
  );
export type NewProbe = z.output<typeof NewProbe>;

export const NewReview = z.strictObject({
  version: PositiveInt32Schema.optional(),
  summary: NoteTextSchema,
  tests: z.boolean().default(true),
  benchmarks: z.boolean().default(true),
  trailers: z.array(z.enum(TRAILER_TAGS)).max(3).default([]),
});
export type NewReview = z.output<typeof NewReview>;
