import { type Mail, Prisma } from "../../db/generated/client";
import { runSearchQuery } from "../../db/search-pool";

const MAX_LISTED_MAILS = 50;

/**
 * Loads the mails with warnings, last imported first. Imports from a followed list have no terminal to print them to.
 */
export function loadMailsWithWarnings(projectId: number): Promise<Mail[]> {
  // The condition must match the partial index's predicate literally. The query planner estimates that a third of all
  // mails have warnings, so with `order by id desc` it would scan the whole primary key.
  return runSearchQuery(Prisma.sql`
    select * from "Mail" where "projectId" = ${projectId} and cardinality(warnings) > 0 order by -id limit ${MAX_LISTED_MAILS}::int`);
}
