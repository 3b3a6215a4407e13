import { z } from "zod";
import { SERIES_STATES } from "../series-filters";
import { BenchmarkComparison } from "./performance";
import { SeriesFilter } from "./queries";
import { ReviewTurn } from "./review";

export function createPageSchema<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item>; next: z.ZodNullable<z.ZodString> }> {
  return z.object({
    items: z.array(item),
    next: z.string().nullable().describe("Pass as `after` to get the next page."),
  });
}

export interface Page<Item> {
  items: Item[];
  next: string | null;
}

export const StatusSummarySchema = z.object({
  tone: z.enum(["good", "bad", "warning", "pending", "plain"]),
  text: z.string(),
});

const SeriesRelativePathSchema = z.string().describe("A path relative to the series page.");

export const SearchMatchView = z.object({
  where: z.string().describe("The sender, patch or concern in which the match was found."),
  page: SeriesRelativePathSchema,
  parts: z.array(z.string()).describe("The snippet, split so that every second part is a match."),
});
export type SearchMatchView = z.output<typeof SearchMatchView>;

const ExtremeGainSchema = StatusSummarySchema.extend({ measure: z.string(), gain: z.number().nullable() }).nullable();

export const SeriesListItem = z.object({
  id: z.number(),
  project: z.string(),
  title: z.string(),
  updatedAt: z.string().nullable().describe("The date of the last mail."),
  mails: z.number(),
  version: z
    .object({
      number: z.number(),
      label: z.string().nullable(),
      senderName: z.string(),
      patches: z.number(),
      added: z.number(),
      removed: z.number(),
    })
    .describe("The newest version."),
  tests: StatusSummarySchema.describe("The status of the first step that failed, or else of the tests."),
  best: ExtremeGainSchema.describe("The largest gain."),
  worst: ExtremeGainSchema.describe(
    "The largest loss. If there is no loss, null unless it adds information to `best`.",
  ),
  openConcerns: z.number(),
  turn: ReviewTurn.omit({ obstacles: true }),
  states: z.array(z.enum(SERIES_STATES)),
  labels: z.array(z.string()),
  reviewers: z.array(z.string()).describe("The assigned reviewers."),
  commitfest: z.array(z.string()).describe("The status of each Commitfest entry."),
  unread: z.number().describe("The number of mails that the caller has not read. 0 for anonymous callers."),
  duties: z
    .array(z.object({ text: z.string(), page: SeriesRelativePathSchema }))
    .describe("The caller's action items for this series."),
  match: SearchMatchView.nullable(),
});
export type SeriesListItem = z.output<typeof SeriesListItem>;

export const SeriesListPage = createPageSchema(SeriesListItem).extend({
  previous: z.string().nullable().describe("Pass as `before` to get the previous page."),
  feed: z.string().describe("The URL of this list's Atom feed."),
});
export type SeriesListPage = z.output<typeof SeriesListPage>;

const FacetCountsSchema = z.array(z.object({ name: z.string(), count: z.number() }));

/** Counts open series only. */
export const FacetCountsView = z.object({
  states: FacetCountsSchema,
  labels: FacetCountsSchema,
  commitfests: FacetCountsSchema,
});
export type FacetCountsView = z.output<typeof FacetCountsView>;

export const SavedFilterView = z.object({ name: z.string(), filter: SeriesFilter });
export type SavedFilterView = z.output<typeof SavedFilterView>;

export const NotificationView = z.object({
  id: z.number(),
  series: z.number(),
  title: z.string(),
  text: z.string(),
  url: z.string(),
  date: z.string(),
  isRead: z.boolean(),
});
export type NotificationView = z.output<typeof NotificationView>;

export const InboxView = createPageSchema(NotificationView).extend({
  unread: z.number(),
  feed: z.string().describe("The URL of the inbox's Atom feed."),
});
export type InboxView = z.output<typeof InboxView>;

/** Counts open series by the verdict of their newest measured version. */
export const MeasureVerdictCounts = z.object({
  measure: z.string(),
  better: z.number(),
  worse: z.number(),
  errors: z.number().describe("The number of series whose measurement failed."),
  others: z.number().describe("The number of measured series that are neither better nor worse."),
  bases: z.number().describe("The number of base commits that were measured."),
});
export type MeasureVerdictCounts = z.output<typeof MeasureVerdictCounts>;

export const SeriesEffectView = BenchmarkComparison.extend({
  series: z.number(),
  title: z.string(),
  version: z.string(),
  isNewest: z.boolean().describe("False if a later version has not been measured."),
  summary: StatusSummarySchema,
  unit: z.string(),
  host: z.string().describe("Empty if the run failed without reporting a machine."),
  run: z.number().nullable(),
  definition: z.string().describe("Equal for results of the same benchmark source. Only those are comparable."),
});
export type SeriesEffectView = z.output<typeof SeriesEffectView>;

/** The base's measurements for one benchmark source on one machine, oldest commit first. */
export const BaseHistory = z.object({
  host: z.string(),
  unit: z.string(),
  points: z.array(
    z.object({
      commit: z.string(),
      date: z.string(),
      value: z.number().describe("The median of the runs."),
      low: z.number(),
      high: z.number(),
      runs: z.number(),
    }),
  ),
});
export type BaseHistory = z.output<typeof BaseHistory>;
