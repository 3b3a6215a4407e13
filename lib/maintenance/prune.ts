import { DAY_MS } from "../config/limits";
import { getDb } from "../db/client";
import { formatCount } from "../util/text";

/** A sequence number that runners never use. */
const PRUNED_LOG_SEQUENCE = -1;

/**
 * Deletes old logs, and expired sessions, verifications and rate limits. Runs keep their results, including samples and
 * failures.
 */
export async function pruneExpiredRows(logRetentionDays: number): Promise<void> {
  await getDb().$executeRaw`
    with pruned as (
      delete from "LogChunk" using "Run" run
      where run.id = "runId" and sequence <> ${PRUNED_LOG_SEQUENCE} and "finishedAt" < now() - ${logRetentionDays} * interval '1 day'
      returning "runId")
    insert into "LogChunk" ("runId", sequence, text)
    select distinct "runId", ${PRUNED_LOG_SEQUENCE}::int, ${`The log was removed after ${formatCount(logRetentionDays, "day")}.\n`} from pruned on conflict do nothing`;
  const where = { expiresAt: { lt: new Date() } };
  await getDb().session.deleteMany({ where });
  await getDb().verification.deleteMany({ where });
  await getDb().rateLimit.deleteMany({ where: { lastRequest: { lt: Date.now() - DAY_MS } } });
}
