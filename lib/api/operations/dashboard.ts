import { z } from "zod";
import {
  BaseHistory,
  createPageSchema,
  FacetCountsView,
  InboxView,
  MeasureVerdictCounts,
  SavedFilterView,
  SeriesEffectView,
  SeriesListPage,
} from "../schemas/dashboard";
import {
  EventsQuerySchema,
  FeedKeyQuerySchema,
  InboxQuery,
  MeasureQuerySchema,
  NameQuerySchema,
  PaginationQuery,
  SeriesFilter,
  SeriesListQuery,
} from "../schemas/queries";
import {
  CloseSeriesRequestSchema,
  MarkNotificationsReadRequest,
  MarkSeriesReadRequest,
  NewLabelSchema,
  NewSavedFilter,
} from "../schemas/requests";
import { TriageView } from "../schemas/review";
import type { OperationTable } from "./operation";

export const DASHBOARD_OPERATIONS = {
  "GET /series": {
    access: "anyone",
    summary: "Lists and searches the series that you may read",
    query: SeriesListQuery,
    response: SeriesListPage,
  },
  "GET /counts": {
    access: "anyone",
    summary: "Counts the open series by state, label and Commitfest",
    query: SeriesFilter.pick({ project: true }),
    response: FacetCountsView,
  },
  "GET /feeds/series": {
    access: "anyone",
    summary: "Returns a series list as an Atom feed",
    query: SeriesFilter.extend(FeedKeyQuerySchema.shape),
    responseMediaType: "application/atom+xml",
  },
  "GET /feeds/inbox": {
    access: "account",
    summary: "Returns your inbox as an Atom feed",
    query: FeedKeyQuerySchema,
    responseMediaType: "application/atom+xml",
  },
  "DELETE /account/feeds": { access: "account", summary: "Invalidates all your feed URLs" },
  "GET /account/inbox": {
    access: "account",
    summary: "Lists your notifications, newest first",
    query: InboxQuery,
    response: InboxView,
  },
  "POST /account/inbox/read": {
    access: "account",
    summary: "Marks notifications as read; all of them if the body is empty",
    body: MarkNotificationsReadRequest,
  },
  "GET /account/filters": {
    access: "account",
    summary: "Lists your saved filters",
    response: z.array(SavedFilterView),
  },
  "POST /account/filters": {
    access: "account",
    summary: "Saves a filter. Set `replace` to overwrite one with the same name",
    body: NewSavedFilter,
    response: z.array(SavedFilterView),
  },
  "DELETE /account/filters": { access: "account", summary: "Removes a saved filter", query: NameQuerySchema },
  "POST /series/{series}/labels": {
    access: "reviewer",
    summary: "Adds a label to a series",
    body: NewLabelSchema,
    response: TriageView,
  },
  "DELETE /series/{series}/labels/{label}": {
    access: "reviewer",
    summary: "Removes a label from a series",
    response: TriageView,
  },
  "POST /series/{series}/reviewers": {
    access: "reviewer",
    summary: "Assigns you to a series as a reviewer",
    response: TriageView,
  },
  "DELETE /series/{series}/reviewers": {
    access: "reviewer",
    summary: "Unassigns you from a series",
    response: TriageView,
  },
  "POST /series/{series}/closed": {
    access: "reviewer",
    summary: "Closes a series, until its next version",
    body: CloseSeriesRequestSchema,
    response: TriageView,
  },
  "DELETE /series/{series}/closed": { access: "reviewer", summary: "Reopens a series", response: TriageView },
  "POST /series/{series}/subscribers": {
    access: "account",
    summary: "Subscribes you to a series' new versions, failures and upstream commit",
  },
  "DELETE /series/{series}/subscribers": { access: "account", summary: "Unsubscribes you from a series" },
  "POST /series/{series}/visits": {
    access: "account",
    summary: "Marks a series' mails as read",
    body: MarkSeriesReadRequest,
  },
  "GET /projects/{project}/measures": {
    access: "reader",
    summary: "Lists the project's measures, with the number of open series that change each",
    response: z.array(MeasureVerdictCounts),
  },
  "GET /projects/{project}/effects": {
    access: "reader",
    summary: "Lists the effect of each open series on a measure, worst first",
    query: MeasureQuerySchema.extend(PaginationQuery.shape),
    response: createPageSchema(SeriesEffectView),
  },
  "GET /projects/{project}/base-history": {
    access: "reader",
    summary: "Returns the history of a measure across base commits",
    query: MeasureQuerySchema,
    response: z.array(BaseHistory),
  },
  "GET /events": {
    access: "reader",
    summary: "Streams change notifications as server-sent events, without the changed data",
    query: EventsQuerySchema,
    responseMediaType: "text/event-stream",
  },
} satisfies OperationTable;
