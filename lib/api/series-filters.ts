/** The values of `is:` in a search. */
export const SERIES_STATES = [
  "open",
  "your-turn",
  "ready",
  "needs-review",
  "needs-author",
  "regressed",
  "needs-rebase",
  "committed",
  "closed",
  "dormant",
  "watched",
  "unread",
] as const;
export type SeriesState = (typeof SERIES_STATES)[number];

export const SERIES_LIST_VIEWS = [
  "your-turn",
  "open",
  "ready",
  "needs-review",
  "regressed",
  "needs-rebase",
  "committed",
  "all",
] as const;
export type SeriesListView = (typeof SERIES_LIST_VIEWS)[number];

export const SERIES_SORT_KEYS = ["updated", "title", "size", "gain", "concerns"] as const;
export type SeriesSortKey = (typeof SERIES_SORT_KEYS)[number];

/** An example and a description of each search operator. */
export const SEARCH_OPERATORS = {
  from: ["from:reviewer@example.org", "the sender of any mail; by name, address or domain"],
  author: ['author:"First Last"', "the sender of a version"],
  file: ["file:executor/nodeSeqscan.c", "a patch changes the file, or a file in the directory"],
  symbol: ["symbol:GetLatestSnapshot", "a patch changes the function, or a line with the identifier"],
  topic: ["topic:locking", "a concern has the topic"],
  label: ["label:planner", "the series has the label"],
  reviewer: ["reviewer:me", "an assigned reviewer"],
  commitfest: ["commitfest:PG19-2", "the series is in that Commitfest"],
  is: ["is:ready", SERIES_STATES.join(", ")],
} as const;
export type SearchOperator = keyof typeof SEARCH_OPERATORS;
