import { DAY_MS, LIMITS } from "../config/limits";
import { getDb } from "../db/client";
import type { StoredSeries, StoredVersion } from "../series/queries/load-series";

export const QUOTA_REACHED_MESSAGE = `Daily quota of automatic builds reached (${LIMITS.dailyVersionsPerSeries} per series, ${LIMITS.dailyVersionsPerProject} per project). Wait, or build this version now with \`patchbench watch\`.`;

export function isAutoTriggered({ lastRequestedMailId }: StoredSeries, { mailIds }: StoredVersion): boolean {
  return mailIds.some((id) => id > lastRequestedMailId);
}

/**
 * Anyone can trigger builds by sending mail, hence the quota. Returns when the next automatic build may start, or null
 * if it may start now.
 */
export async function loadThrottledUntil({ projectId, mailOrder }: StoredSeries): Promise<Date | null> {
  const projectTargets = await getDb().target.findMany({
    where: { projectId, autoTriggeredAt: { gt: new Date(Date.now() - DAY_MS) } },
    select: { autoTriggeredAt: true, mailIds: true },
    orderBy: { autoTriggeredAt: "desc" },
  });
  const seriesTargets = projectTargets.filter(({ mailIds }) => mailIds.some((id) => mailOrder.includes(id)));
  const blockingTarget =
    seriesTargets[LIMITS.dailyVersionsPerSeries - 1] ?? projectTargets[LIMITS.dailyVersionsPerProject - 1];
  return blockingTarget ? new Date(Number(blockingTarget.autoTriggeredAt) + DAY_MS) : null;
}
