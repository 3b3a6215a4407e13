// Field schemas that the request schemas share.
import { z } from "zod";
import { LIMITS } from "../../config/limits";
import { stripControlCharacters } from "../../util/sanitize";
import { collapseWhitespace } from "../../util/text";

export const createSingleLineSchema = (maxChars: number): z.ZodType<string, string> =>
  z
    .string()
    .transform((text) => collapseWhitespace(stripControlCharacters(text)))
    .pipe(z.string().min(1, "is empty").max(maxChars));

export const NoteTextSchema = z.string().max(LIMITS.noteChars).transform(stripControlCharacters).default("");

/** For text that is stored unmodified. Control characters are rejected instead of stripped. */
export const createVerbatimTextSchema = (maxChars: number): z.ZodString =>
  z
    .string()
    .min(1, "is empty")
    .max(maxChars)
    .refine((text) => !/[\p{Cc}\p{Cs}]/u.test(text), "must not contain control characters");

/** The maximum of a PostgreSQL `integer` column. */
export const MAX_INT32 = 2 ** 31 - 1;

export const PositiveInt32Schema = z.int().min(1).max(MAX_INT32);
