// The `buffers` metric. A read-only query is counted by its top plan node. That node leaves out triggers, and a utility
// statement has none, so pg_stat_statements counts every other statement.
import {
  canUseBuffers,
  isExplainable,
  isReadOnlyQuery,
  parseBufferCount,
  splitSqlStatements,
} from "@/lib/definitions/sql-statements";
import { type SampleConfig, type SandboxScript, SECTION_MARKER } from "./driver";
import { SampleFailedError } from "./rounds";
import { extractSections } from "./sample-output";

// A separate connection to another database, so that the session's role, transaction and caches are unaffected.
const STATISTICS_PSQL_COMMAND =
  "PGOPTIONS='-c pg_stat_statements.track=none -c default_transaction_read_only=off' psql -XqAt -v ON_ERROR_STOP=1 -d template1";

const COUNT_PASS_SCRIPT = `
${STATISTICS_PSQL_COMMAND} -c 'create extension if not exists pg_stat_statements' ||
  { echo "The buffers metric needs contrib/pg_stat_statements for a run that is not only queries. Install it in the build." >&2; exit 1; }
libraries=$(sql -c 'show shared_preload_libraries')
stop INT
start -c "shared_preload_libraries=\${libraries:+$libraries,}pg_stat_statements" -c compute_query_id=on \\
  -c pg_stat_statements.track=top -c pg_stat_statements.track_utility=on -c pg_stat_statements.track_planning=off \\
  -c pg_stat_statements.max=50000
sql -f /job/count-session.sql`;

// Returns no row if an entry was evicted, since its block counts would be missing.
const READ_STATISTICS_SQL = `
select coalesce(sum(shared_blks_hit + shared_blks_read + local_blks_hit + local_blks_read), 0) || ' blocks in '
  || coalesce(sum(calls), 0) || ' calls'
from pg_stat_statements(false) where toplevel having (select dealloc from pg_stat_statements_info) = 0;
\\o /dev/null
select pg_stat_statements_reset();`;

// Backticks keep the statistics in order with psql's own output.
const PRINT_STATISTICS_COMMAND = `\\echo Statements: \`${STATISTICS_PSQL_COMMAND} -f /job/statistics.sql\``;
const RESET_STATISTICS_COMMAND = `\\! ${STATISTICS_PSQL_COMMAND} -f /job/statistics.sql >/dev/null`;

// pg_stat_statements does not see a commit's own work, so deferred triggers are fired just before it.
const FIRE_DEFERRED_TRIGGERS_SQL = "set constraints all immediate;";
const COMMIT_PATTERN = /^(commit(?!\s+prepared)|end|prepare\s+transaction)\b/i;
const MAY_QUEUE_TRIGGERS_PATTERN = /^(insert|update|delete|merge|with|select|execute|do|\\?copy)\b/i;
const MAY_CONTROL_TRANSACTION_PATTERN = /^do\b.*\b(commit|rollback|call)\b|\\gexec/is;

function buildExplainStatement(statement: string): string {
  return `\\o\nexplain (analyze, buffers, timing off, summary off) ${statement}\n;\n\\echo\n\\o /dev/null`;
}

function isInTransactionAfter(wasInTransaction: boolean, statement: string): boolean {
  if (/^(begin|start)\b/i.test(statement)) return true;
  const endsTransaction = COMMIT_PATTERN.test(statement) || /^(rollback|abort)\b(?!.*\bto\b)/is.test(statement);
  return endsTransaction ? /\band\s+chain\b/i.test(statement) : wasInTransaction;
}

/** Returns the psql script of one run, which prints the plan of each read-only query and the statistics of the rest. */
export function buildCountScript({ before, run }: Pick<SampleConfig, "before" | "run">): string {
  const hasAutocommit = !/^\s*\\set\s+AUTOCOMMIT\b/m.test(`${before}\n${run}`);
  let isInTransaction = splitSqlStatements(before).reduce(isInTransactionAfter, false);
  const lines = splitSqlStatements(run).flatMap((statement, index, statements) => {
    if (isReadOnlyQuery(statement)) {
      const [followsQuery, precedesQuery] = [index - 1, index + 1].map((neighborIndex) =>
        isReadOnlyQuery(statements[neighborIndex] ?? ""),
      );
      return [
        followsQuery ? "" : PRINT_STATISTICS_COMMAND,
        buildExplainStatement(statement),
        precedesQuery ? "" : RESET_STATISTICS_COMMAND,
      ];
    }
    const isAutocommitted = hasAutocommit && !isInTransaction;
    isInTransaction = isInTransactionAfter(isInTransaction, statement);
    if (COMMIT_PATTERN.test(statement)) return [FIRE_DEFERRED_TRIGGERS_SQL, statement, ";"];
    const isWrapped =
      isAutocommitted && MAY_QUEUE_TRIGGERS_PATTERN.test(statement) && !MAY_CONTROL_TRANSACTION_PATTERN.test(statement);
    return isWrapped ? ["begin;", statement, ";", FIRE_DEFERRED_TRIGGERS_SQL, "commit;"] : [statement, ";"];
  });
  return [
    `\\echo ${SECTION_MARKER}buffers`,
    "\\o /dev/null",
    RESET_STATISTICS_COMMAND,
    ...lines,
    PRINT_STATISTICS_COMMAND,
  ].join("\n");
}

function buildPlanScript(statements: readonly string[]): string {
  const lines = statements.map((statement) =>
    isExplainable(statement) ? buildExplainStatement(statement) : `${statement}\n;`,
  );
  return [`\\echo ${SECTION_MARKER}plan`, "\\o /dev/null", ...lines].join("\n");
}

/** Each pass needs a new server. `createSession` returns a sample's psql script, given the line for one run. */
export function buildBufferPasses(config: SampleConfig, createSession: (runLine: string) => string): SandboxScript[] {
  const statements = splitSqlStatements(config.run);
  const passes: SandboxScript[] = [];
  if (statements.some(isExplainable))
    passes.push({
      bash: "sql -f /job/plan-session.sql",
      files: { "plan-session.sql": createSession("\\i /job/plan.sql"), "plan.sql": buildPlanScript(statements) },
    });
  if (statements.some((statement) => canUseBuffers(statement) && !isReadOnlyQuery(statement)))
    passes.push({
      bash: COUNT_PASS_SCRIPT,
      files: {
        "count-session.sql": createSession("\\i /job/count.sql"),
        "count.sql": buildCountScript(config),
        "statistics.sql": READ_STATISTICS_SQL,
      },
    });
  return passes;
}

/** Only a top node's own lines are indented by two spaces, once the Planning section is removed. */
function sumTopNodeBuffers(plans: string): number {
  const lines = plans.replace(/^Planning:(\n .*)*/gm, "").match(/^ {2}Buffers: .*/gm) ?? [];
  // `temp` counts the blocks of spill files, which are not buffers.
  return parseBufferCount(lines.map((line) => line.replace(/\btemp .*/, "")).join());
}

function sumStatementBuffers(output: string): number {
  const readings = Array.from(output.matchAll(/^Statements:(?: (\d+) blocks in (\d+) calls$)?/gm));
  const blockCount = readings.reduce((sum, [, blocks]) => sum + Number(blocks), 0);
  if (Number.isNaN(blockCount) || !readings.some(([, , calls]) => Number(calls) > 0))
    throw new SampleFailedError(
      "The buffers metric has no count: pg_stat_statements did not track every statement of `run`. Leave its settings unchanged.",
    );
  return blockCount;
}

/** Returns the number of shared and local blocks that each run hit or read. */
export function parseBufferCounts(stdout: string): number[] {
  const counts = extractSections(stdout, "buffers").map(
    (output) => sumTopNodeBuffers(output) + sumStatementBuffers(output),
  );
  return counts.length > 0 ? counts : extractSections(stdout, "plan").map(sumTopNodeBuffers);
}
