import { fileURLToPath } from "node:url";
import { AppError } from "../util/app-error";
import { runRemoteGit, stripUrlCredentials } from "./git-remote";

const LIST_TIMEOUT_MS = 60_000;
const PREFERRED_REMOTE_NAMES = ["upstream", "origin"];
const MAX_SUGGESTED_BRANCH_COUNT = 8;

interface RefList {
  names: string[];
  /** The target of each symbolic ref. */
  symbolicRefs: Map<string, string>;
}

/** The path of a repository on this machine, or null for any other URL. */
export function getLocalRepositoryPath(repo: string): string | null {
  if (repo.startsWith("file:///")) return fileURLToPath(repo);
  // As in git, a colon before the first slash makes it a URL.
  return /^[^/]*:/.test(repo) ? null : repo;
}

async function fetchRefList(repo: string): Promise<RefList> {
  const patterns = ["HEAD", "refs/heads/*", ...(getLocalRepositoryPath(repo) ? ["refs/remotes/*"] : [])];
  const stdout = await runRemoteGit(repo, (url) => ["ls-remote", "--symref", "--", url, ...patterns], LIST_TIMEOUT_MS);
  return {
    names: Array.from(stdout.matchAll(/^[0-9a-f]{40}\t(.+)$/gm), ([, name = ""]) => name),
    symbolicRefs: new Map(
      Array.from(stdout.matchAll(/^ref: (.+)\t(.+)$/gm), ([, targetRef = "", symbolicRef = ""]) => [
        symbolicRef,
        targetRef,
      ]),
    ),
  };
}

/** Prefers the conventional names, then the remote that has a HEAD, which is the one the clone was made from. */
function selectRemote({ names, symbolicRefs }: RefList): string | null {
  const remotes = [...new Set(names.flatMap((name) => /^refs\/remotes\/([^/]+)\//.exec(name)?.[1] ?? []))];
  return (
    PREFERRED_REMOTE_NAMES.find((remote) => remotes.includes(remote)) ??
    remotes.find((remote) => symbolicRefs.has(`refs/remotes/${remote}/HEAD`)) ??
    remotes[0] ??
    null
  );
}

/**
 * For a local clone, returns the remote whose tracking branches count as upstream. Returns null if the repository's own
 * branches do.
 */
export async function detectUpstreamRemote(repo: string): Promise<string | null> {
  return getLocalRepositoryPath(repo) ? selectRemote(await fetchRefList(repo)) : null;
}

export function getBranchRefPrefix(remote: string | null): string {
  return remote ? `refs/remotes/${remote}/` : "refs/heads/";
}

export function describeMissingBranch(repo: string, remote: string | null, branch: string): string {
  const name = stripUrlCredentials(repo);
  if (!remote) return `${name} has no branch ${branch}.`;
  return `${name} has no branch ${remote}/${branch}. A clone is read through its remote ${remote}, and its local branches stay private.`;
}

/** Checks that upstream has `requestedBranch`. Without one, returns upstream's default branch. */
export async function resolveUpstreamBranch(repo: string, requestedBranch: string | undefined): Promise<string> {
  const refs = await fetchRefList(repo);
  const remote = getLocalRepositoryPath(repo) ? selectRemote(refs) : null;
  const prefix = getBranchRefPrefix(remote);
  const branches = refs.names.flatMap((name) =>
    name.startsWith(prefix) && name !== `${prefix}HEAD` ? name.slice(prefix.length) : [],
  );
  const checkedOutBranch = refs.symbolicRefs.get("HEAD")?.replace("refs/heads/", "");
  // `git remote add` and `git fetch` leave a remote without a HEAD.
  const defaultBranches = remote
    ? [refs.symbolicRefs.get(`${prefix}HEAD`)?.slice(prefix.length), "master", "main", checkedOutBranch]
    : [checkedOutBranch];
  const unqualifiedBranch =
    remote && requestedBranch?.startsWith(`${remote}/`) && requestedBranch.slice(remote.length + 1);
  const candidates = requestedBranch ? [requestedBranch, unqualifiedBranch] : defaultBranches;
  const branch = candidates.find((name) => name && branches.includes(name));
  if (branch) return branch;
  const cause = requestedBranch
    ? describeMissingBranch(repo, remote, requestedBranch)
    : `${stripUrlCredentials(repo)} has no default branch.`;
  const remedy =
    branches.length > 0
      ? `Set the branch (--branch) to one of: ${branches.slice(0, MAX_SUGGESTED_BRANCH_COUNT).join(", ")}.`
      : "Create a commit in the repository first.";
  throw new AppError("bad-input", `${cause} ${remedy}`);
}
