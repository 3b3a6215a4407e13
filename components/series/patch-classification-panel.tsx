import type { ReactNode } from "react";
import { getMailHref, getSeriesHref } from "@/lib/api/page-urls";
import type { PatchView, SeriesView, VersionView } from "@/lib/api/schemas/series";
import { formatPatchName, formatVersionName } from "@/lib/presentation/summaries";
import { Link } from "../ui/link";
import { Panel } from "../ui/panel";

/** Explains why each mail's patches were classified as a version or as side patches. */
export function PatchClassificationPanel({
  series,
  versions,
}: {
  series: SeriesView;
  versions: VersionView[];
}): ReactNode {
  const { id, messageIds } = series;
  const earlierMessageIds = new Set(
    versions.length < series.versions.length
      ? messageIds.slice(0, messageIds.indexOf(versions[0]?.messageId ?? ""))
      : [],
  );
  const sidePatches = series.sidePatches.filter(({ messageId }) => !earlierMessageIds.has(messageId));
  const renderPatchLink = (patch: PatchView): ReactNode => (
    <Link href={getSeriesHref(id, `patches/${patch.id}`)}>{formatPatchName(patch)}</Link>
  );
  return (
    <Panel
      title="How patches were classified"
      note={<Link href={getSeriesHref(id, "correct")}>Make a correction</Link>}
    >
      <ul className="space-y-2 wrap-anywhere">
        {versions.map((version) => (
          <li key={version.number}>
            <Link href={getMailHref(id, version.messageId)} className="underline">
              {formatVersionName(version)}
            </Link>{" "}
            by {version.senderName}
            {version.branch && `, for ${version.branch}`}
            <span className="text-muted">: {version.reason}.</span>
            {version.otherSets.map(({ branch, patches }) => (
              <div key={branch} className="flex flex-wrap gap-x-3 pl-4">
                <span className="text-muted">Also for {branch}, not built:</span>
                {patches.map((patch) => (
                  <span key={patch.id}>{renderPatchLink(patch)}</span>
                ))}
              </div>
            ))}
          </li>
        ))}
        {sidePatches.map((patch) => (
          <li key={patch.id}>
            <p>
              {renderPatchLink(patch)} is a side patch<span className="text-muted">: {patch.reason}.</span>
            </p>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
