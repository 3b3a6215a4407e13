import { loadBlob } from "../../db/blobs";
import type { Transaction } from "../../db/client";
import type { Mail } from "../../db/generated/client";
import type { ParsedMail } from "../../mail/parse-mail";

type StoredMailIdentity = Pick<Mail, "id" | "messageId" | "patchesKey" | "rawHash" | "seriesId" | "removed">;

export interface DeduplicationResult {
  newMails: { mail: ParsedMail; key: string }[];
  /** Complete mails, by the ID of the truncated stored copy that each replaces. */
  completedMails: Map<number, ParsedMail>;
  /** The series of the mails that were already stored. */
  seriesIds: number[];
}

/** The first mail with a Message-ID: a stored mail, or an earlier mail of the batch. */
interface PrimaryCopy {
  removed: boolean;
  hasWarnings: boolean;
  loadRaw(): Promise<Buffer>;
  replace(completeMail: ParsedMail): void;
}

/** Stored in `Mail.warnings` and compared when mail is derived again, so a change needs a migration. */
export const MESSAGE_ID_CONFLICT_WARNING = "another mail has this Message-ID and other patches; both are kept";

function hasRawPrefix(raw: Buffer, prefix: Buffer): boolean {
  const prefixText = prefix.toString("latin1").trimEnd();
  return raw.toString("latin1", 0, prefixText.length) === prefixText;
}

/** Separates new mails from duplicates of stored mails and of earlier mails in the batch. */
export async function deduplicateMails(
  tx: Transaction,
  projectId: number,
  mails: readonly ParsedMail[],
): Promise<DeduplicationResult> {
  const storedMails = await tx.$queryRaw<(StoredMailIdentity & { hasWarnings: boolean })[]>`
    select id, "messageId", "patchesKey", "rawHash", "seriesId", removed, cardinality(warnings) > 0 as "hasWarnings"
    from unnest(${mails.map((mail) => mail.messageId)}::text[]) as message_id,
      lateral (select * from "Mail" where "messageId" = message_id offset 0) as mail
    where "projectId" = ${projectId} order by id desc`;
  const seriesIds = storedMails.filter((mail) => !mail.removed).map((mail) => mail.seriesId);
  const result: DeduplicationResult = { newMails: [], completedMails: new Map(), seriesIds };
  const seenCopyKeys = new Set(storedMails.map((mail) => `${mail.messageId} ${mail.patchesKey}`));
  const primaryCopies = new Map<string, PrimaryCopy>(
    storedMails.map(({ id, messageId, rawHash, removed, hasWarnings }) => [
      messageId,
      {
        removed,
        hasWarnings,
        loadRaw: () => loadBlob(rawHash, tx),
        replace: (completeMail) => result.completedMails.set(id, completeMail),
      },
    ]),
  );
  const setPrimaryCopy = (mail: ParsedMail, replace: PrimaryCopy["replace"]): void => {
    replace(mail);
    const hasWarnings = mail.warnings.length > 0;
    primaryCopies.set(mail.messageId, { removed: false, hasWarnings, loadRaw: async () => mail.raw, replace });
  };
  for (const mail of mails) {
    const [copyKey, primaryCopy] = [`${mail.messageId} ${mail.patchesKey}`, primaryCopies.get(mail.messageId)];
    const isDuplicate = seenCopyKeys.has(copyKey);
    seenCopyKeys.add(copyKey);
    if (!primaryCopy) {
      const index = result.newMails.length;
      setPrimaryCopy(mail, (completeMail) =>
        result.newMails.splice(index, 1, { mail: completeMail, key: mail.messageId }),
      );
      continue;
    }
    if (primaryCopy.removed || (isDuplicate && !primaryCopy.hasWarnings)) continue;
    const raw = await primaryCopy.loadRaw();
    if (hasRawPrefix(raw, mail.raw)) continue;
    // Only a copy with warnings may be replaced by a longer one, since anyone can resend a mail with text appended.
    if (primaryCopy.hasWarnings && hasRawPrefix(mail.raw, raw)) setPrimaryCopy(mail, primaryCopy.replace);
    else if (!isDuplicate)
      result.newMails.push({
        mail: { ...mail, warnings: [...mail.warnings, MESSAGE_ID_CONFLICT_WARNING] },
        key: copyKey,
      });
  }
  return result;
}
