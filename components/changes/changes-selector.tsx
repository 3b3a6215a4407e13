import type { ReactNode } from "react";
import { getChangesHref } from "@/lib/api/page-urls";
import type { SeriesView, VersionView } from "@/lib/api/schemas/series";
import type { ChangesView } from "@/lib/diff/schemas";
import { formatPatchTitle, formatVersionName } from "@/lib/presentation/summaries";
import { LinkSelector } from "../ui/link-selector";

interface Props extends Pick<ChangesView, "patch" | "against"> {
  series: SeriesView;
  version: VersionView;
  lastReviewed: number | null;
}

export function ChangesSelector({ series: { id, versions }, version, patch, against, lastReviewed }: Props): ReactNode {
  const { number, patches } = version;
  const versionChoices = versions.map((candidate) => ({
    label: formatVersionName(candidate),
    href: getChangesHref(id, candidate.number, { against: against === candidate.number ? null : against }),
    isCurrent: candidate === version,
  }));
  const againstChoices = [null, ...versions.filter((candidate) => candidate !== version)].map((candidate) => ({
    label: candidate
      ? `${formatVersionName(candidate)}${candidate.number === lastReviewed ? ": since I last reviewed" : ""}`
      : "Base",
    href: getChangesHref(id, number, { against: candidate?.number }),
    isCurrent: (candidate?.number ?? null) === against,
  }));
  const patchChoices = [null, ...patches.map((_, index) => index + 1)].map((patchNumber) => ({
    label: patchNumber ? formatPatchTitle(version, patchNumber) : "All patches",
    href: getChangesHref(id, number, { against, patch: patchNumber }),
    isCurrent: patchNumber === patch,
  }));
  return (
    <div className="space-y-2">
      <LinkSelector name="Version" choices={versionChoices} />
      {versions.length > 1 && <LinkSelector name="Against" choices={againstChoices} />}
      {patches.length > 1 && <LinkSelector name="Patch" choices={patchChoices} />}
    </div>
  );
}
