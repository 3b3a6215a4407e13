// Formats concerns, probes and turns for pages, the CLI and replies.

import type {
  ConcernEventView,
  ConcernLocation,
  ConcernView,
  ProbeOutcome,
  ProbeView,
  ReviewTurn,
  SeriesOverlap,
  TrailerView,
  TriageView,
} from "../api/schemas/review";
import type { ConcernState } from "../api/schemas/review-requests";
import type { PatchPair } from "../diff/schemas";
import { EMPTY_SUMMARY, type StatusSummary, type StatusTone } from "./summaries";

const CONCERN_STATE_TONES: Record<ConcernState, StatusTone> = {
  open: "warning",
  addressed: "plain",
  verified: "good",
  deferred: "plain",
  withdrawn: "plain",
};

/** Removed code counts as a change only in the first version that lacks it. */
function isNewCodeChange(location: ConcernLocation, index: number, locations: readonly ConcernLocation[]): boolean {
  return location.change === "changed" || (location.change === "gone" && locations[index - 1]?.change !== "gone");
}

/** Returns the first version after `version` that changes a concern's code. */
export function findNextChangedVersion(locations: readonly ConcernLocation[], version: number): number | null {
  return (
    locations.find((location, index) => location.version > version && isNewCodeChange(location, index, locations))
      ?.version ?? null
  );
}

/** A concern is unresolved until it is deferred or withdrawn, or verified against the current code. */
export function isConcernUnresolved({ state, changedIn }: ConcernView): boolean {
  return state === "open" || state === "addressed" || (state === "verified" && changedIn !== null);
}

export function needsVerification(concern: ConcernView): boolean {
  return isConcernUnresolved(concern) && (concern.state !== "open" || concern.changedIn !== null);
}

export function summarizeConcernState({ state, changedIn, isDraft }: ConcernView): StatusSummary {
  if (isDraft) return { tone: "pending", text: "draft" };
  if (changedIn && state === "verified") return { tone: "warning", text: "verify again" };
  return { tone: CONCERN_STATE_TONES[state], text: changedIn && state === "open" ? "open, code changed" : state };
}

/** Summarizes a concern's state changes and code changes in `version`. */
export function summarizeConcernInVersion({ anchor, history, places }: ConcernView, version: number): StatusSummary {
  const stateEvents = history.filter(({ state }) => state);
  const event = stateEvents.findLast((event) => event.version === version);
  if (event?.state)
    return event === history[0]
      ? { tone: "warning", text: "raised" }
      : { tone: CONCERN_STATE_TONES[event.state], text: event.state };
  if (version < (anchor.version ?? Number.POSITIVE_INFINITY)) return EMPTY_SUMMARY;
  const previousEvent = stateEvents.findLast((event) => (event.version ?? 0) < version);
  const state = previousEvent?.state ?? "open";
  if (state === "verified" && (findNextChangedVersion(places, previousEvent?.version ?? 0) ?? version + 1) <= version)
    return { tone: "warning", text: "verify again" };
  const change = places.find(
    (location, index) => location.version === version && isNewCodeChange(location, index, places),
  )?.change;
  return change && state !== "withdrawn"
    ? { tone: "warning", text: `code ${change}` }
    : { tone: "plain", text: `still ${state}` };
}

export function describeConcernEvent({ state, edit }: ConcernEventView, isFirst: boolean): string {
  if (isFirst) return "raised it";
  return state ? `marked it ${state}` : edit ? `changed ${edit}` : "replied";
}

function formatPatchNumbers(numbers: readonly number[]): string {
  return `${numbers.length === 1 ? "patch" : "patches"} ${numbers.join(", ")}`;
}

export function describeConcernLocation({ path, line, endLine, symbol, patches }: ConcernLocation): string {
  if (!path) return patches.length > 0 ? formatPatchNumbers(patches) : "no patch";
  const position = symbol
    ? `${symbol}() in ${path}:${line}`
    : `${path}:${line}${endLine === line ? "" : `-${endLine}`}`;
  return patches.length > 0 ? `${position} of ${formatPatchNumbers(patches)}` : position;
}

export function describePatchPair({ before, after, code, isReordered, message }: PatchPair): string {
  const restructuring = before.length > 1 ? (after.length > 1 ? "regrouped" : "squashed") : after.length > 1 && "split";
  const codeChange = { same: "same code", changed: "code changed", added: "new", dropped: "dropped" }[code];
  return [restructuring, isReordered && "reordered", codeChange, message.length > 0 && "message changed"]
    .filter(Boolean)
    .join(", ");
}

export function formatProbeName({ name, mode }: Pick<ProbeView, "name" | "mode">): string {
  return mode ? `${name} under ${mode}` : name;
}

const PROBE_SUMMARIES: Record<ProbeOutcome["state"], StatusSummary> = {
  pending: { tone: "pending", text: "waiting" },
  same: { tone: "good", text: "same as base" },
  differs: { tone: "bad", text: "differs" },
  unstable: { tone: "warning", text: "unstable" },
  error: { tone: "warning", text: "error" },
  skipped: EMPTY_SUMMARY,
};

export function summarizeProbe(outcomes: readonly ProbeOutcome[], id: number): StatusSummary {
  const outcome = outcomes.find((candidate) => candidate.id === id);
  return outcome?.crash ? { tone: "bad", text: "crashes" } : PROBE_SUMMARIES[outcome?.state ?? "skipped"];
}

export function describeTrailer({ tag, who, patch, isFromSender }: TrailerView): string {
  return `${tag}: ${who}${patch ? `, for patch ${patch}` : ""}${isFromSender ? "" : " (sent by someone else)"}`;
}

export function describeTurn({ who, reason }: Omit<ReviewTurn, "obstacles">): string {
  const party = { author: "the author", reviewers: "reviewers", committer: "a committer", nobody: "nobody" }[who];
  return `Waiting on ${party}: ${reason}`;
}

const MAX_NAMED_FUNCTION_COUNT = 4;

export function describeOverlap({ functions }: SeriesOverlap): string {
  const omittedCount = functions.length - MAX_NAMED_FUNCTION_COUNT;
  return (
    functions
      .slice(0, MAX_NAMED_FUNCTION_COUNT)
      .map((name) => `${name}()`)
      .join(", ") + (omittedCount > 0 ? `, and ${omittedCount} more` : "")
  );
}

export function describeTriage({ labels, reviewers }: TriageView): string[] {
  return [
    ...(labels.length > 0 ? [`Labels: ${labels.join(", ")}`] : []),
    ...(reviewers.length > 0 ? [`Assigned to ${reviewers.map(({ name }) => name).join(", ")}`] : []),
  ];
}
