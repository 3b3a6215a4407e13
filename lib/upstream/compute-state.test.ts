import { expect, test } from "vitest";
import { computeUpstreamState } from "./compute-state";

const createPatch = (subject, addedLines) => ({
  subject,
  contentHash: subject,
  files: ["a.c"],
  addedLines,
  removedLines: [],
});
const [lexerPatch, cachePatch] = [createPatch("Lexer", [1, 2, 3]), createPatch("Cache", [4, 5, 6, 7, 8, 9, 10])];

let commitCount = 0;
function createCommit(change, branches = ["master"], overrides = {}) {
  const [sha, date] = [`${++commitCount}a`.padEnd(40, "0"), new Date(commitCount)];
  return {
    ...change,
    sha,
    date,
    branches,
    message: "",
    patchHashes: [],
    citesThread: true,
    containsVersion: false,
    ...overrides,
  };
}
function createRevert(commit, branches = commit.branches, overrides = {}) {
  const { subject, files, addedLines, removedLines, sha } = commit;
  const change = { subject: `Revert "${subject}"`, files, addedLines: removedLines, removedLines: addedLines };
  return createCommit(change, branches, { message: `This reverts commit ${sha}.`, citesThread: false, ...overrides });
}
function computeTestState(commits, overrides = {}) {
  const version = {
    patches: [lexerPatch],
    sentAt: null,
    isComplete: true,
    targetBranch: "master",
    isBackport: false,
    otherSetBranches: [],
  };
  return computeUpstreamState({ ...version, ...overrides }, commits);
}

test("a commit that only cites the thread is related", () => {
  const typoFix = createCommit({ ...createPatch("Fix a typo", [20]), removedLines: [21] });
  expect(computeTestState([typoFix])).toMatchObject({ committed: null, relatedCommits: [{ sha: typoFix.sha }] });
});

test.each([false, true])(
  "a revert reopens the series, and a second one commits it again (cites the thread: %s)",
  (citesThread) => {
    const commit = createCommit(lexerPatch);
    const revert = createRevert(commit, ["master"], { citesThread });
    expect(computeTestState([commit, revert])).toMatchObject({
      committed: {
        state: "reverted",
        patches: [],
        revertedPatches: [1],
        branches: [],
        commits: [{ revertedBy: [{ sha: revert.sha }] }],
      },
      relatedCommits: [],
    });
    expect(computeTestState([commit, revert, createRevert(revert, ["master"], { citesThread })]).committed.state).toBe(
      "committed",
    );
    expect(computeTestState([commit, revert, createCommit(lexerPatch)]).committed.state).toBe("committed");
  },
);

test("an unreverted follow-up does not keep the series committed", () => {
  const commit = createCommit(lexerPatch);
  const followUp = createCommit(createPatch("Tidy up", [1, 30, 31]));
  expect(computeTestState([commit, followUp, createRevert(commit)]).committed.state).toBe("reverted");
});

test("a series is partly committed while one patch is missing or reverted, or only part of a patch is committed", () => {
  const commits = [createCommit(lexerPatch), createCommit(cachePatch)];
  const twoPatchVersion = { patches: [lexerPatch, cachePatch] };
  expect(computeTestState(commits, twoPatchVersion).committed).toMatchObject({ state: "committed", patches: [1, 2] });
  expect(computeTestState(commits.slice(1), twoPatchVersion).committed).toMatchObject({
    state: "partly",
    patches: [2],
  });
  expect(computeTestState([...commits, createRevert(commits[1])], twoPatchVersion).committed).toMatchObject({
    state: "partly",
    patches: [1],
    revertedPatches: [2],
  });
  expect(computeTestState([createCommit(createPatch("Prepare", [4, 5, 6]))], twoPatchVersion).committed).toMatchObject({
    state: "partly",
    patches: [],
  });
});

test("a revert counts only on its own branches", () => {
  const commit = createCommit(lexerPatch, ["REL_19_STABLE", "master"]);
  expect(computeTestState([commit, createRevert(commit, ["REL_19_STABLE"])]).committed).toMatchObject({
    state: "committed",
    branches: ["master"],
  });
  expect(computeTestState([commit, createRevert(commit, ["master"])]).committed).toMatchObject({
    state: "reverted",
    branches: ["REL_19_STABLE"],
  });
});

test("a commit on a back branch alone counts as committed, unless the mail has a separate patch set for that branch", () => {
  const commits = [createCommit(lexerPatch, ["REL_17_STABLE"])];
  expect(computeTestState(commits).committed).toMatchObject({ state: "committed", branches: ["REL_17_STABLE"] });
  expect(computeTestState(commits, { otherSetBranches: ["REL_17_STABLE"] }).committed.state).toBe("partly");
});

test("the original commit does not mark a backport as committed", () => {
  expect(
    computeTestState([createCommit(lexerPatch)], { targetBranch: "REL_17_STABLE", isBackport: true }).committed,
  ).toBeNull();
});
