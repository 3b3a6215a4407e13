import { existsSync } from "node:fs";
import { readFile, rename, stat, writeFile } from "node:fs/promises";
import { join, posix } from "node:path";
import type { BuildProfile } from "@/lib/definitions/recipe";
import type { GitRevision, JobSource } from "@/lib/runner-protocol/jobs";
import { hashJson } from "@/lib/util/hash";
import { formatShortSha } from "@/lib/util/text";
import type { CacheEntry } from "./cache/cache";
import { getCleanBuildReason } from "./clean-build-rules";
import type { JobContext } from "./job-context";
import { withMachineLock } from "./locks";
import { formatBuildFailure } from "./reports/build-error";
import { SANDBOX_SOURCE_DIRECTORY } from "./sandbox/bubblewrap-arguments";
import type { SandboxCommand } from "./sandbox/sandbox";
import { setSandboxOwner } from "./sandbox/sandbox-user";
import type { CommandResult } from "./sandbox/supervise";
import { inspectToolchain } from "./toolchain";

const APPLY_DIFF_COMMAND = "git apply --allow-empty --whitespace=nowarn --apply --numstat >/tmp/changed";

/** GCC appends to this file in its working directory, unless the build requests its own dependency files. */
const DEPENDENCY_RECORD_ENV = { DEPENDENCIES_OUTPUT: ".patchbench.d" };

/** Returns the path, inside the sandbox, of the programs that `profile` builds. */
export function getBinDirectory(profile: BuildProfile): string {
  return posix.resolve(SANDBOX_SOURCE_DIRECTORY, profile.bindir ?? ".");
}

/** A failure caused by the code being built. Any other error from a build is a fault of the runner. */
export class BuildFailedError extends Error {
  readonly commandResult: CommandResult;

  constructor(commandResult: CommandResult) {
    super(formatBuildFailure(commandResult));
    this.commandResult = commandResult;
  }
}

class IncrementalApplyError extends Error {}

/** A build that writes to `upperLayer`, on top of the read-only `layers`. */
interface PendingBuild {
  layers: string[];
  upperLayer: string;
  log: string;
}

/** Part of the cache key of dependent layers, which are invalid on a build that was evicted and rebuilt. */
async function readBuildTimestamp({ logPath }: CacheEntry): Promise<string> {
  return String((await stat(logPath)).mtimeMs);
}

/** Provides the built trees of one profile as sandbox layers, from the cache if possible. */
export class Builder {
  readonly compiler: string;
  /** False as long as every build was a cache hit. */
  hasBuilt = false;
  readonly #context: JobContext;
  readonly #profile: BuildProfile;
  readonly #profileKey: string;
  readonly #entriesByTreePair = new Map<string, CacheEntry[]>();

  private constructor(context: JobContext, profile: BuildProfile, compiler: string, fingerprint: string) {
    this.compiler = compiler;
    this.#context = context;
    this.#profile = profile;
    this.#profileKey = hashJson(profile.configure, profile.run, profile.env, DEPENDENCY_RECORD_ENV, fingerprint);
  }

  static async create(context: JobContext, profile: BuildProfile): Promise<Builder> {
    const { compiler, fingerprint } = await inspectToolchain(context, profile.needs);
    return new Builder(context, profile, compiler, fingerprint);
  }

  async ensureLayers(source: JobSource): Promise<string[]> {
    return (await this.#ensureCacheEntries(source)).map(({ contentPath }) => contentPath);
  }

  /** Adds a layer with the files that `command` writes, which all suites share. May throw BuildFailedError. */
  async ensureLayersWithSetup(source: JobSource, command: string): Promise<string[]> {
    const buildEntry = (await this.#ensureCacheEntries(source)).at(-1) as CacheEntry;
    const layers = await this.ensureLayers(source);
    const setupEntry = await this.#ensureCachedBuild(
      [buildEntry.contentPath, await readBuildTimestamp(buildEntry), command],
      async () => {
        const pendingBuild: PendingBuild = {
          layers,
          upperLayer: await this.#context.sandbox.createScratchDirectory(),
          log: "",
        };
        await this.#runStep(pendingBuild, command);
        return pendingBuild;
      },
    );
    return [...layers, setupEntry.contentPath];
  }

  /** Returns the build's output, including for a cached build. */
  async ensureBuildLog(source: JobSource): Promise<string> {
    return readFile((await this.#ensureCacheEntries(source)).at(-1)?.logPath ?? "", "utf8");
  }

  async #ensureCacheEntries(source: JobSource): Promise<CacheEntry[]> {
    const key = source.base.tree + source.head.tree;
    const entries = this.#entriesByTreePair.get(key) ?? (await this.#build(source));
    this.#entriesByTreePair.set(key, entries);
    return entries;
  }

  async #build(source: JobSource): Promise<CacheEntry[]> {
    const { repository, progress } = this.#context;
    if (source.head.tree === source.base.tree) return [await this.#buildFromScratch(source.base)];

    await repository.fetchCommits(source);
    const reason = getCleanBuildReason(this.#profile, await repository.listChangedFiles(source));
    const fallBackToCleanBuild = async (cause: string): Promise<CacheEntry[]> => {
      progress.log(`Building from scratch, since ${cause}.\n`);
      return [await this.#buildFromScratch(source.head)];
    };
    if (reason) return fallBackToCleanBuild(reason);
    const base = await this.#buildFromScratch(source.base);
    try {
      return [base, await this.#buildIncrementally(base, source)];
    } catch (error) {
      if (!(error instanceof IncrementalApplyError)) throw error;
      return fallBackToCleanBuild("the base's build writes to a file that the version changes");
    }
  }

  #buildFromScratch(revision: GitRevision): Promise<CacheEntry> {
    const { commit, tree } = revision;
    const { sandbox, repository } = this.#context;
    return this.#ensureCachedBuild([tree], async () => {
      this.#context.progress.setActivity(`building ${formatShortSha(commit)} from scratch`);
      const pendingBuild: PendingBuild = { layers: [], upperLayer: await sandbox.createBottomLayer(), log: "" };
      await repository.fetchCommits({ base: revision, head: revision });
      await repository.checkOut(commit, join(pendingBuild.upperLayer, "src"));
      await setSandboxOwner(pendingBuild.upperLayer);
      if (this.#profile.configure) await this.#runStep(pendingBuild, this.#profile.configure);
      await this.#runStep(pendingBuild, this.#profile.run, { env: DEPENDENCY_RECORD_ENV });
      return pendingBuild;
    });
  }

  async #buildIncrementally(base: CacheEntry, source: JobSource): Promise<CacheEntry> {
    const { sandbox, repository } = this.#context;
    return this.#ensureCachedBuild([source.base.tree, await readBuildTimestamp(base), source.head.tree], async () => {
      this.#context.progress.setActivity(`building ${formatShortSha(source.head.commit)} on the base`);
      const pendingBuild: PendingBuild = {
        layers: [base.contentPath],
        upperLayer: await sandbox.createScratchDirectory(),
        log: "",
      };
      // Inside the sandbox, since the patch chooses the paths and links that get written.
      await this.#runStep(pendingBuild, APPLY_DIFF_COMMAND, { input: await repository.readDiff(source) }).catch(
        (error) => {
          throw error instanceof BuildFailedError ? new IncrementalApplyError() : error;
        },
      );
      await this.#runStep(pendingBuild, this.#profile.run, { env: DEPENDENCY_RECORD_ENV });
      return pendingBuild;
    });
  }

  async #runStep(
    pendingBuild: PendingBuild,
    command: string,
    options: Pick<SandboxCommand, "input" | "env"> = {},
  ): Promise<void> {
    const { sandbox, progress, signal } = this.#context;
    const onOutput = (text: string): void => {
      progress.log(text);
      pendingBuild.log += text;
    };
    onOutput(`$ ${command}\n`);
    const { layers, upperLayer } = pendingBuild;
    const timeoutSeconds = this.#profile.timeout;
    const env = { ...options.env, ...this.#profile.env };
    const commandResult = await sandbox.run({
      ...options,
      command,
      env,
      layers,
      upperLayer,
      timeoutSeconds,
      signal,
      onOutput,
    });
    if (commandResult.failure) throw new BuildFailedError(commandResult);
  }

  /** A build enters the cache by one rename, so a killed runner never leaves a partial entry. */
  async #ensureCachedBuild(key: string[], build: () => Promise<PendingBuild>): Promise<CacheEntry> {
    const { cacheLocks, signal } = this.#context;
    const entry = await cacheLocks.acquireEntry(`build-${hashJson(this.#profileKey, key)}`);
    if (existsSync(entry.contentPath)) return entry;
    await entry.withWriteLock(signal, async () => {
      if (existsSync(entry.contentPath)) return;
      this.hasBuilt = true;
      const pendingBuild = await withMachineLock("shared", signal, build);
      await writeFile(entry.logPath, pendingBuild.log);
      await rename(pendingBuild.upperLayer, entry.contentPath);
    });
    return entry;
  }
}
