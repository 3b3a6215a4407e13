import { splitSqlStatements } from "@/lib/definitions/sql-statements";
import type { SampleConfig } from "./driver";

const MAINTENANCE_PATTERN = /^(vacuum|analy[sz]e|cluster|reindex|checkpoint)\b/i;
const ENDS_READ_ONLY_PATTERN = /^((discard|reset)\s+all|\\c(onnect)?)\b|\bread\s+write\b|transaction_read_only/i;
const TABLE_RESET_PATTERN = /^(?:truncate|drop|delete\s+from(?!.*\bwhere\b))\s+(.*)/is;
const TABLE_WRITE_PATTERN =
  /^(?:insert\s+into|update|delete\s+from|merge\s+into|copy|create\s+(?:\w+\s+)?(?:table|index))\s+([\w."]+)/i;
const NON_WRITING_PATTERN = /^(\\|(select|set|reset|begin|commit|end|rollback)\b)/i;
/** Any other function may write. */
const MAY_WRITE_PATTERN = /^select\b.*(\b(?!(count|sum|min|max|avg)\()\w+\(|\\gexec)/is;

/** Whether a script changes data even if it starts read-only. */
export function canBypassReadOnly(script: string): boolean {
  return splitSqlStatements(script).some(
    (statement) => MAINTENANCE_PATTERN.test(statement) || ENDS_READ_ONLY_PATTERN.test(statement),
  );
}

/** A warm-up may write only to tables that `before` empties or drops. Otherwise it could do the work to be measured. */
export function chooseWarmUpMode({
  cache,
  before,
  run,
}: Pick<SampleConfig, "cache" | "before" | "run">): "none" | "read-only" | "read-write" {
  if (cache === "cold" || canBypassReadOnly(run)) return "none";
  const resetTables = splitSqlStatements(before).flatMap(
    (statement) => TABLE_RESET_PATTERN.exec(statement.toLowerCase())?.[1]?.match(/[\w."]+/g) ?? [],
  );
  const writesToResetTable = (statement: string): boolean =>
    resetTables.includes(TABLE_WRITE_PATTERN.exec(statement.toLowerCase())?.[1] ?? "");
  const isUndoneByBefore = (statement: string): boolean =>
    writesToResetTable(statement) || (NON_WRITING_PATTERN.test(statement) && !MAY_WRITE_PATTERN.test(statement));
  // The warm-up runs `before` one more time.
  const mayRunTwice = splitSqlStatements(before).every(
    (statement) =>
      isUndoneByBefore(statement) || TABLE_RESET_PATTERN.test(statement) || MAINTENANCE_PATTERN.test(statement),
  );
  const runStatements = splitSqlStatements(run);
  return mayRunTwice && runStatements.some(writesToResetTable) && runStatements.every(isUndoneByBefore)
    ? "read-write"
    : "read-only";
}
