import type { AuthenticatedUser } from "../../accounts/roles";
import type { Blocker } from "../../api/schemas/blockers";
import type { VersionView } from "../../api/schemas/series";
import { acquireAdvisoryLock, getDb } from "../../db/client";
import { publishSeriesChange } from "../../db/events";
import { formatVersionName } from "../../presentation/summaries";
import type { StoredSeries, StoredVersion } from "../../series/queries/load-series";
import { getLastMailId, getSeriesVersion } from "../../series/queries/series-accessors";
import { AppError } from "../../util/app-error";
import type { StoredSeriesAnnotation } from "./series-annotations";

/** Returns reviewer names by blocker key. An acceptance applies to one version, since the next one has other code. */
export function getBlockerAcceptances(
  { mailId }: StoredVersion,
  annotations: readonly StoredSeriesAnnotation[],
): Map<string, string> {
  const acceptances = annotations.filter(
    (annotation) => annotation.kind === "acceptance" && annotation.mailId === mailId,
  );
  return new Map(acceptances.map(({ text, userName }) => [text, userName]));
}

/** Accepts a blocker of `version`, or withdraws the acceptance. Returns the blocker in its new state. */
export async function setBlockerAcceptance(
  series: StoredSeries,
  version: VersionView,
  key: string,
  isAccepted: boolean,
  user: AuthenticatedUser,
): Promise<Blocker> {
  const acceptableBlockers = version.blockers.filter(({ canBeAccepted }) => canBeAccepted);
  const blocker = acceptableBlockers.find((candidate) => candidate.key === key);
  if (!blocker) {
    const keys = acceptableBlockers.map((candidate) => candidate.key).join(", ") || "none";
    const cause = `${formatVersionName(version)} has no blocker ${key} that can be accepted.`;
    throw new AppError("bad-input", `${cause} The blockers that can be accepted are: ${keys}.`);
  }
  const annotation = {
    mailId: getSeriesVersion(series.versions, version.number).mailId,
    kind: "acceptance",
    text: key,
  } as const;
  await getDb().$transaction(async (tx) => {
    await acquireAdvisoryLock(tx, "marks", series.id);
    await tx.seriesAnnotation.deleteMany({ where: annotation });
    if (isAccepted)
      await tx.seriesAnnotation.create({ data: { ...annotation, afterId: getLastMailId(series), userId: user.id } });
    await publishSeriesChange(tx, series.id);
  });
  return { ...blocker, acceptedBy: isAccepted ? user.name : null };
}
