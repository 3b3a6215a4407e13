import { z } from "zod";
import { Blocker, NewAcceptanceSchema } from "../schemas/blockers";
import { ConcernView, InlineMailComment, ProbeDetails, ProbeView, ReplyView } from "../schemas/review";
import {
  ConcernUpdate,
  NewConcern,
  NewConcernEvent,
  NewProbe,
  NewReview,
  NoteUpdate,
} from "../schemas/review-requests";
import type { OperationTable } from "./operation";

export const REVIEW_OPERATIONS = {
  "GET /series/{series}/versions/{version}/comments": {
    access: "reader",
    summary: "Lists the inline comments that mails make on quoted code",
    response: z.array(InlineMailComment),
  },
  "POST /series/{series}/versions/{version}/acceptances": {
    access: "reviewer",
    summary: "Accepts a blocker of this version, which then no longer blocks",
    body: NewAcceptanceSchema,
    response: Blocker,
  },
  "DELETE /series/{series}/versions/{version}/acceptances/{blocker}": {
    access: "reviewer",
    summary: "Withdraws the acceptance of a blocker",
    response: Blocker,
  },
  "GET /series/{series}/concerns": {
    access: "reader",
    summary: "Lists a series' concerns, including your drafts",
    response: z.array(ConcernView),
  },
  "POST /series/{series}/concerns": {
    access: "reviewer",
    summary: "Raises a concern",
    body: NewConcern,
    response: ConcernView,
  },
  "PATCH /series/{series}/concerns/{concern}": {
    access: "reviewer",
    summary: "Updates a concern's title, topic or weight",
    body: ConcernUpdate,
    response: ConcernView,
  },
  "POST /series/{series}/concerns/{concern}/history": {
    access: "reviewer",
    summary: "Replies to a concern, or changes its state",
    body: NewConcernEvent,
    response: ConcernView,
  },
  "PATCH /series/{series}/concerns/{concern}/history/{entry}": {
    access: "reviewer",
    summary: "Edits one of your notes",
    body: NoteUpdate,
    response: ConcernView,
  },
  "DELETE /series/{series}/concerns/{concern}/history/{entry}": {
    access: "reviewer",
    summary: "Discards one of your drafts",
  },
  "POST /series/{series}/drafts/publish": {
    access: "reviewer",
    summary: "Publishes your drafts",
    response: z.object({ published: z.number() }),
  },
  "GET /series/{series}/probes": {
    access: "reader",
    summary: "Lists the probes, with their output on the base and the diff for each version",
    response: z.array(ProbeDetails),
  },
  "POST /series/{series}/probes": {
    access: "reviewer",
    summary: "Adds a probe, and watches the series",
    body: NewProbe,
    response: ProbeView,
  },
  "DELETE /series/{series}/probes/{probe}": { access: "reviewer", summary: "Removes a probe" },
  "GET /series/{series}/reviews": {
    access: "reviewer",
    summary: "Lists your finished reviews",
    response: z.array(ReplyView),
  },
  "POST /series/{series}/reviews": {
    access: "reviewer",
    summary: "Finishes a review: publishes your drafts, and composes the reply",
    body: NewReview,
    response: ReplyView,
  },
  "POST /series/{series}/reviews/preview": {
    access: "reviewer",
    summary: "Composes the reply without storing it",
    body: NewReview,
    response: ReplyView,
  },
  "GET /series/{series}/reviews/{review}/eml": {
    access: "reviewer",
    summary: "Downloads one of your replies as an .eml file",
    responseMediaType: "message/rfc822",
  },
} satisfies OperationTable;
