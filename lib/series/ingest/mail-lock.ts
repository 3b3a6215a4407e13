import { acquireAdvisoryLock, getDb, type Transaction } from "../../db/client";
import { runInQueue } from "../../db/keyed-queue";

/**
 * Runs `callback` in a transaction with exclusive write access to the project's mail, so stored mail is always grouped.
 */
export function withMailLock<T>(projectId: number, callback: (tx: Transaction) => Promise<T>): Promise<T> {
  // Waiters in this process are queued in memory, so that they hold no pool connection.
  return runInQueue(`mail lock ${projectId}`, () =>
    getDb().$transaction(async (tx) => {
      await acquireAdvisoryLock(tx, "mail", projectId);
      return callback(tx);
    }),
  );
}
