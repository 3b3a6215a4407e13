import { join } from "node:path";
import { execa } from "execa";
import type { FlameJob } from "@/lib/runner-protocol/jobs";
import type { FlameResult } from "@/lib/runner-protocol/reports";
import { getLastLines } from "@/lib/util/sanitize";
import { BenchmarkSampler } from "../benchmark/benchmark-sampler";
import { CallTree } from "../benchmark/call-tree";
import type { SampleSubject } from "../benchmark/rounds";
import type { JobContext } from "../job-context";
import { withMachineLock } from "../locks";
import { removeSandboxDirectory } from "../sandbox/sandbox";
import { setSandboxOwner } from "../sandbox/sandbox-user";

const SAMPLING_FREQUENCY_HZ = 1999;
const RECORDING_LIMITS = { stacks: 4000, rounds: 10, seconds: 60 };

// perf's default clock stops while the machine is suspended. Without build IDs, perf opens none of the executables.
const PERF_RECORD_COMMAND =
  `perf record -q -e cpu-clock:u -F ${SAMPLING_FREQUENCY_HZ} -g -k CLOCK_REALTIME -B -N --max-size 1G -o`.split(" ");
const FOLD_STACKS_SCRIPT = `
set -o pipefail
perf script -f -i /profile/perf.data --no-inline -F comm,ip,sym --time "$WINDOW" \${ONLY:+--comms "$ONLY"} |
  awk 'BEGIN { RS = ""; FS = "\\n" }
    { stack = $1; sub(/^ +/, "", stack); sub(/ +$/, "", stack)
      for (i = NF; i > 1; i--) { name = $i; sub(/^[ \\t]*[0-9a-f]+ /, "", name); if (name != "[unknown]") stack = stack "\\t" name }
      counts[stack]++ }
    END { for (stack in counts) print counts[stack], stack }'`;

interface ProfileRecording {
  foldedStacks: string;
  stackCount: number;
  /** pgbench runs for a fixed time, and so does more work on the faster side. */
  throughput: number;
}

async function assertPerfCanRecord({ sandbox }: JobContext): Promise<void> {
  const [program = "", ...args] = [
    ...PERF_RECORD_COMMAND,
    join(await sandbox.createScratchDirectory(), "perf.data"),
    "--",
    "true",
  ];
  if (!(await execa(program, args, { reject: false })).failed) return;
  throw new Error(
    "perf is not permitted to record on this runner. Set kernel.perf_event_paranoid to 1, or give the runner CAP_PERFMON.",
  );
}

/** perf records outside the sandbox, with the runner's privileges, and reads the patch's executables only inside it. */
async function recordProfile(
  context: JobContext,
  sampler: BenchmarkSampler,
  subject: SampleSubject,
): Promise<ProfileRecording> {
  const { sandbox, signal } = context;
  const profileDirectory = await sandbox.createScratchDirectory();
  const wrapperCommand = [...PERF_RECORD_COMMAND, join(profileDirectory, "perf.data"), "--"];
  const { timestamps, transactionsPerSecond = 1 } = await sampler.takeSample(subject, { wrapperCommand });
  await setSandboxOwner(profileDirectory);
  const { failure, stdout, stderr } = await sandbox.run({
    command: 'exec bash -c "$FOLD_STACKS_SCRIPT"',
    env: {
      FOLD_STACKS_SCRIPT,
      WINDOW: `${timestamps.start},${timestamps.end}`,
      ONLY: sampler.driver.profiledProcessName ?? "",
    },
    layers: await sampler.ensureLayers(subject),
    bindMounts: { "/profile": profileDirectory },
    timeoutSeconds: 600,
    signal,
  });
  await removeSandboxDirectory(profileDirectory);
  if (failure) throw new Error(`Reading the profile ${failure}.\n${getLastLines(stderr, 4)}`);
  const stackCount = (stdout.match(/^\d+/gm) ?? []).reduce((sum, count) => sum + Number(count), 0);
  return { foldedStacks: stdout, stackCount, throughput: transactionsPerSecond };
}

export async function runFlameJob(context: JobContext, job: FlameJob): Promise<FlameResult> {
  const { source, params, variant } = job;
  const sampler = await BenchmarkSampler.create(context, job, source.base);
  await assertPerfCanRecord(context);
  const baselineArm = await sampler.prepareBaselineArm(source.base, { params, variant });
  const { tree } = await sampler.prepareArm(source.head, { params, variant });

  const rounds: Record<"base" | "version", ProfileRecording>[] = [];
  const deadline = Date.now() + RECORDING_LIMITS.seconds * 1000;
  let stackCount = 0;
  do {
    context.progress.setActivity(`recording, round ${rounds.length + 1}`);
    await withMachineLock("exclusive", context.signal, async () => {
      const base = await recordProfile(context, sampler, { ...baselineArm, params });
      const version = await recordProfile(context, sampler, { tree, variant, params });
      rounds.push({ base, version });
      stackCount += Math.min(base.stackCount, version.stackCount);
    });
  } while (stackCount < RECORDING_LIMITS.stacks && rounds.length < RECORDING_LIMITS.rounds && Date.now() < deadline);

  const callTree = new CallTree();
  const millisecondsPerStack = 1000 / SAMPLING_FREQUENCY_HZ / rounds.length;
  for (const { base, version } of rounds) {
    callTree.addFoldedStacks("base", base.foldedStacks, millisecondsPerStack);
    callTree.addFoldedStacks(
      "version",
      version.foldedStacks,
      (millisecondsPerStack * base.throughput) / version.throughput || millisecondsPerStack,
    );
  }
  return { kind: "flame", machine: sampler.machine, baseVariant: baselineArm.variant, frames: callTree.toFrames() };
}
