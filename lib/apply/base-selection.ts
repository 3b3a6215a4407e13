import { type ApplyResult, applyPatches, type MailedPatch } from "../git/apply-patches";
import { findBranchByHint, listBranchTips, listReleaseTips } from "../git/branches";
import { runGit } from "../git/commands";
import { isUpstreamCommit } from "../git/mirror";
import {
  type CommitMatch,
  findContainingCommits,
  readCandidateCommits,
  toSearchablePatch,
} from "../upstream/commit-search";
import { isCommittedBeforeMail } from "../upstream/patch-matching";
import { formatShortSha } from "../util/text";
import { findBaseByBlobs } from "./base-by-blobs";

export interface BaseCommitHints {
  /** The commit that a reviewer chose. If set, no other base is tried. */
  reviewerBase: string | null;
  /** For a trial, the base of its version. */
  versionBase: string | null;
  /** The branch indicated by the patch file names, such as pg16. */
  branchHint: string | null;
  /** From a base-commit line. */
  declaredBase: string | null;
  mailDate: Date | null;
  projectBranch: string;
  pinnedTip: string;
  /** Fetches from upstream. */
  fetchLatestTip(): Promise<string>;
}

interface BaseCandidate {
  base: string;
  baseReason: string;
}

type ApplyAttempt = ApplyResult & BaseCandidate;

interface BaseSelection {
  result: Omit<ApplyAttempt, "isClean">;
  /** Whether the base is the latest tip, which the caller should then pin. */
  isLatestTip: boolean;
  /** The upstream commits that were found to contain the patches. */
  matches: CommitMatch[];
}

/** Limits the search for a commit that is much older than the mail. */
const MAX_SEARCHED_COMMIT_COUNT = 200;

/** Tries bases for one list of patches, each at most once. */
class BaseSearch {
  readonly #gitDir: string;
  readonly #patches: readonly MailedPatch[];
  readonly #results = new Map<string, ApplyResult>();

  constructor(gitDir: string, patches: readonly MailedPatch[]) {
    this.#gitDir = gitDir;
    this.#patches = patches;
  }

  async applyToCandidate(candidate: BaseCandidate): Promise<ApplyAttempt> {
    const result =
      this.#results.get(candidate.base) ?? (await applyPatches(this.#gitDir, candidate.base, this.#patches));
    this.#results.set(candidate.base, result);
    return { ...result, ...candidate };
  }

  async findCommits(revisions: readonly string[], maxCount?: number): Promise<CommitMatch[]> {
    const patches = this.#patches.map(toSearchablePatch);
    return findContainingCommits(readCandidateCommits(this.#gitDir, revisions, patches, maxCount), patches);
  }

  /** Applies the patches to the commit that they were written against, if `branch` has moved past it. */
  async applyToHistory(
    branch: string,
    tip: string,
    mailDate: Date | null,
    matches: readonly CommitMatch[],
  ): Promise<ApplyAttempt | null> {
    const parentAttempts: ApplyAttempt[] = [];
    for (const { sha, parent } of matches.map(({ commit }) => commit)) {
      if (!parent) continue;
      const attempt = await this.applyToCandidate({
        base: parent,
        baseReason: `the parent of ${formatShortSha(sha)}, the upstream commit that contains the version`,
      });
      if (attempt.state === "applied" && attempt.isClean) return attempt;
      parentAttempts.push(attempt);
    }
    const cause = matches.length > 0 ? "upstream has committed the version" : "the version does not apply to the tip";
    const baseByBlobs = await findBaseByBlobs(this.#gitDir, tip, this.#patches);
    const blobAttempt =
      baseByBlobs &&
      (await this.applyToCandidate({
        base: baseByBlobs,
        baseReason: `the last commit of ${branch} whose files match the diffs' index lines; ${cause}`,
      }));
    const appliedAttempt = [blobAttempt || null, ...parentAttempts].find((attempt) => attempt?.state === "applied");
    if (appliedAttempt) return appliedAttempt;
    const baseByDate =
      mailDate &&
      (await runGit(this.#gitDir, ["rev-list", "-1", "--first-parent", `--before=${mailDate.toISOString()}`, tip]));
    const dateAttempt =
      baseByDate &&
      (await this.applyToCandidate({
        base: baseByDate,
        baseReason: `${branch} as it was when the mail was sent; ${cause}`,
      }));
    return dateAttempt && dateAttempt.state === "applied" ? dateAttempt : null;
  }
}

async function* iterateExplicitBases(
  gitDir: string,
  { versionBase, declaredBase, fetchLatestTip }: BaseCommitHints,
): AsyncGenerator<BaseCandidate> {
  if (versionBase) yield { base: versionBase, baseReason: "the same base as the version" };
  if (declaredBase && !(await isUpstreamCommit(gitDir, declaredBase))) await fetchLatestTip();
  if (declaredBase && (await isUpstreamCommit(gitDir, declaredBase)))
    yield { base: declaredBase, baseReason: "named by a base-commit line" };
}

/**
 * Applies the patches to the tip of their branch, or to an older commit if they are committed or conflict with the tip.
 */
async function applyToBranch(
  gitDir: string,
  search: BaseSearch,
  patches: readonly MailedPatch[],
  hints: BaseCommitHints,
): Promise<Omit<BaseSelection, "result"> & { result: ApplyAttempt }> {
  const { branchHint, pinnedTip, mailDate, fetchLatestTip } = hints;
  const tips = await listBranchTips(gitDir);
  const hintedBranch = branchHint ? findBranchByHint(tips.keys(), branchHint) : undefined;
  const hintedTip = hintedBranch && tips.get(hintedBranch);
  const branch = hintedBranch ?? hints.projectBranch;
  const hintNote = hintedBranch ? ", the branch in the patch file names" : `, since no branch matches "${branchHint}"`;
  const baseReason = `the tip of ${branch}${branchHint ? hintNote : ""}`;

  const firstAttempt = await search.applyToCandidate({ base: hintedTip ?? pinnedTip, baseReason });
  if (firstAttempt.state === "applied" && firstAttempt.isClean)
    return { result: firstAttempt, isLatestTip: false, matches: [] };
  // The patches may depend on a commit made after the tip was pinned.
  const tip = hintedTip ?? (firstAttempt.state === "applied" ? pinnedTip : await fetchLatestTip());
  const tipAttempt =
    firstAttempt.state === "applied" ? firstAttempt : await search.applyToCandidate({ base: tip, baseReason });
  const isLatestTip = !hintedTip && firstAttempt.state !== "applied";
  if (tipAttempt.state === "applied" && tipAttempt.isClean) return { result: tipAttempt, isLatestTip, matches: [] };

  let matches = await search.findCommits([tip]);
  if (tipAttempt.state === "applied") {
    // A three-way merge or fuzz can apply a patch on top of its own edited commit. A partly committed series stays on
    // the tip.
    matches = matches.filter(({ commit, patch }) => !isCommittedBeforeMail(commit.date, patch.date));
    const isCommitted = new Set(matches.map(({ patch }) => patch)).size === patches.length;
    if (!isCommitted) return { result: tipAttempt, isLatestTip, matches };
  }
  if (matches.length === 0) matches = await search.findCommits([tip], MAX_SEARCHED_COMMIT_COUNT);
  if (matches.length === 0 && !hintedBranch) {
    const otherTips = (await listReleaseTips(gitDir, null)).values();
    matches = await search.findCommits([...otherTips, `^${tip}`]);
  }
  const historyAttempt = await search.applyToHistory(branch, tip, mailDate, matches);
  if (historyAttempt) return { result: historyAttempt, isLatestTip: false, matches };
  return { result: tipAttempt.state === "conflict" ? firstAttempt : tipAttempt, isLatestTip, matches };
}

/**
 * Applies the patches to the first candidate base that accepts them. If none does, returns the conflict with the most
 * likely base.
 */
export async function applyToBestBase(
  gitDir: string,
  patches: readonly MailedPatch[],
  hints: BaseCommitHints,
): Promise<BaseSelection> {
  const search = new BaseSearch(gitDir, patches);
  const toBaseSelection = ({ isClean, ...result }: ApplyAttempt): BaseSelection => ({
    result,
    isLatestTip: false,
    matches: [],
  });
  if (hints.reviewerBase)
    return toBaseSelection(
      await search.applyToCandidate({ base: hints.reviewerBase, baseReason: "chosen by a reviewer" }),
    );
  let explicitBaseConflict: ApplyAttempt | undefined;
  for await (const candidate of iterateExplicitBases(gitDir, hints)) {
    const attempt = await search.applyToCandidate(candidate);
    if (attempt.state !== "conflict") return toBaseSelection(attempt);
    explicitBaseConflict ??= attempt;
  }
  const { result, ...branchSelection } = await applyToBranch(gitDir, search, patches, hints);
  return {
    ...toBaseSelection(result.state === "conflict" ? (explicitBaseConflict ?? result) : result),
    ...branchSelection,
  };
}
