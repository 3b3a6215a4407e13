import type { ReactNode } from "react";
import { getMailHref, resolvePagePath } from "@/lib/api/page-urls";
import { buildApiPath } from "@/lib/api/paths";
import type { Blocker } from "@/lib/api/schemas/blockers";
import type { TrailerView } from "@/lib/api/schemas/review";
import type { SeriesView, VersionView } from "@/lib/api/schemas/series";
import { describeTrailer } from "@/lib/presentation/review";
import { formatVersionNameByNumber, summarizeBlocker } from "@/lib/presentation/summaries";
import { formatCount } from "@/lib/util/text";
import { ApiForm } from "../ui/api-form";
import { Collapsible } from "../ui/collapsible";
import { Link } from "../ui/link";
import { Panel } from "../ui/panel";
import { StatusText } from "../ui/status-text";

const MAX_EXPANDED_TRAILERS = 4;

/** States how much was tested, so that an untested version is never mistaken for a tested one. */
function formatNoBlockersMessage({ tests }: VersionView): string {
  if (tests.state !== "passed") return "Nothing is known to block it, but no test was run.";
  const omittedSuites = formatCount(tests.omittedSuiteCount, "suite");
  return tests.complete
    ? "Nothing blocks it, and every suite has run."
    : `Nothing blocks it, but the quick test level leaves out ${omittedSuites}.`;
}

function BlockerAcceptanceForm({
  blocker,
  ...parameters
}: {
  series: number;
  version: number;
  blocker: Blocker;
}): ReactNode {
  const { key, text, acceptedBy } = blocker;
  return acceptedBy === null ? (
    <ApiForm
      path={buildApiPath("POST /series/{series}/versions/{version}/acceptances", parameters)}
      extraBody={{ blocker: key }}
      submitLabel="Accept"
      submitAriaLabel={`Accept: ${text}`}
      hasTextButton
    />
  ) : (
    <ApiForm
      path={buildApiPath("DELETE /series/{series}/versions/{version}/acceptances/{blocker}", {
        ...parameters,
        blocker: key,
      })}
      method="DELETE"
      submitLabel="Undo"
      submitAriaLabel={`Undo the acceptance: ${text}`}
      hasTextButton
    />
  );
}

/** Lists the blockers and review trailers of a series. */
export function ReadinessPanel({ series, mayAccept }: { series: SeriesView; mayAccept: boolean }): ReactNode {
  const { id, turn, trailers } = series;
  const newestVersion = series.versions.at(-1);
  const acceptedBlockers = newestVersion?.blockers.filter(({ acceptedBy }) => acceptedBy !== null) ?? [];
  if (turn.who === "nobody" && trailers.length + turn.obstacles.length === 0) return null;
  const { current = [], earlier = [] } = Object.groupBy(trailers.toReversed(), ({ version }) =>
    version === series.versions.length ? "current" : "earlier",
  );
  const renderTrailer = (trailer: TrailerView): ReactNode => (
    <li key={trailer.version + describeTrailer(trailer)} className="wrap-anywhere">
      {formatVersionNameByNumber(series, trailer.version)}:{" "}
      <Link href={getMailHref(id, trailer.messageId)} className="underline">
        {describeTrailer(trailer)}
      </Link>
    </li>
  );
  return (
    <Panel title={turn.who === "nobody" && turn.obstacles.length === 0 ? "Trailers" : "Before a commit"}>
      {newestVersion && turn.who !== "nobody" && turn.obstacles.length === 0 && (
        <p>{formatNoBlockersMessage(newestVersion)}</p>
      )}
      <ul className="space-y-1.5 empty:hidden">
        {[...turn.obstacles, ...acceptedBlockers].map((blocker) => (
          <li key={blocker.key} className="flex items-baseline justify-between gap-3">
            <StatusText summary={summarizeBlocker(blocker)} href={resolvePagePath(id, blocker.page)} wraps />
            {mayAccept && newestVersion && blocker.canBeAccepted && (
              <BlockerAcceptanceForm series={id} version={newestVersion.number} blocker={blocker} />
            )}
          </li>
        ))}
        {current.map(renderTrailer)}
      </ul>
      {earlier.length > 0 && (
        <Collapsible
          label={`${formatCount(earlier.length, "trailer")} on earlier versions`}
          isOpen={trailers.length <= MAX_EXPANDED_TRAILERS}
        >
          <ul className="space-y-1.5">{earlier.map(renderTrailer)}</ul>
        </Collapsible>
      )}
    </Panel>
  );
}
