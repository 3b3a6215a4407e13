import { getErrorMessage } from "../util/app-error";
import { logger } from "../util/logger";
import { getDb } from "./client";

/** These names are stored in ErrorCount and exported as metric labels. */
export const ERROR_COMPONENTS = ["request", "page", "plan", "queue", "sources", "listings", "pruning"] as const;

/** Logs and counts `error`. Only its message and stack are logged, since a driver error also holds query parameters. */
export function logError(component: (typeof ERROR_COMPONENTS)[number], error: unknown, context: object = {}): void {
  const stack = error instanceof Error ? error.stack?.match(/(?<=^ {4})at .*/gm) : undefined;
  logger.error({ part: component, ...context, stack: stack ?? undefined }, getErrorMessage(error));
  // A failure to count is ignored, since `error` may be that the database is unreachable.
  getDb()
    .$executeRaw`insert into "ErrorCount" as old values (${component}, 1) on conflict (part) do update set count = old.count + 1`.catch(
    () => {},
  );
}
