import type { Benchmark, PgbenchOptions } from "@/lib/definitions/benchmark";
import type { BenchmarkParams } from "@/lib/definitions/scenarios";
import type { Sample } from "./rounds";

/** The inputs of the setup step. Arms with the same build and an equal config share their data. */
export interface SetupConfig extends Pick<Benchmark, "setup" | "database"> {
  settings: BenchmarkParams;
  env: Record<string, string>;
  /** Options for `pgbench -i`. */
  init: string | null;
}

/** A benchmark with one parameter set and one variant substituted. */
export interface SampleConfig extends SetupConfig, Pick<Benchmark, "before" | "run" | "repeat" | "metrics" | "cache"> {
  pgbench: PgbenchOptions;
}

/** A bash script for the sandbox, and the files to write to /job. The script may store data in /data. */
export interface SandboxScript {
  bash: string;
  files: Record<string, string>;
}

/** Builds the sandbox scripts for one kind of benchmark, and parses their output. */
export interface BenchmarkDriver {
  buildSetupScript(config: SetupConfig): SandboxScript;
  /** The script prints the clock before its warm-up, and before and after its runs. */
  buildSampleScript(config: SampleConfig): SandboxScript;
  /** Whether the sample script includes a warm-up. If not, the first sample of a warm benchmark is discarded. */
  hasOwnWarmUp: boolean;
  /** The name of the processes to include in a flame graph, or null for all processes. */
  profiledProcessName: string | null;
  parseSample(stdout: string, config: SampleConfig): Omit<Sample, "timestamps">;
}

export const SECTION_MARKER = "@patchbench-";
export const PRINT_CLOCK_COMMAND = `echo ${SECTION_MARKER}clock; date +%s.%N`;
/** The relink runs concurrently with the part of a sample's script before this command. */
export const WAIT_FOR_RELINK_COMMAND = "wait $relinking";
/** Evicts the files named on standard input from the page cache. This needs no privileges. */
export const EVICT_PAGE_CACHE_COMMAND = "xargs -0 -r -P $JOBS -I {} dd if={} iflag=nocache count=0 status=none";
