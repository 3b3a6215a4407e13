import type { StoredMail, StoredSeries, StoredVersion } from "../series/queries/load-series";
import { findPatchNumberByMailId, findVersionByMailId, getSeriesParentMap } from "../series/queries/series-accessors";

interface DiscussedVersion {
  version: StoredVersion;
  /** The patch number, if the mail replies to one part of a multi-mail version. */
  patch: number | null;
}

/** Returns the versions sent up to and including `mail`, newest first. */
export function getVersionsBeforeMail({ versions, mailOrder }: StoredSeries, mail: StoredMail): StoredVersion[] {
  return versions.filter(({ mailId }) => mailOrder.indexOf(mailId) <= mailOrder.indexOf(mail.id)).reverse();
}

/**
 * Returns the version that `mail` discusses: its nearest ancestor in the reply tree, or else the last one before it.
 */
export function findDiscussedVersion(series: StoredSeries, mail: StoredMail): DiscussedVersion | null {
  const parents = getSeriesParentMap(series);
  for (let ancestor: StoredMail | undefined = mail; ancestor; ancestor = parents.get(ancestor)) {
    const version = findVersionByMailId(series, ancestor.id);
    if (version) return { version, patch: findPatchNumberByMailId(version, ancestor.id) };
  }
  const [version] = getVersionsBeforeMail(series, mail);
  return version ? { version, patch: null } : null;
}
