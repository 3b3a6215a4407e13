// Computes each participant's action items for a series. Pure.

import { getChangesPagePath, getConcernPagePath, getMailPagePath } from "../../api/page-urls";
import { isAuthorBlocker } from "../../api/schemas/blockers";
import type { SeriesSnapshot } from "../../overview/series-overview";
import { isConcernUnresolved, needsVerification } from "../../presentation/review";
import { formatVersionName, formatVersionNameByNumber } from "../../presentation/summaries";
import { findLastReviewedVersion } from "../../review/last-reviewed-version";
import { getSeriesResolution } from "../../review/triage/turn";
import type { StoredMail } from "../../series/queries/load-series";
import { getSeriesParentMap, getSeriesVersion } from "../../series/queries/series-accessors";

export interface Participant {
  id: string;
  addresses: ReadonlySet<string>;
  /** The mail IDs of the versions for which the user has finished a review. */
  reviewedMailIds: readonly number[];
}

export interface ActionItem {
  /**
   * Identifies the item across refreshes. Dismissals and notifications store it, so it must contain no display text.
   */
  key: string;
  text: string;
  page: string;
  /** The mail that the item refers to. */
  mailId?: number;
  /** Set if reading that mail resolves the item. */
  isReply?: true;
  /** Set if the item describes a lasting state rather than an event, and so creates no notification. */
  isQuiet?: true;
}

export const isMailSender = ({ addresses }: Participant, mail: StoredMail): boolean =>
  addresses.has(mail.senderAddress.toLowerCase());

export const isSeriesAuthor = ({ series }: SeriesSnapshot, participant: Participant): boolean =>
  series.versions.some(({ mail }) => isMailSender(participant, mail));

/** Returns the number of the newest version that `participant` has commented on, in Patchbench or by mail, or 0. */
export function getLastReviewedVersionNumber(snapshot: SeriesSnapshot, participant: Participant): number {
  const { series, view } = snapshot;
  const events = view.concerns.flatMap(({ history }) => history.filter(({ byId }) => byId === participant.id));
  const reviewedMailIds = [
    ...participant.reviewedMailIds,
    ...events.flatMap(({ version }) => series.versions[(version ?? 0) - 1]?.mailId ?? []),
  ];
  return findLastReviewedVersion(series, reviewedMailIds, participant.addresses);
}

function computeVersionActionItems(snapshot: SeriesSnapshot, participant: Participant): ActionItem[] {
  const { series, view } = snapshot;
  const [newestVersion, reviewedNumber] = [series.versions.at(-1), getLastReviewedVersionNumber(snapshot, participant)];
  if (!newestVersion?.complete || reviewedNumber === newestVersion.number) return [];
  const identity = { key: `version ${newestVersion.mailId}`, mailId: newestVersion.mailId };
  if (reviewedNumber > 0) {
    const isSender = isMailSender(participant, getSeriesVersion(series.versions, reviewedNumber).mail);
    const text = `${formatVersionName(newestVersion)} came after you ${isSender ? "sent" : "reviewed"} ${formatVersionNameByNumber(view, reviewedNumber)}`;
    return [{ ...identity, text, page: getChangesPagePath(newestVersion.number, { against: reviewedNumber }) }];
  }
  if (!view.reviewers.some(({ id }) => id === participant.id)) return [];
  return [
    {
      ...identity,
      text: `You are assigned to review ${formatVersionName(newestVersion)}`,
      page: getChangesPagePath(newestVersion.number),
      isQuiet: true,
    },
  ];
}

function computeConcernActionItems(snapshot: SeriesSnapshot, participant: Participant): ActionItem[] {
  return snapshot.view.concerns.filter(isConcernUnresolved).flatMap((concern): ActionItem[] => {
    const { id, title, history, changedIn } = concern;
    const events = history.filter(({ edit }) => !edit);
    const [lastEvent, page] = [events.at(-1), getConcernPagePath(id)];
    if (history[0]?.byId === participant.id && needsVerification(concern)) {
      const key = `verify ${events.findLast(({ state }) => state)?.id} ${changedIn}`;
      return [
        {
          key,
          page,
          text: `Verify “${title}”${changedIn ? `: ${formatVersionNameByNumber(snapshot.view, changedIn)} changed its code` : ""}`,
        },
      ];
    }
    const isInvolved = isSeriesAuthor(snapshot, participant) || events.some(({ byId }) => byId === participant.id);
    if (!lastEvent || lastEvent.byId === participant.id || !isInvolved) return [];
    return [
      {
        key: `answer ${lastEvent.id}`,
        page,
        text: `${lastEvent.by} ${lastEvent === history[0] ? "raised" : "commented on"} “${title}”`,
      },
    ];
  });
}

/** Returns an item for each reply to the participant's mails since their last mail. */
function computeReplyActionItems({ series }: SeriesSnapshot, participant: Participant): ActionItem[] {
  const lastSentIndex = series.mails.findLastIndex((mail) => isMailSender(participant, mail));
  if (lastSentIndex < 0) return [];
  return series.mails.slice(lastSentIndex + 1).flatMap((mail): ActionItem[] => {
    const parent = getSeriesParentMap(series).get(mail);
    if (!parent || !isMailSender(participant, parent)) return [];
    const text = `${mail.senderName || "Someone"} replied to you`;
    return [{ key: `reply ${mail.id}`, text, page: getMailPagePath(mail.messageId), mailId: mail.id, isReply: true }];
  });
}

/** Asks an author to fix the most severe blocker. After a dismissal, only another blocker or version restores it. */
function computeBlockerActionItems(snapshot: SeriesSnapshot, participant: Participant): ActionItem[] {
  const blocker = snapshot.view.turn.obstacles.find(isAuthorBlocker);
  if (!blocker || !isSeriesAuthor(snapshot, participant)) return [];
  const { mailId } = getSeriesVersion(snapshot.series.versions);
  return [{ key: `fix ${mailId} ${blocker.key}`, text: blocker.text, page: blocker.page, isQuiet: true }];
}

/** A committed or closed series has only reply items. */
export function computeActionItems(snapshot: SeriesSnapshot, participant: Participant): ActionItem[] {
  if (getSeriesResolution(snapshot.view)) return computeReplyActionItems(snapshot, participant);
  const versionItems = computeVersionActionItems(snapshot, participant);
  const replyItems = computeReplyActionItems(snapshot, participant).filter(
    ({ mailId }) => mailId !== versionItems[0]?.mailId,
  );
  return [
    ...versionItems,
    ...computeConcernActionItems(snapshot, participant),
    ...replyItems,
    ...computeBlockerActionItems(snapshot, participant),
  ];
}
