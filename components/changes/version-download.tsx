import type { ReactNode } from "react";
import { buildApiPath, buildGitRemotePath } from "@/lib/api/paths";
import type { SeriesView, VersionView } from "@/lib/api/schemas/series";
import { CopyableText } from "../ui/copyable-text";

export function VersionDownload({
  series,
  version,
  mayFetch,
}: {
  series: SeriesView;
  version: VersionView;
  mayFetch: boolean;
}): ReactNode {
  const { number, patches, apply } = version;
  const remoteUrl = new URL(series.url).origin + buildGitRemotePath(series.project);
  return (
    <div className="flex flex-wrap items-start gap-x-4 gap-y-1">
      {patches.length > 0 && (
        <a href={buildApiPath("GET /series/{series}/versions/{version}/mbox", { series: series.id, version: number })}>
          Download for git am
        </a>
      )}
      {apply.commit && mayFetch && (
        <div className="min-w-0 grow basis-80">
          <CopyableText
            labels={["Copy the git fetch command", "git fetch command"]}
            text={`git fetch ${remoteUrl} ${apply.commit}:refs/heads/series-${series.id}-v${number}`}
          />
        </div>
      )}
    </div>
  );
}
