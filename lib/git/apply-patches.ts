import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { decodeBinaryString, parsePatch } from "../diff/parse-diff";
import { parseCommitMessage } from "../mail/patch/commit-message";
import { normalizeTitle } from "../mail/subject";
import { stripControlCharacters, truncateText } from "../util/sanitize";
import {
  APPLY_STRATEGIES,
  type ApplyDiffResult,
  type ApplyStrategy,
  applyDiff,
  type TemporaryIndex,
} from "./apply-diff";
import { createTargetRefs, runGit } from "./commands";

export interface MailedPatch {
  bytes: Buffer;
  /** The name used in messages, usually the file name. */
  name: string;
  subject: string | null;
  sender: { name: string; address: string };
  date: Date | null;
  /** Whether the patch comes from elsewhere, such as the previous version, and so may already be committed. */
  isInherited: boolean;
}

export interface ApplyResult {
  state: "applied" | "conflict" | "empty";
  /** One per applied patch. A patch that changes nothing repeats the previous commit. */
  commits: string[];
  trees: string[];
  applyStrategy: ApplyStrategy | null;
  note: string;
  rejects: string | null;
  /** Whether every patch applied exactly, except inherited patches that the base already contains. */
  isClean: boolean;
}

const MAX_CONFLICT_NOTE_CHARS = 8000;

const STRATEGY_NOTES: Record<ApplyStrategy | "present", string | null> = {
  exact: null,
  "three-way": "needed a three-way merge",
  fuzz: "applied only with fuzz: the lines around a change differ",
  present: "is already in the base",
};

/** A committer may have edited the patch, in which case only its subject identifies the commit. */
async function isCommittedBySubject(gitDir: string, base: string, { subject, date }: MailedPatch): Promise<boolean> {
  if (!subject || !date) return false;
  const subjects = decodeBinaryString(
    await runGit(gitDir, ["log", "--format=%s", `--since=${date.toISOString()}`, base]),
  );
  const [patchTitle, revertTitle] = [normalizeTitle(subject), normalizeTitle(`Revert ${subject}`)];
  const latestMatch = subjects
    .split("\n")
    .map(normalizeTitle)
    .find((title) => title === patchTitle || title === revertTitle);
  return latestMatch === patchTitle;
}

/** Dates and identities come from the mail, so applying the patch again yields the same commit ID. */
function createPatchCommit(gitDir: string, tree: string, parent: string, patch: MailedPatch): Promise<string> {
  const { author, body } = parseCommitMessage(parsePatch(patch.bytes).preamble);
  const date = `@${Math.floor(Number(patch.date) / 1000)} +0000`;
  const createRoleEnv = (role: string, { name, address }: MailedPatch["sender"]): Record<string, string> => ({
    [`GIT_${role}_NAME`]: /[\p{L}\p{N}]/u.test(name) ? name : "Unknown",
    [`GIT_${role}_EMAIL`]: address,
    [`GIT_${role}_DATE`]: date,
  });
  return runGit(gitDir, ["commit-tree", tree, "-p", parent], {
    input: `${`${patch.subject ?? patch.name}\n\n${body}`.trim()}\n`,
    env: { ...createRoleEnv("AUTHOR", author ?? patch.sender), ...createRoleEnv("COMMITTER", patch.sender) },
  });
}

async function applyPatchToIndex(
  index: TemporaryIndex,
  base: string,
  tree: string,
  patch: MailedPatch,
): Promise<ApplyDiffResult> {
  if (patch.isInherited && (await isCommittedBySubject(index.gitDir, base, patch))) return { strategy: "present" };
  const { files, damage } = parsePatch(patch.bytes);
  if (damage) return { errorMessage: `The patch is malformed: ${damage}. A mail client may have wrapped its lines.` };
  return applyDiff(index, tree, files);
}

async function applyPatchesToIndex(
  index: TemporaryIndex,
  base: string,
  patches: readonly MailedPatch[],
  isDryRun: boolean,
): Promise<ApplyResult> {
  const { gitDir, env } = index;
  await runGit(gitDir, ["read-tree", base], { env });
  const baseTree = await runGit(gitDir, ["rev-parse", `${base}^{tree}`]);
  let [head, tree] = [base, baseTree];
  const commits: string[] = [];
  const trees: string[] = [];
  const usedStrategies = new Set<string>();
  const notes: string[] = [];
  let isClean = true;
  for (const patch of patches) {
    const diffResult = await applyPatchToIndex(index, base, tree, patch);
    if ("errorMessage" in diffResult) {
      const note = truncateText(
        stripControlCharacters(`${patch.name} does not apply.\n${diffResult.errorMessage}`),
        MAX_CONFLICT_NOTE_CHARS,
      );
      const rejects = (!isDryRun && (await diffResult.collectRejects?.())) || null;
      return { commits, trees, state: "conflict", applyStrategy: null, note, rejects, isClean: false };
    }
    usedStrategies.add(diffResult.strategy);
    isClean &&= diffResult.strategy === "exact" || (diffResult.strategy === "present" && patch.isInherited);
    if (STRATEGY_NOTES[diffResult.strategy]) notes.push(`${patch.name} ${STRATEGY_NOTES[diffResult.strategy]}.`);
    if (diffResult.strategy !== "present") {
      tree = await runGit(gitDir, ["write-tree"], { env });
      if (!isDryRun) head = await createPatchCommit(gitDir, tree, head, patch);
    }
    commits.push(head);
    trees.push(tree);
  }
  const result = {
    commits,
    trees,
    applyStrategy: APPLY_STRATEGIES.findLast((strategy) => usedStrategies.has(strategy)) ?? null,
    rejects: null,
    isClean,
  };
  if (tree === baseTree)
    return { ...result, state: "empty", note: ["The patches change nothing.", ...notes].join("\n") };
  return { ...result, state: "applied", note: notes.join("\n") || "Every patch applied exactly." };
}

/**
 * Creates one commit per patch through a temporary index. Nothing is checked out or executed. A dry run creates no
 * commits.
 */
export async function applyPatches(
  gitDir: string,
  base: string,
  patches: readonly MailedPatch[],
  { isDryRun = false } = {},
): Promise<ApplyResult> {
  const scratchDirectory = await mkdtemp(join(tmpdir(), "patchbench-index-"));
  try {
    const index = {
      gitDir: resolve(gitDir),
      env: { GIT_INDEX_FILE: join(scratchDirectory, "index") },
      cwd: join(scratchDirectory, "tree"),
    };
    await mkdir(index.cwd);
    const result = await applyPatchesToIndex(index, base, patches, isDryRun);
    const head = result.commits.at(-1) ?? base;
    if (result.state === "applied" && !isDryRun) await createTargetRefs(gitDir, [head]);
    return result;
  } finally {
    await rm(scratchDirectory, { recursive: true });
  }
}
