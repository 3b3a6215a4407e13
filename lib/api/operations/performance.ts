import { z } from "zod";
import {
  BenchmarkDefinitionView,
  BenchmarkValidationResult,
  ClaimsView,
  ClaimView,
  DetailedBenchmarkResult,
  DurationEstimate,
  StudyView,
} from "../schemas/performance";
import { ExportQuery, MailQuerySchema, NameQuerySchema } from "../schemas/queries";
import { NewBenchmark, NewClaim, NewStudy } from "../schemas/requests";
import type { OperationTable } from "./operation";

export const PERFORMANCE_OPERATIONS = {
  "GET /series/{series}/benchmarks": {
    access: "reader",
    summary: "Lists a series' benchmarks",
    response: z.array(BenchmarkDefinitionView),
  },
  "POST /series/{series}/benchmarks": {
    access: "reviewer",
    summary: "Adds a benchmark, and watches the series",
    body: NewBenchmark,
    response: z.object({ name: z.string(), estimate: DurationEstimate }),
  },
  "DELETE /series/{series}/benchmarks": { access: "reviewer", summary: "Removes a benchmark", query: NameQuerySchema },
  "POST /series/{series}/benchmarks/check": {
    access: "reviewer",
    summary: "Validates a benchmark without storing it",
    body: NewBenchmark,
    response: BenchmarkValidationResult,
  },
  "GET /series/{series}/benchmarks/draft": {
    access: "reader",
    summary: "Drafts a benchmark from the SQL in a mail",
    query: MailQuerySchema,
    response: z.object({ source: z.string() }),
  },
  "GET /series/{series}/results": {
    access: "reader",
    summary: "Exports a series' benchmark results, as a table for a mail or with every sample",
    query: ExportQuery,
    response: z.array(DetailedBenchmarkResult),
    responseMediaType: "application/octet-stream",
  },
  "POST /series/{series}/studies": {
    access: "reviewer",
    summary: "Adds a study, which measures a version in more detail",
    body: NewStudy,
    response: StudyView.optional(),
  },
  "DELETE /series/{series}/studies/{study}": { access: "reviewer", summary: "Removes a study" },
  "GET /series/{series}/claims": {
    access: "reader",
    summary: "Lists the claims, and the posted results that can be pinned as claims",
    response: ClaimsView,
  },
  "POST /series/{series}/claims": {
    access: "reviewer",
    summary: "Pins a passage or an attachment to a version",
    body: NewClaim,
    response: ClaimView,
  },
  "DELETE /series/{series}/claims/{claim}": { access: "reviewer", summary: "Unpins a claim" },
} satisfies OperationTable;
