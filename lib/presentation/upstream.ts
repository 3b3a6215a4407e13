// Formats the upstream status of a series for pages and the CLI.

import type { SeriesView } from "../api/schemas/series";
import type { CommitView, UpstreamStatus } from "../api/schemas/upstream";
import { formatCount } from "../util/text";
import type { StatusSummary } from "./summaries";

const MAX_NAMED_BRANCH_COUNT = 4;

export interface CommitLine {
  /** How the commit relates to the series. */
  role: "Committed as" | "Reverted by" | "Related commit";
  commit: CommitView;
}

export function describeBranches(branches: readonly string[]): string {
  const listedBranches = branches.slice(0, MAX_NAMED_BRANCH_COUNT).join(", ");
  return branches.length > MAX_NAMED_BRANCH_COUNT
    ? `${listedBranches} and ${branches.length - MAX_NAMED_BRANCH_COUNT} more`
    : listedBranches;
}

export function summarizeCommitStatus({ committed, versions }: SeriesView): StatusSummary | null {
  if (!committed) return null;
  const { state, patches, revertedPatches } = committed;
  const branches = describeBranches(committed.branches);
  if (state === "committed") return { tone: "good", text: `committed to ${branches}` };
  if (state === "reverted")
    return { tone: "warning", text: `committed and reverted${branches && `; still on ${branches}`}` };
  const total = formatCount(versions.at(-1)?.patches.length ?? 0, "patch", "patches");
  const share = patches.length > 0 ? `${patches.length} of ${total}` : "no complete patch of the newest version";
  const reverted = revertedPatches.length > 0 ? `; ${revertedPatches.length} reverted` : "";
  return { tone: "plain", text: `partly committed to ${branches}: ${share}${reverted}` };
}

export function listCommitLines({ committed, relatedCommits }: UpstreamStatus): CommitLine[] {
  const commits = committed?.commits ?? [];
  const reverts = new Map(commits.flatMap(({ revertedBy }) => revertedBy.map((commit) => [commit.sha, commit])));
  return [
    ...commits.map((commit): CommitLine => ({ role: "Committed as", commit })),
    ...Array.from(reverts.values(), (commit): CommitLine => ({ role: "Reverted by", commit })),
    ...relatedCommits.map((commit): CommitLine => ({ role: "Related commit", commit })),
  ];
}

/** An open status in a Commitfest that has closed is out of date. */
export function describeCommitfestStatus({ status, isDormant }: UpstreamStatus["commitfest"][number]): string {
  return isDormant ? `${status} (no longer in a current Commitfest)` : status;
}
