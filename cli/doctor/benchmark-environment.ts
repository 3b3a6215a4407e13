// Checks for sources of benchmark noise. Noise does not make verdicts wrong, but makes more of them inconclusive.
import { pbkdf2Sync } from "node:crypto";
import { globSync, readFileSync } from "node:fs";
import { availableParallelism, loadavg } from "node:os";
import { computeMedian } from "@/lib/statistics/signed-rank";
import { formatCount } from "@/lib/util/text";
import { type CheckResult, createCheckResult } from "./check-result";

const CPU_SYSFS_PATH = "/sys/devices/system/cpu";
const MAX_NOISE_RATIO = 0.03;
const NOISE_SAMPLE_COUNT = 25;

/** Returns the contents of each file that matches `pattern`. */
export type GlobReader = (pattern: string) => string[];

export const readMatchingFiles: GlobReader = (pattern) =>
  globSync(pattern).map((path) => readFileSync(path, "utf8").trim());

export function checkBenchmarkEnvironment(
  readFiles: GlobReader,
  coreCount = availableParallelism(),
  [load = 0] = loadavg(),
): CheckResult[] {
  const governors = [...new Set(readFiles(`${CPU_SYSFS_PATH}/cpu*/cpufreq/scaling_governor`))];
  const hasBoost =
    readFiles(`${CPU_SYSFS_PATH}/intel_pstate/no_turbo`)[0] === "0" ||
    readFiles(`${CPU_SYSFS_PATH}/cpufreq/boost`)[0] === "1";
  const isVirtual = /^flags.*\bhypervisor\b/m.test(readFiles("/proc/cpuinfo").join());
  const hasSmt = readFiles(`${CPU_SYSFS_PATH}/smt/active`)[0] === "1";
  const isOnBattery = readFiles("/sys/class/power_supply/BAT*/status").includes("Discharging");
  const readMeminfoKib = (name: string): number =>
    Number(new RegExp(`^${name}: *(\\d+)`, "m").exec(readFiles("/proc/meminfo").join())?.[1] ?? 0);
  const [swappedMib, freeMib] = [
    Math.round((readMeminfoKib("SwapTotal") - readMeminfoKib("SwapFree")) / 1024),
    Math.round(readMeminfoKib("MemAvailable") / 1024),
  ];
  return [
    createCheckResult(
      "Cores",
      formatCount(coreCount, "core"),
      coreCount < 4 && "Use 4 or more to see contention between clients.",
    ),
    createCheckResult(
      "Other work",
      `load ${load.toFixed(1)}`,
      load > 0.5 && "Stop other programs, or give the runner a machine of its own.",
    ),
    createCheckResult(
      "Memory",
      `${freeMib} MiB free, ${swappedMib} MiB swapped`,
      (freeMib < 2048 || swappedMib > 256) && "Free or add memory, and run `swapoff -a`.",
    ),
    createCheckResult(
      "Hardware",
      isVirtual ? "a virtual machine" : "bare metal",
      isVirtual && "Other guests add noise: prefer bare metal, or dedicated cores.",
    ),
    createCheckResult(
      "CPU governor",
      governors.join(", ") || "not visible",
      governors.some((name) => name !== "performance") && "Run `cpupower frequency-set -g performance`.",
    ),
    createCheckResult(
      "Turbo",
      hasBoost ? "on" : "off, or not visible",
      hasBoost && `Write 1 to ${CPU_SYSFS_PATH}/intel_pstate/no_turbo, or 0 to ${CPU_SYSFS_PATH}/cpufreq/boost.`,
    ),
    createCheckResult(
      "Hyper-threading",
      hasSmt ? "on" : "off",
      hasSmt && `Write off to ${CPU_SYSFS_PATH}/smt/control.`,
    ),
    createCheckResult("Power", isOnBattery ? "on battery" : "mains", isOnBattery && "Plug it in."),
  ];
}

/** Times a fixed CPU workload repeatedly, and reports its relative deviation. */
export function measureTimingNoise(): CheckResult {
  const durations = Array.from({ length: NOISE_SAMPLE_COUNT }, () => {
    const start = performance.now();
    pbkdf2Sync("work", "salt", 100_000, 32, "sha256");
    return performance.now() - start;
  });
  const medianDuration = computeMedian(durations);
  const noiseRatio = Math.sqrt(
    durations.reduce((sum, duration) => sum + (duration / medianDuration - 1) ** 2, 0) / NOISE_SAMPLE_COUNT,
  );
  return createCheckResult(
    "Noise",
    `a fixed workload's time varies by ${(100 * noiseRatio).toFixed(1)}%`,
    noiseRatio > MAX_NOISE_RATIO && "Small effects will be inconclusive. Fix the warnings above.",
  );
}
