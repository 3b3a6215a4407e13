// Pure lookups in a loaded series.
import { normalizeMessageId } from "../../mail/mime/headers";
import { AppError } from "../../util/app-error";
import { formatCount } from "../../util/text";
import { computeParentMap } from "../derive/thread-order";
import type { ComparedRef } from "../derive/types";
import type { StoredMail, StoredPatch, StoredSeries, StoredVersion } from "./load-series";

/** Returns version `number`, by default the latest. */
export function getSeriesVersion<Version>(versions: readonly Version[], number = versions.length): Version {
  const version = versions[number - 1];
  if (!version)
    throw new AppError(
      "not-found",
      `There is no version ${number}: the series has ${formatCount(versions.length, "version")}.`,
    );
  return version;
}

export function getPatchById({ mails }: StoredSeries, id: number): StoredPatch {
  for (const mail of mails) {
    const patch = mail.patches.find((patch) => patch.id === id);
    if (patch) return { ...patch, mail };
  }
  throw new AppError("not-found", `The series has no patch with ID ${id}.`);
}

/** Returns the version that the mail contains, in whole or in part. */
export function findVersionByMailId({ versions }: StoredSeries, mailId: number): StoredVersion | undefined {
  return versions.find(({ mailIds }) => mailIds.includes(mailId));
}

/** Returns the 1-based number of the mail's patch, if the mail contains exactly one part of a larger version. */
export function findPatchNumberByMailId({ mailIds, patches }: StoredVersion, mailId: number): number | null {
  const patchNumbers = patches.flatMap((patch, index) => (patch.mailId === mailId ? index + 1 : []));
  return patchNumbers.length === 1 && (mailIds.length > 1 || patches.length > 1) ? (patchNumbers[0] ?? null) : null;
}

export function getComparedRef({ mail }: StoredVersion): ComparedRef | null {
  return mail.ref as ComparedRef | null;
}

/** Returns the ID of the most recently stored mail, since IDs increase. */
export function getLastMailId({ mailOrder }: StoredSeries): number {
  return mailOrder.reduce((maxId, id) => Math.max(maxId, id), 0);
}

const parentMapCache = new WeakMap<StoredMail[], Map<StoredMail, StoredMail>>();

export function getSeriesParentMap({ mails }: StoredSeries): Map<StoredMail, StoredMail> {
  const parents = parentMapCache.get(mails) ?? computeParentMap(mails);
  parentMapCache.set(mails, parents);
  return parents;
}

export function getMailById(series: StoredSeries, id: number): StoredMail {
  const mail = series.mails.find((mail) => mail.id === id);
  if (!mail) throw new AppError("not-found", `The series has no mail with ID ${id}.`);
  return mail;
}

export function getMailByMessageId({ mails }: StoredSeries, messageId: string): StoredMail {
  const mail = mails.find((mail) => mail.messageId === normalizeMessageId(messageId));
  if (!mail) throw new AppError("not-found", `The series has no mail ${messageId}.`);
  return mail;
}
