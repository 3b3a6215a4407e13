import { getConcernPagePath } from "../../api/page-urls";
import { type Blocker, getOpenBlockers, isAuthorBlocker } from "../../api/schemas/blockers";
import type { ReviewTurn } from "../../api/schemas/review";
import type { SeriesView, VersionView } from "../../api/schemas/series";
import { isConcernUnresolved, needsVerification } from "../../presentation/review";
import { formatVersionName } from "../../presentation/summaries";
import { formatCount } from "../../util/text";

type TurnInput = Pick<SeriesView, "versions" | "concerns" | "trailers" | "committed" | "closed" | "commitfest"> & {
  /** Whether its versions are git refs. */
  isComparison: boolean;
  lastMail: { senderAddress: string; senderName: string; trailers: string[] } | undefined;
};

function computeTurnOwner(
  { versions, concerns, trailers, lastMail, isComparison, commitfest, committed }: TurnInput,
  newestVersion: VersionView,
): Omit<ReviewTurn, "obstacles"> {
  const versionName = formatVersionName(newestVersion);
  const significantConcerns = concerns.filter((concern) => isConcernUnresolved(concern) && concern.weight !== "nit");
  const unansweredConcerns = significantConcerns.filter((concern) => !needsVerification(concern));
  const authorBlocker = getOpenBlockers(newestVersion).find(isAuthorBlocker);
  const hasCommitfestStatus = (pattern: RegExp): boolean =>
    commitfest.some(({ status, isDormant }) => !isDormant && pattern.test(status));
  if (committed?.state === "reverted" && (newestVersion.date ?? "") <= (committed.revertedAt ?? ""))
    return { who: "author", reason: "it was reverted" };
  if (authorBlocker) return { who: "author", reason: authorBlocker.text };
  if (unansweredConcerns.length > 0)
    return { who: "author", reason: `${formatCount(unansweredConcerns.length, "concern")} to answer` };
  if (hasCommitfestStatus(/^waiting on author/i))
    return { who: "author", reason: "the Commitfest status is waiting on author" };
  if (significantConcerns.length > 0)
    return { who: "reviewers", reason: `${formatCount(significantConcerns.length, "concern")} to verify` };
  if (isComparison) return { who: "nobody", reason: "it only compares git refs" };
  if (hasCommitfestStatus(/^ready/i)) return { who: "committer", reason: "the Commitfest status is ready" };

  const isAuthor = (address: string): boolean =>
    versions.some(({ sender }) => sender.toLowerCase() === address.toLowerCase());
  if (lastMail && !isAuthor(lastMail.senderAddress) && lastMail.trailers.length === 0)
    return { who: "author", reason: `${lastMail.senderName || "someone"} wrote last` };
  const approvals = trailers.filter(
    ({ version, tag, isFromSender, who }) =>
      version === newestVersion.number &&
      tag !== "Tested-by" &&
      isFromSender &&
      !who.toLowerCase().includes(`<${newestVersion.sender.toLowerCase()}>`),
  );
  const unreviewedPatches = newestVersion.patches.filter(
    (_, index) => !approvals.some(({ patch }) => patch === null || patch === index + 1),
  );
  if (approvals.length === 0) return { who: "reviewers", reason: `${versionName} has no Reviewed-by yet` };
  if (unreviewedPatches.length > 0)
    return {
      who: "reviewers",
      reason: `no Reviewed-by yet for ${formatCount(unreviewedPatches.length, "patch", "patches")} of ${versionName}`,
    };
  return {
    who: "committer",
    reason: `${versionName} has a ${approvals[0]?.tag}${newestVersion.tests.state === "passed" ? "" : ", but no test result here"}`,
  };
}

interface SeriesResolution {
  state: "committed" | "closed";
  reason: string;
}

export const isFinalCommitfestStatus = (status: string): boolean =>
  /^(committed|rejected|withdrawn|returned)/i.test(status);

/** Returns whether the series is committed or closed, and why. Null if it is open. */
export function getSeriesResolution({
  committed,
  closed,
  commitfest,
}: Pick<TurnInput, "committed" | "closed" | "commitfest">): SeriesResolution | null {
  if (committed?.state === "committed") return { state: "committed", reason: "it is committed" };
  if (closed) return { state: "closed", reason: `${closed.by} closed it${closed.reason && `: ${closed.reason}`}` };
  // A revert invalidates the status "Committed", and a closed Commitfest invalidates any non-final status.
  const entries = commitfest.filter(({ status, isDormant }) =>
    isFinalCommitfestStatus(status) ? committed?.state !== "reverted" || !/^committed/i.test(status) : !isDormant,
  );
  const status = entries.at(-1)?.status.toLowerCase() ?? "";
  if (!status || !entries.every((entry) => isFinalCommitfestStatus(entry.status))) return null;
  return { state: status === "committed" ? "committed" : "closed", reason: `the Commitfest status is ${status}` };
}

/** Returns whose turn it is and why, and the blockers of the newest version. */
export function computeTurn(input: TurnInput): ReviewTurn {
  const newestVersion = input.versions.at(-1);
  if (!newestVersion) return { who: "nobody", reason: "no mail contains a version", obstacles: [] };
  const resolution = getSeriesResolution(input);
  if (resolution) return { who: "nobody", reason: resolution.reason, obstacles: [] };
  const concernBlockers = input.concerns
    .filter((concern) => concern.weight === "blocking" && isConcernUnresolved(concern))
    .map(
      ({ id, title }): Blocker => ({
        ...{ key: `concern:${id}`, kind: "concern", text: `the concern “${title}” is not verified` },
        ...{ page: getConcernPagePath(id), isProvisional: false, canBeAccepted: false, acceptedBy: null },
      }),
    );
  const blockers = [...concernBlockers, ...getOpenBlockers(newestVersion)];
  const turn = computeTurnOwner(input, newestVersion);
  // A version with an open blocker, such as a missing result, is not ready even if it has been reviewed.
  if (turn.who === "committer" && blockers[0])
    return { who: "reviewers", reason: blockers[0].text, obstacles: blockers };
  return { ...turn, obstacles: blockers };
}
