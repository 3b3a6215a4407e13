import { Counter, Gauge, Registry } from "prom-client";
import { getDb } from "../db/client";
import { ERROR_COMPONENTS } from "../db/error-log";
import { Prisma } from "../db/generated/client";
import { JOB_KINDS } from "../runner-protocol/jobs";
import { RUNNER_ONLINE_TIMEOUT_MS } from "../runs/runners";

const { sql } = Prisma;

const JOB_KINDS_SQL = sql`unnest(${JOB_KINDS}::text[]) as kind`;
const buildQueryByJobKind = (value: Prisma.Sql, condition: Prisma.Sql): Prisma.Sql =>
  sql`select kind, (select coalesce(${value}, 0) from "Run" where job->>'kind' = kind and ${condition}) as value from ${JOB_KINDS_SQL}`;
const buildQueryBySource = (value: Prisma.Sql): Prisma.Sql =>
  sql`select name as project, kind::text, ${value} as value from "Source" join "Project" project on project.id = "projectId"`;
const FINISHED_IN_LAST_DAY_SQL = sql`"finishedAt" > now() - interval '1 day'`;

/** Each query returns a `value` column. Its other columns are labels. */
const METRIC_DEFINITIONS: Record<string, [help: string, query: Prisma.Sql]> = {
  queued_runs: ["Runs waiting for a runner", buildQueryByJobKind(sql`count(*)`, sql`state = 'queued'`)],
  running_runs: ["Runs leased by a runner", buildQueryByJobKind(sql`count(*)`, sql`state = 'running'`)],
  queue_age_seconds: [
    "Age of the oldest queued run",
    buildQueryByJobKind(sql`extract(epoch from now() - min("queuedAt"))`, sql`state = 'queued'`),
  ],
  ended_runs: ["Runs that ended in the last day", buildQueryByJobKind(sql`count(*)`, FINISHED_IN_LAST_DAY_SQL)],
  run_errors: [
    "Runs that ended in an error in the last day",
    buildQueryByJobKind(sql`count(*)`, sql`state = 'error' and ${FINISHED_IN_LAST_DAY_SQL}`),
  ],
  run_seconds: [
    "Run duration from lease to result, over the last day",
    sql`select job->>'kind' as kind, percentile::text, percentile_disc(percentile / 100.0) within group (order by extract(epoch from "finishedAt" - "leasedAt")) as value
        from "Run", unnest(array[50, 90, 100]) as percentile where state = 'done' and ${FINISHED_IN_LAST_DAY_SQL} group by 1, percentile`,
  ],
  online_runners: [
    "Runners seen in the last minute",
    sql`select count(*) as value from "Runner" where "seenAt" > now() - ${RUNNER_ONLINE_TIMEOUT_MS} * interval '1 ms'`,
  ],
  source_lag_seconds: [
    "Time since a source was last polled successfully",
    buildQueryBySource(sql`extract(epoch from now() - "readAt")`),
  ],
  source_failing: ["1 if the last poll of a source failed", buildQueryBySource(sql`(error is not null)::int`)],
  stale_listings: [
    "Series whose dashboard summary is out of date",
    sql`select count(distinct "seriesId") as value from "SummaryInvalidation"`,
  ],
  errors_total: [
    "Errors that the server has logged",
    sql`select part, coalesce(count, 0) as value from unnest(${ERROR_COMPONENTS}::text[]) as part left join "ErrorCount" using (part)`,
  ],
};

/** All metrics come from the database, so every web process reports the same values. */
export async function collectMetrics(): Promise<Registry> {
  const registry = new Registry();
  for (const [name, [help, query]] of Object.entries(METRIC_DEFINITIONS)) {
    const rows = await getDb().$queryRaw<Record<string, string>[]>(query);
    const labelNames = Object.keys(rows[0] ?? {}).filter((column) => column !== "value");
    const metric = new (name.endsWith("_total") ? Counter : Gauge)({
      name: `patchbench_${name}`,
      help,
      labelNames,
      registers: [registry],
    });
    for (const { value, ...labels } of rows) metric.inc(labels, Number(value));
    if (rows.length === 0) registry.removeSingleMetric(`patchbench_${name}`);
  }
  return registry;
}
