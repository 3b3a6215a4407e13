import { expect, test } from "vitest";
import { checkBenchmarkEnvironment } from "./benchmark-environment";

const getWarningNames = (files, cores, load) =>
  checkBenchmarkEnvironment(
    (pattern) => Object.entries(files).find(([suffix]) => pattern.endsWith(suffix))?.[1] ?? [],
    cores,
    [load],
  )
    .filter(({ remedy }) => remedy)
    .map(({ name }) => name);

test("a tuned machine gets no warnings, and a busy laptop gets all of them", () => {
  const tuned = {
    scaling_governor: ["performance"],
    no_turbo: ["1"],
    active: ["0"],
    meminfo: ["MemAvailable: 9000000 kB"],
    cpuinfo: ["flags: fpu"],
  };
  expect(getWarningNames(tuned, 8, 0.1)).toEqual([]);
  const laptop = {
    ...{ scaling_governor: ["performance", "powersave"], boost: ["1"], active: ["1"], status: ["Discharging"] },
    ...{
      meminfo: ["MemAvailable: 9000000 kB\nSwapTotal: 2000000 kB\nSwapFree: 1000 kB"],
      cpuinfo: ["flags: fpu hypervisor"],
    },
  };
  expect(getWarningNames(laptop, 2, 3)).toEqual([
    "Cores",
    "Other work",
    "Memory",
    "Hardware",
    "CPU governor",
    "Turbo",
    "Hyper-threading",
    "Power",
  ]);
});
