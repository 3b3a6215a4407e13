// Limits password attempts per account, whichever client addresses they come from.

import { LIMITS } from "../config/limits";
import { getDb } from "../db/client";
import { computeSha256 } from "../util/hash";

const ATTEMPT_WINDOW_MS = 15 * 60_000;

const getCounterKey = (email: string): string => `account:${computeSha256(email.toLowerCase())}`;

/**
 * Counts an attempt before the password is checked, so that concurrent attempts cannot exceed the limit. An email
 * address without an account is counted too, so the response does not reveal whether the account exists. Returns the
 * seconds to wait, or 0 if the attempt is allowed.
 */
export async function recordPasswordAttempt(email: string): Promise<number> {
  const [key, now] = [getCounterKey(email), Date.now()];
  // `lastRequest` holds the end of the window, since better-auth deletes rows whose value is a minute old.
  const [{ count, windowEnd }] = await getDb().$queryRaw<[{ count: number; windowEnd: bigint }]>`
    insert into "RateLimit" as stored (id, key, count, "lastRequest") values (gen_random_uuid(), ${key}, 1, ${now + ATTEMPT_WINDOW_MS})
    on conflict (key) do update set
      count = case when stored."lastRequest" > ${now} then stored.count + 1 else 1 end,
      "lastRequest" = case when stored."lastRequest" > ${now} then stored."lastRequest" else excluded."lastRequest" end
    returning count, "lastRequest" as "windowEnd"`;
  return count > LIMITS.passwordAttemptsPerAccount ? Math.ceil((Number(windowEnd) - now) / 1000) : 0;
}

export async function resetPasswordAttempts(email: string): Promise<void> {
  await getDb().rateLimit.deleteMany({ where: { key: getCounterKey(email) } });
}
