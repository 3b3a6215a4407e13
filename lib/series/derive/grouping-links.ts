// Links are hashed into `MailLink.hash`, so a change to their format requires stored mail to be derived again.
import { hasSyntheticDomain } from "../../mail/mime/headers";
import { normalizeTitle, parseSubject } from "../../mail/subject";
import { parseSeriesMailSubject } from "./mail-subject";
import type { SeriesMail } from "./types";

/** Parts without reply headers belong together if they were sent within this time. */
export const PATCH_SET_WINDOW_MS = 10 * 60_000;

/** Returns the link that matches `link`: itself, except that `seek:` and `offer:` links match only each other. */
export function getCounterpartLink(link: string): string {
  return link.replace(/^(seek|offer):/, (_, side) => (side === "seek" ? "offer:" : "seek:"));
}

function getUnthreadedSetLinks({ subject, senderAddress, date, ancestors }: SeriesMail): string[] {
  const { part, label, isReply } = parseSubject(subject);
  if (!part || isReply || ancestors.length > 0) return [];
  const windowIndex = Math.floor(Number(date) / PATCH_SET_WINDOW_MS);
  return [windowIndex, windowIndex + 1].flatMap((index) => {
    const [setKey, unlabelledKey] = [label, null].map((setLabel) =>
      [senderAddress, setLabel, part.total, index].join(" "),
    );
    if (part.index === 0)
      return [...new Set([setKey, unlabelledKey])].flatMap((key) => [`offer:cover:${key}`, `offer:part:${key}`]);
    return [`offer:part:${setKey}`, part.index === 1 ? `seek:cover:${setKey}` : `seek:part:${setKey}`];
  });
}

/** Whether the mail is a cover letter, or contains the first patch or all patches under a title of its own. */
export function isVersionStart({ subject, ancestors, patches }: SeriesMail): boolean {
  const { part, isReply, isTagged } = parseSubject(subject);
  // "[PATCH v2]" may well reply to a report on another list.
  const hasFirstPatch = ancestors.length === 0 ? (part?.index ?? 1) === 1 : isTagged && !part;
  return !isReply && (part?.index === 0 || (patches.length > 0 && hasFirstPatch));
}

/** A version that starts a new thread is matched by its sender and title. */
function getTitleLinks(mail: SeriesMail): string[] {
  const { title, label, isReply, part } = parseSeriesMailSubject(mail);
  if (!normalizeTitle(title) || hasSyntheticDomain(mail.senderAddress)) return [];
  const link = `title:${mail.senderAddress} ${normalizeTitle(title)}`;
  if (isVersionStart(mail)) return [link];
  // The mail may be an untagged cover letter. It seeks other threads only if it has a label, or else every "Weekly
  // report" would join one series.
  const mayBeCover = !isReply && !part && mail.ancestors.length === 0;
  return mayBeCover ? [`offer:${link}`, ...(label ? [`seek:${link}`] : [])] : [];
}

export function getGroupingLinks(mail: SeriesMail): string[] {
  return [
    ...[mail.messageId, ...mail.ancestors].map((id) => `id:${id}`),
    ...(mail.changeId ? [`change:${mail.changeId}`] : []),
    ...getTitleLinks(mail),
    ...getUnthreadedSetLinks(mail),
  ];
}

/** Returns the connected components of the items, where matching links are the edges. */
export function groupByLinks<Item>(linksByItem: ReadonlyMap<Item, readonly string[]>): Item[][] {
  const itemsByLink = new Map<string, Item[]>();
  for (const [item, links] of linksByItem) {
    for (const link of links) itemsByLink.get(link)?.push(item) ?? itemsByLink.set(link, [item]);
  }
  const ungrouped = new Set(linksByItem.keys());
  const groups: Item[][] = [];
  for (const firstItem of ungrouped) {
    ungrouped.delete(firstItem);
    const group = [firstItem];
    for (const member of group) {
      for (const link of linksByItem.get(member)?.map(getCounterpartLink) ?? []) {
        for (const linkedItem of itemsByLink.get(link) ?? []) if (ungrouped.delete(linkedItem)) group.push(linkedItem);
        itemsByLink.delete(link);
      }
    }
    groups.push(group);
  }
  return groups;
}
