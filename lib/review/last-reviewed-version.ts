import type { AuthenticatedUser } from "../accounts/roles";
import { loadAccountView } from "../accounts/users";
import { getDb } from "../db/client";
import type { StoredSeries } from "../series/queries/load-series";
import { findVersionByMailId } from "../series/queries/series-accessors";
import { findDiscussedVersion } from "./discussed-version";

/**
 * Returns the number of the newest version that a user has reviewed, or 0. A version counts if its mail is in
 * `reviewedMailIds`, or if a mail from one of `addresses` discusses it.
 */
export function findLastReviewedVersion(
  series: StoredSeries,
  reviewedMailIds: readonly number[],
  addresses: ReadonlySet<string>,
  beforeVersion = Number.POSITIVE_INFINITY,
): number {
  const sentMails = series.mails.filter(({ senderAddress }) => addresses.has(senderAddress.toLowerCase()));
  return [
    ...reviewedMailIds.map((mailId) => findVersionByMailId(series, mailId)),
    ...sentMails.map((mail) => findDiscussedVersion(series, mail)?.version),
  ]
    .map((version) => version?.number ?? 0)
    .reduce((newest, number) => (number < beforeVersion ? Math.max(newest, number) : newest), 0);
}

/** Returns the newest version before `beforeVersion` that the user has reviewed, in Patchbench or by mail. */
export async function loadLastReviewedVersion(
  series: StoredSeries,
  { id: userId }: AuthenticatedUser,
  beforeVersion: number,
): Promise<number | null> {
  const query = {
    where: { userId, mailId: { in: series.versions.flatMap(({ mailIds }) => mailIds) } },
    select: { mailId: true },
  };
  const reviewsAndEvents = (
    await Promise.all([getDb().review.findMany(query), getDb().concernEvent.findMany(query)])
  ).flat();
  const { email, addresses } = await loadAccountView(userId);
  return (
    findLastReviewedVersion(
      series,
      reviewsAndEvents.map(({ mailId }) => mailId),
      new Set([email, ...addresses]),
      beforeVersion,
    ) || null
  );
}
