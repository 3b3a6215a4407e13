import { z } from "zod";
import { LIMITS } from "../../config/limits";
import { AppError } from "../../util/app-error";
import { sanitizeForPostgres } from "../../util/sanitize";
import { SERIES_LIST_VIEWS, SERIES_SORT_KEYS } from "../series-filters";
import { MAX_INT32 } from "./fields";

const PositiveInt32ParamSchema = z.coerce.number().int().min(1).max(MAX_INT32);
const SearchTextSchema = z.string().max(LIMITS.searchChars).overwrite(sanitizeForPostgres);

const CursorSchema = z.string().max(2000);

export const SeriesFilter = z.object({
  view: z.enum(SERIES_LIST_VIEWS).optional().describe("Defaults to all series."),
  project: SearchTextSchema.optional(),
  search: SearchTextSchema.optional(),
  sort: z.enum(SERIES_SORT_KEYS).optional().describe("Defaults to `updated`, the date of the last mail."),
  order: z.enum(["asc", "desc"]).optional().describe("Defaults to `asc` for `title`, and to `desc` otherwise."),
});
export type SeriesFilter = z.output<typeof SeriesFilter>;

export const PaginationQuery = z.object({
  after: CursorSchema.optional().describe("The `next` cursor of the previous page."),
  limit: PositiveInt32ParamSchema.max(LIMITS.pageItems).default(30),
});
export type PaginationQuery = z.output<typeof PaginationQuery>;

export const SeriesListQuery = SeriesFilter.extend({ ...PaginationQuery.shape, before: CursorSchema.optional() });
export type SeriesListQuery = z.output<typeof SeriesListQuery>;

export const InboxQuery = PaginationQuery.extend({ unread: z.stringbool().default(false) });
export type InboxQuery = z.output<typeof InboxQuery>;

export const FeedKeyQuerySchema = z.object({
  key: SearchTextSchema.optional().describe("Authenticates a user for this feed only."),
});

export const MeasureQuerySchema = z.object({ measure: z.string().overwrite(sanitizeForPostgres) });

export const ImportQuerySchema = z.object({ watch: z.stringbool().default(false) });

export const ProgressQuerySchema = z.object({
  seen: z.string().default(""),
  wait: z.coerce.number().min(0).max(30).default(0),
});

export const ChangesQuery = z.object({
  patch: PositiveInt32ParamSchema.optional(),
  against: PositiveInt32ParamSchema.optional(),
  file: z.string().optional(),
});
export type ChangesQuery = z.output<typeof ChangesQuery>;

export const FileQuery = z.object({ patch: PositiveInt32ParamSchema.optional(), path: z.string() });
export type FileQuery = z.output<typeof FileQuery>;

export const EventsQuerySchema = z.object({
  series: PositiveInt32ParamSchema.optional(),
  run: PositiveInt32ParamSchema.optional(),
  runners: z.stringbool().default(false),
  lists: z.stringbool().default(false),
});

export const ExportQuery = z.object({
  name: z.string().optional(),
  format: z.enum(["text", "csv", "json"]).default("json"),
});
export type ExportQuery = z.output<typeof ExportQuery>;

export const MailQuerySchema = z.object({ mail: z.string() });

export const NameQuerySchema = z.object({ name: z.string() });

/** Parses a positive integer in a URL path. Any other value is a `not-found` error. */
export function parsePathInteger(segment: string): number {
  const parsed = PositiveInt32ParamSchema.safeParse(segment);
  if (!parsed.success) throw new AppError("not-found", `"${segment}" not found. Expected a positive integer.`);
  return parsed.data;
}
