import { LIMITS } from "@/lib/config/limits";
import { truncateText } from "@/lib/util/sanitize";
import { buildBufferPasses, parseBufferCounts } from "./buffer-count";
import { type BenchmarkDriver, PRINT_CLOCK_COMMAND, type SampleConfig, SECTION_MARKER } from "./driver";
import type { Sample } from "./rounds";
import { computeMetricMedians, extractSections, parseLastNumber } from "./sample-output";
import { buildServerSampleScript, buildServerSetupScript } from "./server-scripts";
import { canBypassReadOnly, chooseWarmUpMode } from "./warm-up";

/** The warm-up runs in the sample's own connection, so that the backend's caches are warm too. */
function buildWarmUpLines(config: SampleConfig): string[] {
  const mode = chooseWarmUpMode(config);
  if (mode === "none") return [];
  const skipsBefore = mode === "read-only" && canBypassReadOnly(config.before);
  const lines = [...(skipsBefore ? [] : ["\\i /job/before.sql"]), "\\i /job/run.sql", "rollback;", "discard all;"];
  const readOnlyLines = ["\\unset ON_ERROR_STOP", "set default_transaction_read_only = on;"];
  return [
    `\\warn ${SECTION_MARKER}ignore`,
    ...(mode === "read-write" ? [] : readOnlyLines),
    ...lines,
    "\\set ON_ERROR_STOP on",
    `\\warn ${SECTION_MARKER}end-ignore`,
  ];
}

/** `\\o` redirects only the rows. `\\echo` and `\\timing` still print to standard output. */
function buildRunLines({ metrics }: SampleConfig, runIndex: number): string[] {
  const hasMemory = metrics.includes("peak-memory");
  const keepsRows = runIndex === 0 || metrics.includes("value");
  return [
    ...(hasMemory ? ["copy (select 5) to '/proc/self/clear_refs';"] : []),
    `\\o ${keepsRows ? `/tmp/rows.${String(runIndex).padStart(4, "0")}` : "/dev/null"}`,
    ...[`\\echo ${SECTION_MARKER}timing`, "\\timing on", "\\i /job/run.sql", "\\timing off", "\\o"],
    ...(hasMemory ? [`\\echo ${SECTION_MARKER}memory`, "select pg_read_file('/proc/self/status');"] : []),
    "\\o /dev/null",
  ];
}

function buildSessionSql(config: SampleConfig, getRunLines: (runIndex: number) => string[], clockCommand = ""): string {
  const runLines = Array.from({ length: config.repeat }, (_, runIndex) => getRunLines(runIndex)).flat();
  const warmUpLines = buildWarmUpLines(config);
  return [
    "\\o /dev/null",
    clockCommand,
    ...warmUpLines,
    "\\i /job/before.sql",
    clockCommand,
    ...runLines,
    clockCommand,
  ].join("\n");
}

function sumTimingMilliseconds(timing: string): number {
  const times = Array.from(timing.matchAll(/^Time: ([\d.]+) ms/gm), ([, time]) => Number(time));
  return times.length > 0 ? times.reduce((sum, time) => sum + time) : Number.NaN;
}

/** The kernel's peak (VmHWM) includes shared buffers and program text. They only grow, so they can be subtracted. */
function parsePeakPrivateKib(status: string): number {
  const parseKibField = (name: string): number => Number(new RegExp(`^${name}:\\s*(\\d+)`, "m").exec(status)?.[1]);
  return Math.max(
    parseKibField("RssAnon"),
    parseKibField("VmHWM") - parseKibField("RssShmem") - parseKibField("RssFile"),
  );
}

// Sorted, since a query without ORDER BY may return its rows in any order.
const PRINT_ROWS_SCRIPT = `
LC_ALL=C sort -o /tmp/rows.0000 /tmp/rows.0000
echo ${SECTION_MARKER}rows; wc -l </tmp/rows.0000; md5sum </tmp/rows.0000; head -n 20 /tmp/rows.0000 | head -c 2000`;
const PRINT_VALUES_SCRIPT = `for rows in /tmp/rows.*; do echo ${SECTION_MARKER}output; tail -c 16384 "$rows"; done`;

function parseRowSummary(section: string): Sample["rows"] {
  const [count, digest = "", ...firstRows] = section.split("\n");
  return { count: Number(count) || 0, digest: digest.slice(0, 32), first: firstRows.join("\n").trimEnd() };
}

export const sqlDriver: BenchmarkDriver = {
  hasOwnWarmUp: true,
  profiledProcessName: "postgres",

  buildSetupScript: buildServerSetupScript,

  // Plans and buffer counts are collected in separate passes, since a run may write.
  buildSampleScript(config) {
    const { metrics } = config;
    const bufferPasses = metrics.includes("buffers")
      ? buildBufferPasses(config, (line) => buildSessionSql(config, () => [line]))
      : [];
    const passes = [
      ...bufferPasses.map(({ bash }) => bash),
      `sql -f /job/sample.sql\n${metrics.includes("value") ? PRINT_VALUES_SCRIPT : PRINT_ROWS_SCRIPT}`,
    ];
    return buildServerSampleScript(config, passes, {
      ...Object.fromEntries(bufferPasses.flatMap(({ files }) => Object.entries(files))),
      "sample.sql": buildSessionSql(
        config,
        (runIndex) => buildRunLines(config, runIndex),
        `\\! ${PRINT_CLOCK_COMMAND}`,
      ),
    });
  },

  parseSample(stdout, config) {
    const plans = extractSections(stdout, "plan");
    return {
      metricValues: computeMetricMedians(config, {
        time: () => extractSections(stdout, "timing").map(sumTimingMilliseconds),
        buffers: () => parseBufferCounts(stdout),
        "peak-memory": () => extractSections(stdout, "memory").map(parsePeakPrivateKib),
        value: () => extractSections(stdout, "output").map(parseLastNumber),
      }),
      rows: extractSections(stdout, "rows").map(parseRowSummary)[0],
      plan: plans[0] && truncateText(plans[0].trimEnd(), LIMITS.planChars),
    };
  },
};
