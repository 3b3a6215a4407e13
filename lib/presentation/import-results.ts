import type { ImportResultView } from "../api/schemas/series";
import { formatCount } from "../util/text";

export function mergeImportResults(imports: readonly ImportResultView[]): ImportResultView {
  const series = new Map(imports.flatMap((result) => result.series).map((series) => [series.id, series]));
  return {
    mails: imports.reduce((sum, { mails }) => sum + mails, 0),
    added: imports.reduce((sum, { added }) => sum + added, 0),
    series: [...series.values()],
    warnings: imports.flatMap(({ warnings }) => warnings),
    refused: imports.flatMap(({ refused }) => refused),
  };
}

export function describeImportResult({ mails, added, series }: ImportResultView): string {
  return `Read ${formatCount(mails, "mail")}, ${added.toLocaleString("en")} of them new, in ${formatCount(series.length, "series", "series")}.`;
}
