import { logger } from "../util/logger";
import { ADVISORY_LOCK_NAMESPACES, type AdvisoryLockNamespace } from "./client";
import { openDedicatedConnection } from "./connection";
import { runInQueue } from "./keyed-queue";

// The session may wait or be idle for hours, so the database's timeouts are disabled. TCP keepalives release the lock
// of a client whose machine has failed. `pg_settings` omits the settings that the server's release lacks.
const CONFIGURE_SESSION_SQL = `
  select set_config(name, value, false) from pg_settings join (values
    ('statement_timeout', '0'), ('lock_timeout', '0'), ('transaction_timeout', '0'), ('idle_session_timeout', '0'),
    ('tcp_keepalives_idle', '60'), ('tcp_keepalives_interval', '10')) as overrides (name, value) using (name)`;

/**
 * Runs `action` under an advisory lock that is shared by all server processes, for work that waits for git or the
 * network. The lock has a connection outside the pool, and each process opens at most one per lock. It also excludes
 * `acquireAdvisoryLock` with the same `namespace` and `id`, and is released when the process exits.
 *
 * PostgreSQL cannot detect a deadlock that involves this lock. It is not re-entrant, must not be awaited inside a
 * transaction, and must be acquired in the order documented at `ADVISORY_LOCK_NAMESPACES`.
 *
 * If the connection fails, `lockLostSignal` aborts, and only callers in this process remain excluded.
 */
export function withSessionLock<T>(
  namespace: AdvisoryLockNamespace,
  id: number,
  action: (lockLostSignal: AbortSignal) => Promise<T>,
): Promise<T> {
  return runInQueue(`session lock ${namespace} ${id}`, async () => {
    const client = await openDedicatedConnection();
    const lockLostController = new AbortController();
    try {
      await client.query(CONFIGURE_SESSION_SQL);
      await client.query("select pg_advisory_lock($1::int, $2::int)", [ADVISORY_LOCK_NAMESPACES[namespace], id]);
      client.once("error", (error) => {
        logger.warn(`The connection that held the ${namespace} lock ${id} failed (${error.message}).`);
        lockLostController.abort(error);
      });
      return await action(lockLostController.signal);
    } finally {
      // Ending the session releases the lock.
      await client.end();
    }
  });
}
