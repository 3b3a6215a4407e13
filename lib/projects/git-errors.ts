// Classifies what git writes to standard error in the C locale.

const STORAGE_FAILURE_PATTERN =
  /No space left on device|Out of diskspace|Disk quota exceeded|Read-only file system|Input\/output error|File too large|insufficient permission for adding an object/;

const CORRUPTION_PATTERN = new RegExp(
  `^(?:error|fatal|warning): .*(?:${[
    "is corrupt",
    "corrupt loose object",
    "inflate: ",
    "object file .* is empty",
    "unable to (?:unpack|parse) .* header",
    "packfile .* (?:does not match|cannot be accessed|index unavailable|claims to have)",
    "is (?:not a GIT|far too short to be a) packfile",
    "index file .* is (?:too small|version)",
    "non-monotonic index",
    "wrong index v\\d file size",
    "bad packed object",
    "failed to (?:read|unpack|validate) (?:object|delta|compressed)",
    "hash mismatch",
    "bad (?:tree object|object refs/|object HEAD)",
    "unable to read (?:tree|[0-9a-f]{40})",
    "Could not read [0-9a-f]{40}",
    "does not point to a valid object",
    "missing object [0-9a-f]{40} for",
    "broken ref|reference broken",
    "line in .*packed-refs",
    // Writers hold the mirror's lock, so only a killed git leaves a lock file.
    "Unable to create '.*\\.lock': File exists",
    "not a git repository: ",
  ].join("|")})`,
  "m",
);

/** The text of the first error line, if any. */
export function getFirstGitError(stderr: string): string | undefined {
  return /^(?:fatal|error): (.*)/m.exec(stderr)?.[1];
}

/** The line that reports a full or failing disk, if any. */
export function findStorageFailure(stderr: string): string | undefined {
  return stderr.split("\n").find((line) => !line.startsWith("remote:") && STORAGE_FAILURE_PATTERN.test(line));
}

/** Whether the repository that git ran in is corrupt, as opposed to its remote or the disk. */
export function isCorruptionOutput(stderr: string): boolean {
  const isRemoteFailure = /^remote: (error|fatal)|on the remote side|Could not read from remote/m.test(stderr);
  return CORRUPTION_PATTERN.test(stderr) && !isRemoteFailure && !findStorageFailure(stderr);
}

/** A git command failed for a reason other than its input. */
export class GitError extends Error {
  override readonly name = "GitError";
  readonly stderr: string;

  constructor(command: string, stderr: string) {
    super(`git ${command} failed: ${stderr.trim() || "no error output"}`);
    this.stderr = stderr;
  }
}

// Compares the name instead of using instanceof, since Next.js may bundle the class once per route.
export function isGitError(error: unknown): error is GitError {
  return error instanceof Error && error.name === "GitError";
}
