import { z } from "zod";
import { createPageSchema } from "../schemas/dashboard";
import { BenchmarkDefinitionView, BenchmarkValidationResult } from "../schemas/performance";
import { ImportQuerySchema, NameQuerySchema, SeriesListQuery } from "../schemas/queries";
import {
  ImportLinkRequestSchema,
  NewBenchmark,
  NewProject,
  NewRefComparison,
  NewSource,
  ProjectSettings,
} from "../schemas/requests";
import { ImportResultView, ProjectView, SeriesOutline, SeriesView, SourceView } from "../schemas/series";
import type { OperationTable } from "./operation";

export const PROJECT_OPERATIONS = {
  "GET /projects": { access: "account", summary: "Lists the projects", response: z.array(ProjectView) },
  "POST /projects": { access: "admin", summary: "Adds a project", body: NewProject, response: ProjectView },
  "PATCH /projects/{project}": {
    access: "admin",
    summary: "Updates a project",
    body: ProjectSettings,
    response: ProjectView,
  },
  "GET /projects/{project}/series": {
    access: "reader",
    summary: "Lists a project's series, with all data derived from their mails",
    query: SeriesListQuery.omit({ project: true }),
    response: createPageSchema(SeriesOutline),
  },
  "POST /projects/{project}/mail": {
    access: "reviewer",
    summary: "Imports a mail file",
    query: ImportQuerySchema,
    requestMediaType: "application/octet-stream",
    response: ImportResultView,
  },
  "DELETE /projects/{project}/mail/{mail}": { access: "admin", summary: "Permanently deletes a mail by Message-ID" },
  "POST /projects/{project}/links": {
    access: "reviewer",
    summary: "Imports a thread from the archive, by a link or a Message-ID",
    body: ImportLinkRequestSchema,
    response: ImportResultView,
  },
  "POST /projects/{project}/derive": {
    access: "admin",
    summary: "Parses the stored mail again and rebuilds the series",
    response: z.object({ mails: z.number() }),
  },
  "GET /projects/{project}/sources": {
    access: "reviewer",
    summary: "Lists the sources that a project follows",
    response: z.array(SourceView),
  },
  "POST /projects/{project}/sources": {
    access: "admin",
    summary: "Follows a source",
    body: NewSource,
    response: z.array(SourceView),
  },
  "DELETE /projects/{project}/sources/{kind}": { access: "admin", summary: "Stops following a source" },
  "POST /projects/{project}/poll": { access: "admin", summary: "Polls a project's sources now" },
  "POST /projects/{project}/comparisons": {
    access: "reviewer",
    summary: "Creates a watched series from git refs",
    body: NewRefComparison,
    response: SeriesView,
  },
  "GET /projects/{project}/benchmarks": {
    access: "reader",
    summary: "Lists a project's standing benchmarks",
    response: z.array(BenchmarkDefinitionView),
  },
  "POST /projects/{project}/benchmarks": {
    access: "admin",
    summary: "Adds a standing benchmark",
    body: NewBenchmark,
    response: z.array(BenchmarkDefinitionView),
  },
  "DELETE /projects/{project}/benchmarks": {
    access: "admin",
    summary: "Removes a standing benchmark",
    query: NameQuerySchema,
  },
  "POST /projects/{project}/benchmarks/check": {
    access: "admin",
    summary: "Validates a standing benchmark without storing it",
    body: NewBenchmark,
    response: BenchmarkValidationResult,
  },
  "POST /projects/{project}/benchmarks/standard": {
    access: "admin",
    summary: "Adds the standard benchmarks for PostgreSQL",
    response: z.array(BenchmarkDefinitionView),
  },
  "GET /projects/{project}/git/info/refs": {
    access: "git",
    summary: "Advertises refs for `git fetch` (smart HTTP)",
    responseMediaType: "application/x-git-upload-pack-advertisement",
  },
  "POST /projects/{project}/git/git-upload-pack": {
    access: "git",
    summary: "Sends the pack for `git fetch` (smart HTTP)",
    requestMediaType: "application/x-git-upload-pack-request",
    responseMediaType: "application/x-git-upload-pack-result",
  },
} satisfies OperationTable;
