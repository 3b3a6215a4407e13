import { z } from "zod";
import { ChangesView } from "../../diff/schemas";
import { createPageSchema } from "../schemas/dashboard";
import { ChangesQuery, FileQuery, PaginationQuery, ProgressQuerySchema } from "../schemas/queries";
import { NewCorrection, NewTrial } from "../schemas/requests";
import { TestDetailsView } from "../schemas/runs";
import { CorrectionView, MailView, ProgressView, SeriesView, TrialView } from "../schemas/series";
import type { OperationTable } from "./operation";

export const SERIES_OPERATIONS = {
  "GET /series/{series}": {
    access: "reader",
    summary: "Returns a series, as `show --json` prints it",
    response: SeriesView,
  },
  "GET /series/{series}/progress": {
    access: "reader",
    summary: "Long-polls until the series' progress summary differs from `seen`",
    query: ProgressQuerySchema,
    response: ProgressView,
  },
  "POST /series/{series}/watch": {
    access: "reviewer",
    summary: "Watches a series, which builds, tests and measures its versions",
    response: SeriesView,
  },
  "POST /series/{series}/retry": {
    access: "reviewer",
    summary: "Retries the runs that ended in an error",
    response: z.object({ runs: z.number() }),
  },
  "GET /series/{series}/mails": {
    access: "reader",
    summary: "Lists a series' mails in reading order",
    query: PaginationQuery,
    response: createPageSchema(MailView),
  },
  "GET /series/{series}/mails/{mail}/raw": {
    access: "reader",
    summary: "Downloads a raw mail by ID",
    responseMediaType: "application/octet-stream",
  },
  "GET /series/{series}/mails/{mail}/attachments/{attachment}": {
    access: "reader",
    summary: "Downloads an attachment by number, starting at 1",
    responseMediaType: "application/octet-stream",
  },
  "GET /series/{series}/corrections": {
    access: "reader",
    summary: "Lists a series' corrections",
    response: z.array(CorrectionView),
  },
  "POST /series/{series}/corrections": {
    access: "reviewer",
    summary: "Corrects how the thread was parsed",
    body: NewCorrection,
    response: SeriesView,
  },
  "DELETE /series/{series}/corrections/{correction}": {
    access: "reviewer",
    summary: "Undoes a correction",
    response: SeriesView,
  },
  "GET /series/{series}/versions/{version}/changes": {
    access: "reader",
    summary: "Returns a version's diff against its base, or `against` another version",
    query: ChangesQuery,
    response: ChangesView,
  },
  "GET /series/{series}/versions/{version}/file": {
    access: "reader",
    summary: "Returns the lines of a file with the version applied",
    query: FileQuery,
    response: z.array(z.string()),
  },
  "GET /series/{series}/versions/{version}/mbox": {
    access: "reader",
    summary: "Downloads a version's patches as an mbox for `git am`",
    responseMediaType: "application/mbox",
  },
  "GET /series/{series}/versions/{version}/tests": {
    access: "reader",
    summary: "Returns a version's test failures, with their output",
    response: TestDetailsView,
  },
  "POST /series/{series}/trials": {
    access: "reviewer",
    summary: "Adds a trial, which tests a version in another configuration",
    body: NewTrial,
    response: TrialView.optional(),
  },
  "DELETE /series/{series}/trials/{trial}": { access: "reviewer", summary: "Removes a trial" },
  "GET /series/{series}/trials/{trial}/tests": {
    access: "reader",
    summary: "Returns a trial's test failures, with their output",
    response: TestDetailsView,
  },
} satisfies OperationTable;
