import { existsSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { type ApiConnection, fetchFromApi } from "@/lib/api/client";
import { buildGitRemotePath } from "@/lib/api/paths";
import { GIB } from "@/lib/config/limits";
import type { GitRevision, JobSource } from "@/lib/runner-protocol/jobs";
import type { CacheLockSet } from "./cache";

const MAX_FETCH_ATTEMPTS = 3;
const VARIANT_IDENTITY_ENV = {
  GIT_AUTHOR_NAME: "Variant",
  GIT_AUTHOR_EMAIL: "variant@patchbench.invalid",
  GIT_COMMITTER_NAME: "Variant",
  GIT_COMMITTER_EMAIL: "variant@patchbench.invalid",
};

class GitCommandError extends Error {
  /** git's standard error, or the error code if it printed nothing. */
  readonly detail: string;

  constructor(subcommand: string, detail: string) {
    super(`git ${subcommand} failed on the runner: ${detail}`);
    this.detail = detail;
  }
}

export interface ChangedFile {
  path: string;
  deleted: boolean;
}

/** The runner's shallow copy of the commits that it builds for one project. */
export class SourceRepository {
  readonly #cacheLocks: CacheLockSet;
  readonly #server: ApiConnection;
  readonly #project: string;
  readonly #signal: AbortSignal;
  #gitDirectory = "";

  constructor(cacheLocks: CacheLockSet, server: ApiConnection, project: string, signal: AbortSignal) {
    this.#cacheLocks = cacheLocks;
    this.#server = server;
    this.#project = project;
    this.#signal = signal;
  }

  async #runGit(args: string[], env: Record<string, string> = {}, input = ""): Promise<Buffer> {
    const result = await execa("git", ["--git-dir", this.#gitDirectory, "-c", "gc.auto=0", ...args], {
      env: { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1", GIT_TERMINAL_PROMPT: "0", ...env },
      input,
      cancelSignal: this.#signal,
      encoding: "buffer",
      maxBuffer: GIB,
      stripFinalNewline: false,
      reject: false,
    });
    this.#signal.throwIfAborted();
    if (!result.failed) return Buffer.from(result.stdout);
    throw new GitCommandError(args[0] ?? "", Buffer.from(result.stderr ?? []).toString() || String(result.code));
  }

  /** Must be called before any other method. Retries across a server restart. */
  async fetchCommits({ base, head }: JobSource): Promise<void> {
    const entry = await this.#cacheLocks.acquireEntry(`source-${this.#project}`);
    this.#gitDirectory = entry.contentPath;
    for (const commit of new Set([base.commit, head.commit])) {
      for (let attempt = 1; !existsSync(join(this.#gitDirectory, "refs/commits", commit)); attempt++) {
        try {
          await entry.withWriteLock(this.#signal, () => this.#fetchCommit(commit));
        } catch (error) {
          if (attempt === MAX_FETCH_ATTEMPTS) throw error;
          await this.#waitForServer();
        }
      }
    }
  }

  async #waitForServer(): Promise<void> {
    const signal = this.#signal;
    do await sleep(1000, null, { signal });
    while (!(await fetchFromApi(this.#server, "GET /health", { signal }).catch(() => false)));
  }

  async #fetchCommit(commit: string): Promise<void> {
    const attributesPath = join(this.#gitDirectory, "info", "attributes");
    if (!existsSync(attributesPath)) {
      await this.#runGit(["init", "--quiet", "--bare"], { GIT_DEFAULT_REF_FORMAT: "files" });
      await mkdir(join(this.#gitDirectory, "info"), { recursive: true });
      // Disables conversions on checkout, so that a diff between commits applies to the checked-out files.
      await writeFile(attributesPath, "* -text -ident -filter -working-tree-encoding\n");
    }
    // The write lock is held, so these lock files can only be left over from a killed fetch.
    for (const name of ["shallow", `refs/commits/${commit}`])
      await rm(join(this.#gitDirectory, `${name}.lock`), { force: true });
    const remoteUrl = this.#server.url + buildGitRemotePath(this.#project);
    const flags = ["--quiet", "--depth=1", "--no-tags", "--no-auto-gc"];
    await this.#runGit(["fetch", ...flags, remoteUrl, `${commit}:refs/commits/${commit}`], {
      // In the environment, since any user can read a command line.
      GIT_CONFIG_COUNT: "1",
      GIT_CONFIG_KEY_0: "http.extraHeader",
      GIT_CONFIG_VALUE_0: `Authorization: Bearer ${this.#server.token}`,
    });
  }

  async checkOut(commit: string, directory: string): Promise<void> {
    const indexPath = `${directory}.index`;
    await this.#runGit(["read-tree", "--reset", "-u", commit], { GIT_INDEX_FILE: indexPath, GIT_WORK_TREE: directory });
    await rm(indexPath);
  }

  /** Commits `diff` on top of a fetched commit. Returns the new revision, or git's error if it does not apply. */
  async commitDiff(
    { commit }: GitRevision,
    diff: string,
    scratchDirectory: string,
  ): Promise<GitRevision | { rejection: string }> {
    const env = { GIT_INDEX_FILE: join(scratchDirectory, "index") };
    const readGitLine = async (args: string[], env = {}): Promise<string> =>
      (await this.#runGit(args, env)).toString().trim();
    await this.#runGit(["read-tree", commit], env);
    try {
      // A diff that is typed into a benchmark often has wrong line counts, spaces for tabs, or no context.
      const lenientFlags = ["--recount", "--ignore-whitespace", "--unidiff-zero"];
      await this.#runGit(["apply", "--cached", ...lenientFlags], env, diff.replace(/\n?[ \t]*$/, "\n"));
    } catch (error) {
      if (!(error instanceof GitCommandError)) throw error;
      return { rejection: error.detail.trim() };
    }
    const tree = await readGitLine(["write-tree"], env);
    const variantCommit = await readGitLine(["commit-tree", tree, "-m", "Variant"], VARIANT_IDENTITY_ENV);
    await this.#runGit(["update-ref", `refs/commits/${variantCommit}`, variantCommit]);
    return { commit: variantCommit, tree };
  }

  readDiff({ base, head }: JobSource): Promise<Buffer> {
    return this.#runGit(["diff-tree", "-p", "--binary", "--ignore-submodules", base.commit, head.commit]);
  }

  async listChangedFiles({ base, head }: JobSource): Promise<ChangedFile[]> {
    const output = await this.#runGit(["diff-tree", "-r", "-z", "--name-status", base.commit, head.commit]);
    const entries = output.toString().matchAll(/(\w)\0([^\0]+)\0/g);
    return Array.from(entries, ([, status, path = ""]) => ({ path, deleted: status === "D" }));
  }
}
