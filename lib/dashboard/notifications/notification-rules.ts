// Computes each participant's notifications for a series. Pure.

import { getChangesPagePath } from "../../api/page-urls";
import { getOpenBlockers } from "../../api/schemas/blockers";
import type { VersionView } from "../../api/schemas/series";
import type { SeriesSnapshot } from "../../overview/series-overview";
import { formatVersionName } from "../../presentation/summaries";
import { getSeriesResolution } from "../../review/triage/turn";
import {
  type ActionItem,
  getLastReviewedVersionNumber,
  isMailSender,
  isSeriesAuthor,
  type Participant,
} from "./action-items";

export const FAILURE_KEY_PREFIX = "failure ";

/** The key omits the version and the base, so that a failure causes one notification wherever it recurs. */
function getFailureNotifications(version: VersionView): ActionItem[] {
  return getOpenBlockers(version)
    .filter(({ kind, isProvisional }) => kind !== "pending" && kind !== "incomplete" && !isProvisional)
    .map(({ key, text, page }) => ({ key: FAILURE_KEY_PREFIX + key, text, page }));
}

export function computeNotifications(
  snapshot: SeriesSnapshot,
  participant: Participant,
  actionItems: readonly ActionItem[],
): ActionItem[] {
  const { series, view, annotations } = snapshot;
  const [newestView, newestVersion] = [view.versions.at(-1), series.versions.at(-1)];
  const notifications = actionItems.filter(({ isQuiet }) => !isQuiet);
  const subscription = annotations.find(
    ({ userId, kind }) => userId === participant.id && (kind === "subscriber" || kind === "reviewer"),
  );
  const isAuthor = isSeriesAuthor(snapshot, participant);
  if (
    !newestView ||
    !newestVersion ||
    !(subscription || isAuthor || getLastReviewedVersionNumber(snapshot, participant) > 0)
  )
    return notifications;

  const resolution = getSeriesResolution(view);
  if (resolution)
    return resolution.state === "committed"
      ? [...notifications, { key: "committed", text: "It is committed", page: "" }]
      : notifications;
  if (view.committed?.state === "reverted") notifications.push({ key: "reverted", text: "It was reverted", page: "" });
  const key = `version ${newestVersion.mailId}`;
  if (
    subscription &&
    !isMailSender(participant, newestVersion.mail) &&
    newestVersion.complete &&
    newestVersion.mailId > subscription.afterId &&
    !notifications.some((notification) => notification.key === key)
  )
    notifications.push({
      key,
      mailId: newestVersion.mailId,
      text: `${newestView.senderName} sent ${formatVersionName(newestView)}`,
      page: getChangesPagePath(newestView.number),
    });
  return [...notifications, ...getFailureNotifications(newestView)];
}
