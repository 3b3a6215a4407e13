import { loadRunnerNames } from "../accounts/tokens";
import type { QueuedRunView, RunnersView } from "../api/schemas/runs";
import { getDb } from "../db/client";
import type { Prisma } from "../db/generated/client";
import { JOB_KINDS, type Job } from "../runner-protocol/jobs";
import { formatJobTitle } from "./run-view";
import { RUNNER_ONLINE_TIMEOUT_MS } from "./runners";
import { IDLE_PRIORITY } from "./runs";

const MAX_LISTED_RUNS = { queue: 50, recent: 15 };

async function loadQueuedRunViews(
  query: Pick<Prisma.RunFindManyArgs, "where" | "orderBy" | "take">,
): Promise<QueuedRunView[]> {
  const rows = await getDb().run.findMany({
    ...query,
    omit: { result: true },
    include: { project: true, seriesRuns: { select: { series: { select: { id: true, title: true } } }, take: 1 } },
  });
  return rows.map(({ id, job, state, runner, activity, leasedAt, project, seriesRuns }) => ({
    id,
    title: formatJobTitle(job as Job),
    state,
    runner,
    activity,
    leasedAt: leasedAt?.toISOString() ?? null,
    project: project.name,
    series: seriesRuns[0]?.series ?? null,
  }));
}

/** The SQL order must match the order in which `acquireLease` dequeues jobs for an idle runner. */
async function loadQueueHead(): Promise<QueuedRunView[]> {
  const rows = await getDb().$queryRaw<{ id: number }[]>`
    select id from "Run" where state = 'queued'
    order by priority <= ${IDLE_PRIORITY}::int, array_position(${JOB_KINDS}::text[], job ->> 'kind'), priority desc, id
    limit ${MAX_LISTED_RUNS.queue}::int`;
  const ids = rows.map(({ id }) => id);
  const runs = await loadQueuedRunViews({ where: { id: { in: ids } } });
  return runs.sort((left, right) => ids.indexOf(left.id) - ids.indexOf(right.id));
}

/** Loads each runner with its active runs, the head of the queue, and the most recently finished runs. */
export async function loadRunnersView(): Promise<RunnersView> {
  const runnerNames = await loadRunnerNames();
  const runnersByName = new Map((await getDb().runner.findMany()).map((runner) => [runner.name, runner]));
  const activeRuns = await loadQueuedRunViews({ where: { state: "running" }, orderBy: { id: "asc" } });
  return {
    runners: runnerNames.map((name) => {
      const storedRunner = runnersByName.get(name);
      return {
        name,
        machine: storedRunner
          ? {
              host: storedRunner.host,
              cpu: storedRunner.cpu,
              cores: storedRunner.cores,
              seenAt: storedRunner.seenAt.toISOString(),
            }
          : null,
        isOnline: Date.now() - Number(storedRunner?.seenAt) < RUNNER_ONLINE_TIMEOUT_MS,
        lacks: storedRunner?.missingTools ?? [],
        runs: activeRuns.filter(({ runner }) => runner === name),
      };
    }),
    queueLength: await getDb().run.count({ where: { state: "queued" } }),
    queue: await loadQueueHead(),
    recent: await loadQueuedRunViews({
      where: { finishedAt: { not: null } },
      orderBy: { finishedAt: "desc" },
      take: MAX_LISTED_RUNS.recent,
    }),
  };
}
