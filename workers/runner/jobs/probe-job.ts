import { join } from "node:path";
import { LIMITS } from "@/lib/config/limits";
import { detectProbeKind, type ProbeKind } from "@/lib/definitions/probe-kinds";
import type { ProbeJob } from "@/lib/runner-protocol/jobs";
import type { ProbeResult } from "@/lib/runner-protocol/reports";
import { computeSha256 } from "@/lib/util/hash";
import { getLastLines, truncateText } from "@/lib/util/sanitize";
import { INITDB_COMMAND } from "../benchmark/server-scripts";
import { Builder, getBinDirectory } from "../builder";
import type { JobContext } from "../job-context";
import { withMachineLock } from "../locks";
import { PROBE_CRASH_START_PATTERN } from "../reports/crash";
import { writeSandboxFile } from "../sandbox/sandbox-user";
import { findCrash, PRELOAD_SIGNAL_HANDLER_SCRIPT } from "./backtrace";

const PROBE_START_MARKER = "@patchbench-probe\n";

const SERVER_PATHS = { logs: "/tmp/probe/log", program: "/tmp/probe/postgres" };

const START_SERVER_SCRIPT = `
export PGDATA=/tmp/probe/data PGHOST=/tmp/probe PGUSER=postgres PGDATABASE=postgres
${INITDB_COMMAND}
echo "fsync = off
listen_addresses = ''
unix_socket_directories = '$PGHOST'
max_prepared_transactions = 10" >>$PGDATA/postgresql.conf
ln -s "$(command -v postgres)" ${SERVER_PATHS.program}
( ${PRELOAD_SIGNAL_HANDLER_SCRIPT}
  # AddressSanitizer refuses to start after another preloaded library, unless it is told not to check.
  export ASAN_OPTIONS=verify_asan_link_order=0:$ASAN_OPTIONS
  pg_ctl --silent --log=${SERVER_PATHS.logs} start
) || { tail ${SERVER_PATHS.logs}; exit 1; }`;

const CLIENT_COMMANDS: Record<ProbeKind, string> = {
  sql: "psql -X -a -q </job/script",
  spec: "isolationtester dbname=postgres </job/script",
  sh: "if head -c 2 /job/script | grep -q '#!'; then /job/script; else bash /job/script; fi </dev/null",
};

const REQUIRED_PROGRAMS: Record<ProbeKind, string> = { sql: "initdb psql", spec: "initdb isolationtester", sh: "" };

function buildProbeScript({ name, script, probing }: ProbeJob): string {
  const kind = detectProbeKind(name) ?? "sh";
  // A shell script gets a server if the build has one, unless it runs initdb itself.
  const needsServerCondition = kind !== "sh" ? "true" : /\binitdb\b/.test(script) ? "false" : "is_in_build initdb";
  return `
set -e
system_path=$PATH PATH="$PATCHBENCH_BINDIR:$PATH"
is_in_build() { (PATH=\${PATH%":$system_path"}; command -v "$1" >/dev/null); }
${probing.prepare ?? ""}
for program in ${REQUIRED_PROGRAMS[kind]}; do
  is_in_build $program || { echo "The build has no $program. The recipe's bindir or [probe] must put it on the PATH."; exit 1; }
done
mkdir /tmp/probe
if ${needsServerCondition}; then ${START_SERVER_SCRIPT}
fi
set +e
chmod +x /job/script
printf '${PROBE_START_MARKER}'
{ ${CLIENT_COMMANDS[kind]}; } 2>&1 || echo "[exit status $?]"
# The log of a crash is complete only once the server has stopped.
if [ -e ${SERVER_PATHS.logs} ]; then pg_ctl --silent stop >/dev/null 2>&1; fi
exit 0`;
}

export async function runProbeJob(context: JobContext, job: ProbeJob): Promise<ProbeResult> {
  const { sandbox, progress, signal } = context;
  const layers = await (await Builder.create(context, job.profile)).ensureLayers(job.source);
  const jobDirectory = await sandbox.createScratchDirectory();
  const upperLayer = await sandbox.createScratchDirectory();
  await writeSandboxFile(join(jobDirectory, "script"), `${job.script.trimEnd()}\n`);
  progress.setActivity(`running ${job.name.slice(0, 100)}`);
  const commandResult = await withMachineLock("shared", signal, () =>
    sandbox.run({
      command: buildProbeScript(job),
      env: { PATCHBENCH_BINDIR: getBinDirectory(job.profile) },
      bindMounts: { "/job": jobDirectory },
      timeoutSeconds: job.probing.timeout,
      layers,
      upperLayer,
      signal,
      onOutput: (text) => progress.log(text),
    }),
  );
  const markerIndex = commandResult.stdout.indexOf(PROBE_START_MARKER);
  const output = markerIndex < 0 ? "" : commandResult.stdout.slice(markerIndex + PROBE_START_MARKER.length);
  const unfinished =
    markerIndex < 0
      ? `The probe's set-up ${commandResult.failure ?? "ended early"}.\n${getLastLines(commandResult.output, 8)}`
      : commandResult.failure && `The probe ${commandResult.failure}.`;
  // A script that succeeds may print data that looks like a crash message.
  const failedOutput = /\[exit status \d+\]\n?$/.test(output) ? output : "";
  const crash = await findCrash(
    context,
    SERVER_PATHS,
    [...layers, upperLayer],
    failedOutput,
    PROBE_CRASH_START_PATTERN,
  );
  return {
    kind: "probe",
    crash: crash && truncateText(crash.report, LIMITS.probeOutputChars),
    output: truncateText(output, LIMITS.probeOutputChars),
    digest: computeSha256(output + (unfinished ?? "")),
    unfinished,
    wasRefused: (detectProbeKind(job.name) === "spec" ? /^\[exit status 1\]$/m : /^\[exit status 12[67]\]$/m).test(
      output,
    ),
  };
}
