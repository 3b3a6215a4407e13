import { runGit } from "./commands";

/** Excludes topic branches: a patch on one of those does not count as committed. */
const RELEASE_BRANCH_PATTERN =
  /^(master|main|trunk|develop)$|^rel[-_]?\d|(^|[-_/])(stable|maint|maintenance|release|releases|lts|next|backports?)([-_/\d]|$)|(^|[-_/])v?\d+[._](\d+|x)(\.[xy])?([-_/]|$)/i;

export function isReleaseBranch(name: string): boolean {
  return RELEASE_BRANCH_PATTERN.test(name) && !/^(topic|wip|feature|dependabot|renovate)\//i.test(name);
}

/** The tip of each branch of the mirror, by name. */
export async function listBranchTips(gitDir: string): Promise<Map<string, string>> {
  const stdout = await runGit(gitDir, ["for-each-ref", "--format=%(objectname) %(refname:lstrip=2)", "refs/heads"]);
  const lines = Buffer.from(stdout, "latin1")
    .toString()
    .matchAll(/^(\w+) (.+)$/gm);
  return new Map(Array.from(lines, ([, tip = "", name = ""]) => [name, tip]));
}

/** The tips of the branches on which a patch counts as committed. */
export async function listReleaseTips(gitDir: string, projectBranch: string | null): Promise<Map<string, string>> {
  return new Map(
    [...(await listBranchTips(gitDir))].filter(([name]) => name === projectBranch || isReleaseBranch(name)),
  );
}

/** Returns the branch that matches `hint`, a part of a file name such as pg16 or v16. */
export function findBranchByHint(branches: Iterable<string>, hint: string): string | undefined {
  const getReleaseNumber = (name: string): string => name.replace(/^(REL|pg|v)[-_]?|_STABLE$/gi, "").replace(".", "_");
  return [...branches].find((name) => getReleaseNumber(name) === getReleaseNumber(hint));
}

/**
 * Maps each of `shas` to the branches in `tips` that contain it. Walks the history once, whereas `--contains` walks it
 * once per commit.
 */
export async function findContainingBranches(
  gitDir: string,
  tips: ReadonlyMap<string, string>,
  shas: readonly string[],
): Promise<Map<string, string[]>> {
  const branchNames = [...tips.keys()];
  const branchMasks = new Map<string, bigint>();
  const addBits = (sha: string, bits: bigint): unknown => branchMasks.set(sha, (branchMasks.get(sha) ?? 0n) | bits);
  for (const [index, tip] of [...tips.values()].entries()) addBits(tip, 1n << BigInt(index));
  const input = [...tips.values(), ""].join("\n");
  const graph = await runGit(gitDir, ["rev-list", "--topo-order", "--parents", "--stdin"], { input });
  const requestedShas = new Set(shas);
  for (const [line] of graph.matchAll(/.+/g)) {
    const [sha = "", ...parents] = line.split(" ");
    for (const parent of parents) addBits(parent, branchMasks.get(sha) ?? 0n);
    if (!requestedShas.has(sha)) branchMasks.delete(sha);
  }
  return new Map(
    shas.map((sha) => [sha, branchNames.filter((_, index) => ((branchMasks.get(sha) ?? 0n) >> BigInt(index)) & 1n)]),
  );
}
