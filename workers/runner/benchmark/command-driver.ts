import {
  type BenchmarkDriver,
  EVICT_PAGE_CACHE_COMMAND,
  PRINT_CLOCK_COMMAND,
  SECTION_MARKER,
  WAIT_FOR_RELINK_COMMAND,
} from "./driver";
import { computeMetricMedians, extractSections, parseLastNumber } from "./sample-output";

export const commandDriver: BenchmarkDriver = {
  hasOwnWarmUp: false,
  profiledProcessName: null,

  buildSetupScript: ({ setup }) => ({ bash: "sh -e /job/setup.sh", files: { "setup.sh": setup } }),

  // The clock is read inside the sandbox, so that the time excludes its startup.
  buildSampleScript({ before, run, repeat, metrics, cache }) {
    const [hasValue, hasMemory] = [metrics.includes("value"), metrics.includes("peak-memory")];
    return {
      files: { "before.sh": before, "run.sh": run },
      bash: `
${WAIT_FOR_RELINK_COMMAND}
sh -e /job/before.sh >&2
${cache === "cold" ? `sync; find /work /data -type f -size +0 -readable -print0 | ${EVICT_PAGE_CACHE_COMMAND}` : ""}
${PRINT_CLOCK_COMMAND}
for ((run = 0; run < ${repeat}; run++)); do
  start=\${EPOCHREALTIME/[.,]/}
  ${hasMemory ? "command time -f %M -o /data/memory" : ""} sh -e /job/run.sh >${hasValue ? "/data/output" : "/dev/null"}
  end=\${EPOCHREALTIME/[.,]/}
  printf '${SECTION_MARKER}microseconds\\n%s\\n' $((end - start))
  ${hasValue ? `echo ${SECTION_MARKER}output; tail -c 16384 /data/output` : ""}
  ${hasMemory ? `echo ${SECTION_MARKER}memory; cat /data/memory` : ""}
done
${PRINT_CLOCK_COMMAND}`,
    };
  },

  parseSample: (stdout, config) => ({
    metricValues: computeMetricMedians(config, {
      time: () => extractSections(stdout, "microseconds").map((section) => Number(section) / 1000),
      "peak-memory": () => extractSections(stdout, "memory").map(Number),
      value: () => extractSections(stdout, "output").map(parseLastNumber),
    }),
  }),
};
