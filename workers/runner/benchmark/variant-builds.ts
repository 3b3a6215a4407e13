import type { GitRevision } from "@/lib/runner-protocol/jobs";
import { hashJson } from "@/lib/util/hash";
import { type Builder, BuildFailedError } from "../builder";
import type { JobContext } from "../job-context";
import { SampleFailedError } from "./rounds";

/** The built trees of one job, each with or without a variant's patch. */
export class VariantBuilds {
  readonly #context: JobContext;
  readonly #builder: Builder;
  readonly #base: GitRevision;
  readonly #resultsByKey = new Map<string, string[] | SampleFailedError>();

  constructor(context: JobContext, builder: Builder, base: GitRevision) {
    this.#context = context;
    this.#builder = builder;
    this.#base = base;
  }

  async ensureBuild(revision: GitRevision, patch: string): Promise<void> {
    const key = hashJson(revision.tree, patch);
    if (!this.#resultsByKey.has(key)) this.#resultsByKey.set(key, await this.#build(revision, patch));
  }

  /** Requires an earlier `ensureBuild` for `tree` and `patch`. Throws the error of a failed build. */
  getLayers(tree: string, patch: string): string[] {
    const layers = this.#resultsByKey.get(hashJson(tree, patch));
    if (!layers) throw new Error(`Tree ${tree} has not been built. Call ensureBuild first.`);
    if (layers instanceof SampleFailedError) throw layers;
    return layers;
  }

  async #build(revision: GitRevision, patch: string): Promise<string[] | SampleFailedError> {
    const { repository, sandbox } = this.#context;
    const base = this.#base;
    if (patch) await repository.fetchCommits({ base, head: revision });
    const head = patch
      ? await repository.commitDiff(revision, patch, await sandbox.createScratchDirectory())
      : revision;
    if ("rejection" in head) return new SampleFailedError(`The variant's patch does not apply.\n${head.rejection}`);
    try {
      return await this.#builder.ensureLayers({ base, head });
    } catch (error) {
      if (!(error instanceof BuildFailedError)) throw error;
      if (head.tree === base.tree) throw new Error(`The base does not build: ${error.message}`);
      return new SampleFailedError(`The build for benchmarks failed: ${error.message}`);
    }
  }
}
