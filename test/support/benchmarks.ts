import { execaSync } from "execa";

/** Some kernels restrict perf to root. */
export const canUsePerf = !execaSync("perf", ["stat", "-e", "cpu-clock:u", "true"], { reject: false }).failed;

/** Reports the value in the file `cost`. It has no variance, so two rounds yield a verdict. */
export const createCostBenchmark = (extraToml = "", name = "Cost") =>
  `name = "${name}"\nkind = "command"\nrun = "cat cost"\nmetrics = ["value"]\n${extraToml}`;

/** Adds a benchmark, waits for the series to finish, and returns the series. */
export async function runBenchmark(server, seriesId, source) {
  await server.runCommand("bench", "add", seriesId, server.writeFile(source));
  return server.waitForSeries(seriesId);
}

export const summarizeBenchmarkResults = ({ benchmarks }) =>
  benchmarks.map(({ base, value, verdict }) => [base, value, verdict]);
