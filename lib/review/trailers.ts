import type { TrailerView } from "../api/schemas/review";
import { TRAILER_TAGS } from "../api/trailer-tags";
import type { StoredSeries } from "../series/queries/load-series";
import { findDiscussedVersion } from "./discussed-version";

export function collectSeriesTrailers(series: StoredSeries): TrailerView[] {
  const trailers = new Map<string, TrailerView>();
  for (const mail of series.mails) {
    const discussed = mail.trailers.length > 0 ? findDiscussedVersion(series, mail) : null;
    for (const line of discussed ? mail.trailers : []) {
      const tag = TRAILER_TAGS.find((tag) => line.toLowerCase().startsWith(tag.toLowerCase()));
      const identity = line.slice(line.indexOf(":") + 1).trim();
      if (!tag || !discussed) continue;
      const address = (/<([^<>]+)>/.exec(identity)?.[1] ?? identity).toLowerCase();
      const isFromSender =
        address === mail.senderAddress.toLowerCase() || identity.split("<")[0]?.trim() === mail.senderName;
      const trailer = {
        tag,
        who: identity,
        version: discussed.version.number,
        patch: discussed.patch,
        messageId: mail.messageId,
        isFromSender,
      };
      const key = [tag, address, trailer.version, trailer.patch].join();
      if (!trailers.get(key)?.isFromSender) trailers.set(key, trailer);
    }
  }
  return [...trailers.values()];
}
