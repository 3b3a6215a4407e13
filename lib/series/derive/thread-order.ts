import { hasSyntheticDomain } from "../../mail/mime/headers";
import { isHigherVersionLabel, parseSubject } from "../../mail/subject";
import { getMailVersionLabel } from "./patch-sets";
import type { SeriesMail } from "./types";

type ThreadedMail = Pick<SeriesMail, "key" | "messageId" | "ancestors">;

/** Maps each mail to its nearest ancestor in `mails`. Breaks cycles in the reply headers. */
export function computeParentMap<Mail extends ThreadedMail>(mails: readonly Mail[]): Map<Mail, Mail> {
  const mailsByKey = new Map(mails.map((mail) => [mail.key, mail]));
  const parents = new Map<Mail, Mail>();
  const resolvedMails = new Set<Mail>();
  for (const startMail of mails.toSorted((left, right) => (left.key < right.key ? -1 : 1))) {
    const path = new Set<Mail>();
    for (let mail: Mail | undefined = startMail; mail && !resolvedMails.has(mail); mail = parents.get(mail)) {
      path.add(mail);
      const parent = mailsByKey.get(mail.ancestors.findLast((id) => mailsByKey.has(id)) ?? "");
      if (parent && !path.has(parent)) parents.set(mail, parent);
    }
    for (const mail of path) resolvedMails.add(mail);
  }
  return parents;
}

interface SortRank {
  time: number;
  /** The number of consecutive ancestors with the same `time`. */
  depth: number;
}

function compareByVersionLabel(left: SeriesMail, right: SeriesMail): number {
  const [leftLabel, rightLabel] = [getMailVersionLabel(left) ?? "v1", getMailVersionLabel(right) ?? "v1"];
  return Number(isHigherVersionLabel(leftLabel, rightLabel)) - Number(isHigherVersionLabel(rightLabel, leftLabel));
}

/** A version without a date sorts after the versions with lower labels. */
function getEffectiveTime(mail: SeriesMail, mails: readonly SeriesMail[]): number {
  if (mail.date || !getMailVersionLabel(mail)) return Number(mail.date);
  const lowerVersionMails = mails.filter((other) => other.patches.length > 0 && compareByVersionLabel(other, mail) < 0);
  return lowerVersionMails.reduce((latest, { date }) => Math.max(latest, Number(date) + 1), 0);
}

/** An amended commit keeps its date, so patch files are sorted in import order. */
const getImportOrder = ({ id, messageId, patches }: SeriesMail): number =>
  hasSyntheticDomain(messageId) && patches.length > 0 ? id : 0;

/** Sorts by date, except that a reply always follows its parent, even if its date is earlier. */
export function sortInReadingOrder(
  mails: readonly SeriesMail[],
  parents: ReadonlyMap<SeriesMail, SeriesMail>,
): SeriesMail[] {
  const ranks = new Map<SeriesMail, SortRank>();
  for (const startMail of mails) {
    const unrankedMails: SeriesMail[] = [];
    for (let mail: SeriesMail | undefined = startMail; mail && !ranks.has(mail); mail = parents.get(mail))
      unrankedMails.push(mail);
    for (const mail of unrankedMails.reverse()) {
      const parentRank = ranks.get(parents.get(mail) ?? mail);
      const time = getEffectiveTime(mail, mails);
      ranks.set(
        mail,
        parentRank && time <= parentRank.time
          ? { time: parentRank.time, depth: parentRank.depth + 1 }
          : { time, depth: 0 },
      );
    }
  }
  return Array.from(ranks, ([mail, rank]) => ({ mail, ...rank, part: parseSubject(mail.subject).part?.index ?? 0 }))
    .sort(
      (left, right) =>
        left.time - right.time ||
        left.depth - right.depth ||
        left.part - right.part ||
        compareByVersionLabel(left.mail, right.mail) ||
        getImportOrder(left.mail) - getImportOrder(right.mail) ||
        (left.mail.key < right.mail.key ? -1 : 1),
    )
    .map(({ mail }) => mail);
}
