import type { SeriesView } from "@/lib/api/schemas/series";
import { formatMeasureName } from "@/lib/presentation/benchmarks";
import { toVersionOption } from "../series/version-selector";
import type { ClaimFormOptions } from "./claim-form";

/** The first (default) version option is the newest version sent no later than mail `messageId`. */
export function getClaimFormOptions(
  { id, versions, measures, messageIds }: SeriesView,
  messageId: string,
): ClaimFormOptions {
  const isSentAfterMail = (version: { messageId: string }): boolean =>
    messageIds.indexOf(version.messageId) > messageIds.indexOf(messageId);
  const orderedVersions = [
    ...versions.filter((version) => !isSentAfterMail(version)).reverse(),
    ...versions.filter(isSentAfterMail),
  ];
  return {
    seriesId: id,
    versions: orderedVersions.map(toVersionOption),
    measures: measures.map(formatMeasureName),
  };
}
