import { Prisma } from "../../db/generated/client";

const DORMANCY_INTERVAL = "90 days";

/**
 * A series is active if its summary's `activeAt` is after this cutoff. The cutoff is relative to the project's latest
 * mail, so that an archive that ended some time ago has active series too.
 */
export function buildActivityCutoffSql(projectId: Prisma.Sql | number): Prisma.Sql {
  return Prisma.sql`(
    select coalesce(max("updatedAt"), 'epoch') - ${DORMANCY_INTERVAL}::interval
    from "SeriesSummary" newest where newest."projectId" = ${projectId} and "updatedAt" <= now())`;
}
