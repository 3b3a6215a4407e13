import { type BenchmarkDriver, PRINT_CLOCK_COMMAND, type SampleConfig, SECTION_MARKER } from "./driver";
import { computeMetricMedians, extractSections } from "./sample-output";
import { buildServerSampleScript, buildServerSetupScript } from "./server-scripts";
import { chooseWarmUpMode } from "./warm-up";

const RUN_BEFORE_SQL_COMMAND = "sql -o /dev/null -f /job/before.sql >&2";
// A custom script's :scale is 1 unless pgbench is given -s.
const SCALE_OPTION = `-s $(sql -c "select greatest(count(*), 1) from pgbench_branches" 2>/dev/null || echo 1)`;

function buildPgbenchScript(config: SampleConfig): string {
  const { builtin, clients, protocol, seconds } = config.pgbench;
  const scriptOptions = builtin ? `-b ${builtin}` : `-f /job/run.sql ${config.init === null ? "" : SCALE_OPTION}`;
  const warmUpCommands = {
    none: "",
    "read-write": `${RUN_BEFORE_SQL_COMMAND}\nbench -T 1 >/dev/null`,
    "read-only": "PGOPTIONS='-c default_transaction_read_only=on' bench -T 1 &>/dev/null || true",
  };
  return `
options="-n -c ${clients} -j $((${clients} < JOBS ? ${clients} : JOBS)) -M ${protocol} ${scriptOptions}"
bench() { pgbench $options "$@"; }
${PRINT_CLOCK_COMMAND}
${warmUpCommands[chooseWarmUpMode(config)]}
${RUN_BEFORE_SQL_COMMAND}
${PRINT_CLOCK_COMMAND}
for ((run = 0; run < ${config.repeat}; run++)); do echo ${SECTION_MARKER}pgbench; bench -T ${seconds}; done
${PRINT_CLOCK_COMMAND}`;
}

export const pgbenchDriver: BenchmarkDriver = {
  hasOwnWarmUp: true,
  profiledProcessName: "postgres",

  buildSetupScript: buildServerSetupScript,

  buildSampleScript: (config) => buildServerSampleScript(config, [buildPgbenchScript(config)]),

  parseSample(stdout, config) {
    const rates = extractSections(stdout, "pgbench").map((report) =>
      Number(report.match(/(?<=^tps = )[\d.]+/gm)?.at(-1)),
    );
    return {
      transactionsPerSecond: rates[0],
      metricValues: computeMetricMedians(config, {
        tps: () => rates,
        // The same formula as in pgbench, but not rounded to a microsecond.
        latency: () => rates.map((rate) => (1000 * config.pgbench.clients) / rate),
      }),
    };
  },
};
