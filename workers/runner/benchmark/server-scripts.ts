import {
  EVICT_PAGE_CACHE_COMMAND,
  type SampleConfig,
  type SandboxScript,
  type SetupConfig,
  WAIT_FOR_RELINK_COMMAND,
} from "./driver";

export const INITDB_COMMAND =
  "initdb --auth=trust --username=postgres --no-sync --no-locale --encoding=UTF8 >/dev/null";

function buildScriptPrelude({ database }: SetupConfig): string {
  return `
export PATH="$PATCHBENCH_BINDIR:$PATH" PGDATA=/data/live PGHOST=/data PGUSER=postgres
export PGDATABASE=${database === "regression" ? "regression" : "postgres"}
sql() { psql -XqAt -v ON_ERROR_STOP=1 "$@"; }
# Avoids pg_ctl, which polls only ten times a second.
start() {
  postgres -h '' -k /data -c config_file=/job/postgresql.conf "$@" &>>/data/server.log &
  server=$!
  until grep -qs ^ready /data/live/postmaster.pid; do
    kill -0 $server 2>/dev/null || { grep -v 'LOG:  \\(starting\\|listening\\)' /data/server.log >&2; return 1; }
    sleep 0.01
  done
}
stop() { kill -$1 $server; wait $server; }
# Prints the cause of a crash, since a client reports only the lost connection.
trap '[ $? = 0 ] || { sleep 0.2; grep -s -m 3 -E "TRAP:|PANIC:|terminated by signal" /data/server.log >&2; }' EXIT
rm -f /data/server.log /data/.s.PGSQL.*
`;
}

function buildConfigFiles({ settings }: SetupConfig): Record<string, string> {
  const escapeValue = (value: unknown): string => String(value).replace(/['\\]/g, "$&$&").replaceAll("\n", "\\n");
  const lines = Object.entries(settings).map(([name, value]) => `${name} = '${escapeValue(value)}'\n`);
  return { "postgresql.conf": `include '/data/live/postgresql.conf'\n${lines.join("")}` };
}

// Some tests fail under a benchmark's settings, but the database is still usable.
const RUN_REGRESSION_SCRIPT = `
PGDATABASE=postgres sh /job/regression.sh >/data/regress.log 2>&1 ||
  sql -c '' || { tail -n 6 /data/regress.log >&2; exit 1; }`;

export function buildServerSetupScript(config: SetupConfig): SandboxScript {
  const { setup, database, init } = config;
  return {
    files: { ...buildConfigFiles(config), "setup.sql": setup, init: init ?? "" },
    bash: `${buildScriptPrelude(config)}
${INITDB_COMMAND}
start
${database === "regression" ? RUN_REGRESSION_SCRIPT : ""}
${init === null ? "" : "xargs pgbench --initialize --quiet </job/init"}
sql -o /dev/null -f /job/setup.sql
stop INT
cp -a --reflink=auto /data/live /data/prepared
sync -f /data
touch /data/restored`,
  };
}

// Only files that a sample changed are copied again. They are synced, or the first commit's time would include that.
const DELETE_CHANGED_FILES_COMMAND =
  "find /data/live -mindepth 1 -cnewer /data/restored \\( ! -type d -o -empty \\) -delete";
const RESTORE_DATA_SCRIPT = `
${DELETE_CHANGED_FILES_COMMAND}
cp -au --reflink=auto /data/prepared/. /data/live
find /data/live -type f -cnewer /data/restored -exec sync {} +
touch /data/restored`;
const FIND_NON_TEMPLATE_FILES_PREFIX = "find /data/live \\( -path '*/base/1' -o -path '*/base/4' \\) -prune -o";

/** Runs each pass against a new server, on the data as the setup left it. */
export function buildServerSampleScript(
  config: SampleConfig,
  passes: readonly string[],
  files: SandboxScript["files"] = {},
): SandboxScript {
  const wrapPassWithServer = (pass: string): string => `${RESTORE_DATA_SCRIPT}
${config.cache === "cold" ? `${FIND_NON_TEMPLATE_FILES_PREFIX} -type f -size +0 -print0 | ${EVICT_PAGE_CACHE_COMMAND}` : ""}
${WAIT_FOR_RELINK_COMMAND}
start
${pass}
stop QUIT || true
${DELETE_CHANGED_FILES_COMMAND}`;
  return {
    files: { ...buildConfigFiles(config), "before.sql": config.before, "run.sql": config.run, ...files },
    bash: buildScriptPrelude(config) + passes.map(wrapPassWithServer).join("\n"),
  };
}
