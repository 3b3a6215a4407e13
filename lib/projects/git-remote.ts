import { unescape as decodePercentEscapes } from "node:querystring";
import { execa } from "execa";
import { AppError } from "../util/app-error";
import { stripControlCharacters } from "../util/sanitize";
import { decryptUrlCredentials } from "../util/secret-encryption";
import { findStorageFailure, GitError, getFirstGitError } from "./git-errors";

const UPSTREAM_ENV = { GIT_TERMINAL_PROMPT: "0", GIT_ALLOW_PROTOCOL: "file:git:http:https:ssh", LC_ALL: "C" };
// Only protocol version 2 can list a remote's HEAD and fetch a commit by its ID.
const UPSTREAM_GIT_CONFIG = ["gc.auto=0", "maintenance.auto=false", "protocol.version=2"];
const CREDENTIAL_HELPER = `!f() { printf 'username=%s\\npassword=%s\\n' "$UPSTREAM_USER" "$UPSTREAM_PASSWORD"; }; f`;

export function stripUrlCredentials(text: string): string {
  return text.replace(/(?<=\/\/)[^\s/]+@/g, "");
}

function createRemoteError(repo: string, stderr: string): AppError {
  const storageFailure = findStorageFailure(stderr);
  if (storageFailure) {
    const cause = stripControlCharacters(getFirstGitError(storageFailure) ?? storageFailure);
    return new AppError("failed", `Cannot write the git mirror (${cause}). Check the disk of the data directory.`);
  }
  const cause = stripControlCharacters(getFirstGitError(stderr) ?? (stderr.trim() || "no error output"));
  const message = `Cannot read the git repository ${repo} (${cause}). Check the path or URL.`;
  return new AppError("bad-input", stripUrlCredentials(message));
}

/** Command-line arguments are visible to all local users, so credentials in the URL are passed in the environment. */
function getCredentialOptions(repo: string): { url: string; flags: string[]; env: Record<string, string> } {
  const url = /^https?:/i.test(repo) ? URL.parse(repo) : null;
  if (!url?.password && !url?.username) return { url: repo, flags: [], env: {} };
  const [user, password] = [decodePercentEscapes(url.username), decodePercentEscapes(url.password)];
  // A user name without a password may be a token, or one of the user's credential helpers may supply the password.
  const resetHelperFlags = password ? ["-c", "credential.helper="] : [];
  return {
    url: stripUrlCredentials(repo),
    flags: [...resetHelperFlags, "-c", `credential.${url.origin}.helper=${CREDENTIAL_HELPER}`],
    env: { UPSTREAM_USER: user, UPSTREAM_PASSWORD: password },
  };
}

/** Runs git against `repo` with the user's git configuration, such as credentials. Returns standard output. */
export async function runRemoteGit(
  repo: string,
  buildArgs: (url: string) => string[],
  timeoutMs: number,
): Promise<string> {
  const { url, flags, env } = getCredentialOptions(decryptUrlCredentials(repo));
  const { failed, timedOut, stdout, stderr } = await execa(
    "git",
    [...UPSTREAM_GIT_CONFIG.flatMap((setting) => ["-c", setting]), ...flags, ...buildArgs(url)],
    { env: { ...UPSTREAM_ENV, ...env }, timeout: timeoutMs, reject: false },
  );
  if (!failed) return stdout;
  if (timedOut) {
    const message = `The git repository ${repo} timed out after ${timeoutMs / 1000} s. Check the connection, and try again.`;
    throw new AppError("unreachable", stripUrlCredentials(message));
  }
  const cause = new GitError("remote command", stripUrlCredentials(stderr ?? ""));
  throw Object.assign(createRemoteError(repo, cause.stderr), { cause });
}
