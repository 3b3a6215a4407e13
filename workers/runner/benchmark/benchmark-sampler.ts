import { randomInt } from "node:crypto";
import { release, totalmem } from "node:os";
import { join } from "node:path";
import type { Benchmark } from "@/lib/definitions/benchmark";
import { resolveVariant, type Scenario } from "@/lib/definitions/scenarios";
import {
  type BenchmarkJob,
  type FlameJob,
  type GitRevision,
  getRequiredMeasurementTools,
} from "@/lib/runner-protocol/jobs";
import type { Arm, MachineInfo } from "@/lib/runner-protocol/reports";
import { hashJson } from "@/lib/util/hash";
import { getLastLines } from "@/lib/util/sanitize";
import { Builder, getBinDirectory } from "../builder";
import { getHostInfo } from "../host-info";
import type { JobContext } from "../job-context";
import { withMachineLock } from "../locks";
import type { SandboxCommand } from "../sandbox/sandbox";
import { writeSandboxFile } from "../sandbox/sandbox-user";
import { inspectToolchain } from "../toolchain";
import { commandDriver } from "./command-driver";
import { type BenchmarkDriver, type SandboxScript, SECTION_MARKER } from "./driver";
import { pgbenchDriver } from "./pgbench-driver";
import { type Sample, SampleFailedError, type SampleSubject } from "./rounds";
import { getSampleConfig, getSetupConfig } from "./sample-config";
import { extractSections } from "./sample-output";
import { sqlDriver } from "./sql-driver";
import { VariantBuilds } from "./variant-builds";

const DRIVERS: Record<Benchmark["kind"], BenchmarkDriver> = {
  sql: sqlDriver,
  pgbench: pgbenchDriver,
  command: commandDriver,
};
const IGNORED_STDERR_PATTERN = new RegExp(
  `${SECTION_MARKER}ignore\\n[\\s\\S]*?${SECTION_MARKER}end-ignore\\n|${SECTION_MARKER}ignore\\n`,
  "g",
);

/** The script exceeded a limit, which does not mean that the build rejects the variant. */
class SampleLimitError extends SampleFailedError {}

/** A build after `setup` has run on it. */
interface PreparedArm {
  layers: string[];
  dataDirectory: string;
  env: Record<string, string>;
}

/** Takes samples of one benchmark on several builds. Each arm has its own data, loaded by its own build. */
export class BenchmarkSampler {
  readonly machine: MachineInfo;
  readonly driver: BenchmarkDriver;
  readonly #context: JobContext;
  readonly #job: BenchmarkJob | FlameJob;
  readonly #builds: VariantBuilds;
  readonly #preparedArms = new Map<string, Promise<PreparedArm>>();

  private constructor(context: JobContext, job: BenchmarkJob | FlameJob, builds: VariantBuilds, machine: MachineInfo) {
    this.machine = machine;
    this.driver = DRIVERS[job.benchmark.kind];
    this.#context = context;
    this.#job = job;
    this.#builds = builds;
  }

  static async create(context: JobContext, job: BenchmarkJob | FlameJob, base: GitRevision): Promise<BenchmarkSampler> {
    if (getRequiredMeasurementTools(job).length > 0) await inspectToolchain(context, getRequiredMeasurementTools(job));
    const builder = await Builder.create(context, job.profile);
    const systemInfo = {
      memoryBytes: totalmem(),
      kernel: release(),
      fileSystem: await context.sandbox.detectFileSystemType(),
    };
    const machine = { ...getHostInfo(), ...systemInfo, compiler: builder.compiler };
    return new BenchmarkSampler(context, job, new VariantBuilds(context, builder, base), machine);
  }

  /** Builds an arm and loads its data. If that fails, the samples of the arm fail with the same error. */
  async prepareArm(revision: GitRevision, scenario: Scenario): Promise<Arm & { isRefused: boolean }> {
    const subject = { tree: revision.tree, ...scenario };
    await this.#builds.ensureBuild(revision, resolveVariant(this.#job.benchmark, scenario).patch);
    const failure = await this.#ensurePreparedArm(subject).then(
      () => null,
      (error: unknown) => (error instanceof SampleFailedError ? error : Promise.reject(error)),
    );
    return {
      tree: revision.tree,
      variant: scenario.variant,
      isRefused: failure !== null && !(failure instanceof SampleLimitError),
    };
  }

  /** Applies the variant to the baseline too if possible, so that a patch gets no credit for what helps both arms. */
  async prepareBaselineArm(revision: GitRevision, scenario: Scenario): Promise<Arm> {
    const preparedArm = await this.prepareArm(revision, scenario);
    const { tree, variant } = preparedArm.isRefused
      ? await this.prepareArm(revision, { ...scenario, variant: null })
      : preparedArm;
    return { tree, variant };
  }

  async ensureLayers(subject: SampleSubject): Promise<string[]> {
    return (await this.#ensurePreparedArm(subject)).layers;
  }

  async takeSample(
    subject: SampleSubject,
    { shouldRelink = false, shouldCapturePlans = false, wrapperCommand = [] as readonly string[] } = {},
  ): Promise<Sample> {
    const { benchmark, profile } = this.#job;
    const metrics = benchmark.metrics.filter((metric) => shouldCapturePlans || metric !== "buffers");
    const config = getSampleConfig({ ...benchmark, metrics }, subject);
    const { bash, files } = this.driver.buildSampleScript(config);
    const relinkCommand = `SEED=${randomInt(1, 2 ** 31)} sh /job/relink.sh >&2 || { echo "The recipe's relink failed." >&2; exit 1; }`;
    const script = {
      bash: shouldRelink ? `{ ${relinkCommand}; } & relinking=$!\n${bash}` : bash,
      files: { ...files, "relink.sh": profile.relink ?? "" },
    };
    const timeoutSeconds =
      benchmark.timeout + (benchmark.kind === "pgbench" ? config.pgbench.seconds * config.repeat : 0);
    const stdout = await this.#runScript("The sample", script, await this.#ensurePreparedArm(subject), {
      wrapperCommand,
      timeoutSeconds,
    });
    const clockReadings = extractSections(stdout, "clock").map(Number.parseFloat);
    const [warmUp = 0, start = 0, end = 0] = [clockReadings[0], ...clockReadings.slice(-2)];
    return { ...this.driver.parseSample(stdout, config), timestamps: { warmUp, start, end } };
  }

  #ensurePreparedArm(subject: SampleSubject): Promise<PreparedArm> {
    const { benchmark } = this.#job;
    const key = hashJson(subject.tree, resolveVariant(benchmark, subject).patch, getSetupConfig(benchmark, subject));
    const preparedArm = this.#preparedArms.get(key) ?? this.#runSetup(subject);
    this.#preparedArms.set(key, preparedArm);
    return preparedArm;
  }

  async #runSetup(subject: SampleSubject): Promise<PreparedArm> {
    const { sandbox, signal, progress } = this.#context;
    const { benchmark, profile } = this.#job;
    const layers = this.#builds.getLayers(subject.tree, resolveVariant(benchmark, subject).patch);
    const config = getSetupConfig(benchmark, subject);
    const { env } = config;
    const upperLayer = await sandbox.createScratchDirectory();
    const dataDirectory = await sandbox.createScratchDirectory();
    const { bash, files } = this.driver.buildSetupScript(config);
    const script = { bash, files: { ...files, "regression.sh": profile.regression ?? "" } };
    progress.setActivity(`loading data set ${this.#preparedArms.size}`);
    await withMachineLock("shared", signal, () =>
      this.#runScript("The setup", script, { layers, dataDirectory, env }, { upperLayer }),
    );
    return { layers: [...layers, upperLayer], dataDirectory, env };
  }

  async #runScript(
    stepName: string,
    script: SandboxScript,
    arm: PreparedArm,
    options: Partial<SandboxCommand>,
  ): Promise<string> {
    const { sandbox, signal, progress } = this.#context;
    const { profile, benchmark } = this.#job;
    const jobDirectory = await sandbox.createScratchDirectory();
    const files = Object.entries({ ...script.files, "main.bash": script.bash });
    await Promise.all(files.map(([name, content]) => writeSandboxFile(join(jobDirectory, name), `${content}\n`)));
    const commandResult = await sandbox.run({
      command: "exec bash -e /job/main.bash",
      layers: arm.layers,
      bindMounts: { "/job": jobDirectory, "/data": arm.dataDirectory },
      env: { PATCHBENCH_BINDIR: getBinDirectory(profile), ...arm.env },
      timeoutSeconds: benchmark.timeout,
      signal,
      ...options,
    });
    if (!commandResult.failure) return commandResult.stdout;
    const stderrTail = getLastLines(
      commandResult.stderr.replace(IGNORED_STDERR_PATTERN, "").replaceAll("psql:/job/", ""),
      8,
    );
    const message = `${stepName} ${commandResult.failure}.\n${stderrTail}`.trimEnd();
    progress.log(`${message}\n`);
    throw commandResult.exceededLimit ? new SampleLimitError(message) : new SampleFailedError(message);
  }
}
