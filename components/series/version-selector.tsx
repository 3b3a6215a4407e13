import type { ReactNode } from "react";
import { getSeriesHref } from "@/lib/api/page-urls";
import type { SeriesView, VersionView } from "@/lib/api/schemas/series";
import { formatVersionName } from "@/lib/presentation/summaries";
import { LinkSelector } from "../ui/link-selector";
import type { SelectOption } from "../ui/select";

export function VersionSelector({
  series,
  section,
  current,
}: {
  series: SeriesView;
  section: "changes" | "tests";
  current: number;
}): ReactNode {
  const choices = series.versions.map((version) => ({
    label: formatVersionName(version),
    href: getSeriesHref(series.id, `${section}/${version.number}`),
    isCurrent: version.number === current,
  }));
  return <LinkSelector name="Version" choices={choices} />;
}

export const toVersionOption = (version: VersionView): SelectOption => [
  String(version.number),
  formatVersionName(version),
];

/** Returns one option per version, newest first. */
export function getVersionOptions({ versions }: Pick<SeriesView, "versions">): SelectOption[] {
  return versions.toReversed().map(toVersionOption);
}
