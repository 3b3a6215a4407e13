import { PrismaPg } from "@prisma/adapter-pg";
import { requireEnvironmentVariable } from "../config/environment";
import { createSingleton } from "../util/singleton";
import { type Prisma, PrismaClient } from "./generated/client";

export type Transaction = Prisma.TransactionClient;

const TRANSACTION_TIMEOUT_MS = 3_600_000;

export const getDb: () => PrismaClient = createSingleton("db", () => {
  // Prisma's adapter reads and writes times as if the session were in UTC.
  const poolConfig = { connectionString: requireEnvironmentVariable("DATABASE_URL"), options: "-c TimeZone=UTC" };
  return new PrismaClient({
    adapter: new PrismaPg(poolConfig),
    transactionOptions: { maxWait: 60_000, timeout: TRANSACTION_TIMEOUT_MS },
  });
});

/**
 * Nested locks are acquired in this order: `source`, then `host` or `mirror`, then `mail`, then `runs`. The first three
 * are held during git and network I/O, so they are acquired with `withSessionLock`, never in a transaction.
 */
export const ADVISORY_LOCK_NAMESPACES = {
  mail: 1,
  mirror: 2,
  runs: 3,
  host: 4,
  listings: 5,
  marks: 6,
  source: 7,
} as const;

export type AdvisoryLockNamespace = keyof typeof ADVISORY_LOCK_NAMESPACES;

/** Acquires a lock, shared by all server processes, that is released when `tx` ends. */
export async function acquireAdvisoryLock(
  tx: Transaction,
  namespace: AdvisoryLockNamespace,
  id: number,
): Promise<void> {
  await tx.$executeRaw`select pg_advisory_xact_lock(${ADVISORY_LOCK_NAMESPACES[namespace]}::int, ${id}::int)`;
}

/** Runs `read` on one snapshot, since an import or a result may commit between two queries. */
export function withSnapshot<T>(read: (tx: Transaction) => Promise<T>): Promise<T> {
  return getDb().$transaction(read, { isolationLevel: "RepeatableRead" });
}
