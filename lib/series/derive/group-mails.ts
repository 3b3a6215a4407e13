import { isHigherVersionLabel } from "../../mail/subject";
import { getGroupingLinks, groupByLinks, isVersionStart } from "./grouping-links";
import { getMailVersionLabel } from "./patch-sets";
import { computeParentMap, sortInReadingOrder } from "./thread-order";
import type { SeriesMail } from "./types";

type LinksByMail = Map<SeriesMail, string[]>;

const hasSplitCorrection = (mail: SeriesMail): boolean =>
  mail.corrections.some(({ change }) => change.kind === "split");

/** Maps each mail to its nearest ancestor, or itself, that has a split correction. `mails` are in reading order. */
function findSplitRoots(
  mails: readonly SeriesMail[],
  parents: Map<SeriesMail, SeriesMail>,
): Map<SeriesMail, SeriesMail> {
  const splitRoots = new Map<SeriesMail, SeriesMail>();
  for (const mail of mails) {
    const splitRoot = hasSplitCorrection(mail) ? mail : splitRoots.get(parents.get(mail) ?? mail);
    if (splitRoot) splitRoots.set(mail, splitRoot);
  }
  return splitRoots;
}

/**
 * Scopes the links of each split-off subtree to that subtree. Title and change-id links that first occur in it stay
 * global, so that its later threads still join it.
 */
function partitionLinksAtSplits(links: LinksByMail): void {
  const parents = computeParentMap([...links.keys()]);
  const mails = sortInReadingOrder([...links.keys()], parents);
  const splitRoots = findSplitRoots(mails, parents);
  const firstRootByLink = new Map<string, SeriesMail | undefined>();
  for (const mail of mails) {
    const splitRoot = splitRoots.get(mail);
    const scopedLinks = (links.get(mail) ?? []).map((link) => {
      if (!firstRootByLink.has(link)) firstRootByLink.set(link, splitRoot);
      const isShared = /^((seek|offer):)?(title|change):/.test(link) && firstRootByLink.get(link) === splitRoot;
      return splitRoot && !isShared ? `${link} under ${splitRoot.id}` : link;
    });
    links.set(mail, scopedLinks);
  }
}

/** Returns the Message-IDs that `mail` links to, if it starts a thread that may be a later version of one of them. */
export function getPredecessorCandidateIds(mail: SeriesMail): readonly string[] {
  const mayContinue = mail.mentions.length > 0 && mail.ancestors.length === 0 && isVersionStart(mail);
  return mayContinue && isHigherVersionLabel(getMailVersionLabel(mail) ?? "v1", "v1") && !hasSplitCorrection(mail)
    ? mail.mentions
    : [];
}

function isContinuationOf(
  mail: SeriesMail,
  mailGroup: readonly SeriesMail[],
  citedGroup: readonly SeriesMail[],
): boolean {
  const earlierMails = citedGroup.filter(
    (other) => other.patches.length > 0 && Number(other.date) <= Number(mail.date),
  );
  return (
    mailGroup !== citedGroup &&
    earlierMails.some((other) => other.senderAddress === mail.senderAddress) &&
    earlierMails.every((other) =>
      isHigherVersionLabel(getMailVersionLabel(mail) ?? "", getMailVersionLabel(other) ?? "v1"),
    )
  );
}

/** Groups mails into series. The result is independent of their order. */
export function groupMailsIntoSeries<Mail extends SeriesMail>(mails: readonly Mail[]): Mail[][] {
  const links: LinksByMail = new Map(mails.map((mail) => [mail, getGroupingLinks(mail)]));
  if (mails.some(hasSplitCorrection)) partitionLinksAtSplits(links);
  const groups = groupByLinks(links);
  const groupByMailId = new Map(groups.flatMap((group) => group.map((mail) => [mail.id, group])));
  const mailsByKey = new Map(mails.map((mail) => [mail.key, mail]));

  const linksByGroup = new Map(groups.map((group): [SeriesMail[], string[]] => [group, []]));
  for (const mail of mails) {
    const mailGroup = groupByMailId.get(mail.id) ?? [];
    const citedGroups = getPredecessorCandidateIds(mail).map(
      (id) => groupByMailId.get(mailsByKey.get(id)?.id ?? 0) ?? [],
    );
    const mergedGroups = mail.corrections.map(
      ({ change }) => (change.kind === "merge" && groupByMailId.get(change.mailId)) || mailGroup,
    );
    for (const group of [
      mailGroup,
      ...citedGroups.filter((group) => isContinuationOf(mail, mailGroup, group)),
      ...mergedGroups,
    ]) {
      linksByGroup.get(group)?.push(String(mail.id));
    }
  }
  return groupByLinks(linksByGroup).map((linkedGroups) => linkedGroups.flat() as Mail[]);
}
