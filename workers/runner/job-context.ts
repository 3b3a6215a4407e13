import type { BenchmarkResult } from "@/lib/runner-protocol/reports";
import type { CacheLockSet } from "./cache/cache";
import type { SourceRepository } from "./cache/source-repository";
import type { Sandbox } from "./sandbox/sandbox";

export interface ProgressReporter {
  log(text: string): void;
  setActivity(text: string): void;
  setPartialResult(result: BenchmarkResult): void;
}

/** The resources available to a running job. */
export interface JobContext {
  cacheLocks: CacheLockSet;
  sandbox: Sandbox;
  repository: SourceRepository;
  progress: ProgressReporter;
  signal: AbortSignal;
}
