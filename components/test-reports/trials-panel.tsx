import type { ReactNode } from "react";
import { getSeriesHref } from "@/lib/api/page-urls";
import type { SeriesView, VersionView } from "@/lib/api/schemas/series";
import { summarizeCheckResults } from "@/lib/presentation/checks";
import { formatPatchName } from "@/lib/presentation/summaries";
import { Link } from "../ui/link";
import { Panel } from "../ui/panel";
import { StatusText } from "../ui/status-text";
import { TrialForm } from "./trial-form";

export function TrialsPanel({
  series,
  version,
  mayAdd,
}: {
  series: SeriesView;
  version: VersionView;
  mayAdd: boolean;
}): ReactNode {
  const trials = series.trials.filter((trial) => trial.version === version.number);
  if (trials.length === 0 && !mayAdd) return null;
  const sidePatchSets = [...Map.groupBy(series.sidePatches, ({ set }) => set).values()];
  return (
    <Panel title="Trials" note="Test this version in a different configuration">
      {trials.map((trial) => (
        <p key={trial.id}>
          <Link href={getSeriesHref(series.id, `trials/${trial.id}`)}>{trial.title}</Link>{" "}
          <StatusText summary={summarizeCheckResults(trial)} wraps />
        </p>
      ))}
      {mayAdd && (
        <TrialForm
          seriesId={series.id}
          version={version.number}
          sidePatches={sidePatchSets.map((patches) => [
            patches.map(({ id }) => id).join(),
            patches.map(formatPatchName).join(", "),
          ])}
          branches={version.otherSets.map(({ branch }) => branch)}
          modes={series.modes}
        />
      )}
    </Panel>
  );
}
