import { loadRunnerNames, revokeToken } from "../accounts/tokens";
import { getDb, type Transaction } from "../db/client";
import { publishEvent } from "../db/events";
import type { Runner } from "../db/generated/client";
import type { LeaseRequest } from "../runner-protocol/jobs";
import { getQueueGroupForRunner, getQueueGroupForTools } from "./runs";
import { requeueRun, withLockedRun } from "./transitions";

const LAST_SEEN_UPDATE_INTERVAL_MS = 10_000;
/** A runner sends a lease request or a heartbeat at least every 25 s. */
export const RUNNER_ONLINE_TIMEOUT_MS = 60_000;
/** How long jobs wait for an offline runner that alone has their tools, for example while it restarts. */
const OFFLINE_RUNNER_GRACE_PERIOD_MS = 5 * 60_000;

/** Records the runner as online. Returns the tools that it is known to be missing. */
export async function registerRunner(runnerName: string, machine: LeaseRequest["machine"]): Promise<string[]> {
  const storedRunner = await getDb().runner.findUnique({ where: { name: runnerName } });
  const isSameInstance = storedRunner?.instance === machine.instance;
  const msSinceLastSeen = Date.now() - Number(storedRunner?.seenAt);
  if (isSameInstance && msSinceLastSeen < LAST_SEEN_UPDATE_INTERVAL_MS) return storedRunner.missingTools;
  const data = { ...machine, seenAt: new Date(), ...(!isSameInstance && { missingTools: [] }) };
  const { missingTools } = await getDb().runner.upsert({
    where: { name: runnerName },
    create: { name: runnerName, ...data },
    update: data,
  });
  if (!isSameInstance || msSinceLastSeen > RUNNER_ONLINE_TIMEOUT_MS) await publishEvent(getDb(), "runners");
  return missingTools;
}

export async function updateRunnerLastSeen(runnerName: string): Promise<void> {
  await getDb().runner.updateMany({
    where: { name: runnerName, seenAt: { lt: new Date(Date.now() - LAST_SEEN_UPDATE_INTERVAL_MS) } },
    data: { seenAt: new Date() },
  });
}

function loadOtherActiveRunners(tx: Transaction, runnerName: string): Promise<Runner[]> {
  return tx.runner.findMany({
    where: { name: { not: runnerName }, seenAt: { gt: new Date(Date.now() - OFFLINE_RUNNER_GRACE_PERIOD_MS) } },
  });
}

function canSatisfyToolRequirements(
  { missingTools }: Pick<Runner, "missingTools">,
  requiredTools: readonly string[],
): boolean {
  return !requiredTools.some((tool) => missingTools.includes(tool));
}

/**
 * Returns the queue groups that require one of `missingTools` and that another runner may support.
 * A group that no runner supports is not excluded, so that this runner leases its jobs and checks the tools again.
 */
export async function loadUnsupportedQueueGroups(runnerName: string, missingTools: string[]): Promise<string[]> {
  if (missingTools.length === 0) return [];
  const otherRunners = await loadOtherActiveRunners(getDb(), runnerName);
  const unfinishedGroups = await getDb().run.groupBy({
    by: ["needs"],
    where: { state: { in: ["queued", "running"] }, needs: { hasSome: missingTools } },
  });
  return unfinishedGroups
    .filter(({ needs: requiredTools }) =>
      otherRunners.some((otherRunner) => canSatisfyToolRequirements(otherRunner, requiredTools)),
    )
    .map(({ needs: requiredTools }) => getQueueGroupForTools(requiredTools));
}

/** Returns the queue groups of the benchmarks that are restricted to other runners. */
export async function loadReservedQueueGroups(tx: Transaction, runnerName: string): Promise<string[]> {
  return (await loadRunnerNames(tx)).filter((otherName) => otherName !== runnerName).map(getQueueGroupForRunner);
}

/** Records which of `requiredTools` the runner is missing. Returns whether another runner may have them all. */
export async function recordMissingTools(
  tx: Transaction,
  runnerName: string,
  requiredTools: string[],
  reportedMissing: string[],
): Promise<boolean> {
  const previouslyMissing = (await tx.runner.findUnique({ where: { name: runnerName } }))?.missingTools ?? [];
  const missingTools = [
    ...previouslyMissing.filter((tool) => !requiredTools.includes(tool)),
    ...requiredTools.filter((tool) => reportedMissing.includes(tool)),
  ];
  await tx.runner.updateMany({ where: { name: runnerName }, data: { missingTools } });
  return (
    !canSatisfyToolRequirements({ missingTools }, requiredTools) &&
    (await loadOtherActiveRunners(tx, runnerName)).some((otherRunner) =>
      canSatisfyToolRequirements(otherRunner, requiredTools),
    )
  );
}

/** Called after a completed job, which proves that the runner has `requiredTools`. */
export async function clearMissingTools(tx: Transaction, runnerName: string, requiredTools: string[]): Promise<void> {
  await tx.$executeRaw`update "Runner" set "missingTools" = array(select unnest("missingTools") except select unnest(${requiredTools}::text[]))
    where name = ${runnerName} and "missingTools" && ${requiredTools}::text[]`;
}

/** Revokes the runner's token, and requeues its active runs. */
export async function revokeRunner(runnerName: string): Promise<void> {
  await revokeToken(runnerName, null);
  await getDb().runner.deleteMany({ where: { name: runnerName } });
  for (const { id } of await getDb().run.findMany({
    where: { runner: runnerName, state: "running" },
    select: { id: true },
  })) {
    await withLockedRun(
      id,
      async (tx, run) => run.runner === runnerName && run.state === "running" && requeueRun(tx, run),
    );
  }
  await publishEvent(getDb(), "runners");
}
