import type { ReactNode } from "react";
import { getSeriesHref } from "@/lib/api/page-urls";
import { buildApiPath } from "@/lib/api/paths";
import type { CorrectionView, SeriesView, VersionView } from "@/lib/api/schemas/series";
import { formatPatchName, formatVersionName } from "@/lib/presentation/summaries";
import { formatShortSha } from "@/lib/util/text";
import { ApiForm } from "../ui/api-form";
import { FormField } from "../ui/form-controls";
import { FormattedDate } from "../ui/formatted-date";
import { Link } from "../ui/link";
import { Panel } from "../ui/panel";
import { CorrectionForm, VersionPatchesForm } from "./correction-forms";

export function VersionCorrectionPanel({ series, version }: { series: number; version: VersionView }): ReactNode {
  const { number, patches, apply } = version;
  return (
    <Panel title={`Version ${formatVersionName(version)}`} note={`by ${version.senderName}: ${version.reason}`}>
      <VersionPatchesForm
        key={String(patches.map(({ id }) => id))}
        series={series}
        version={number}
        patches={patches}
      />
      <CorrectionForm series={series} correction={{ kind: "base", version: number }} submitLabel="Set base">
        <FormField label={apply.base ? `Base (now ${formatShortSha(apply.base)})` : "Base"}>
          <input name="base" required placeholder="Commit, branch or tag" className="field" />
        </FormField>
      </CorrectionForm>
    </Panel>
  );
}

export function SidePatchCorrectionPanels({ series: { id, sidePatches } }: { series: SeriesView }): ReactNode {
  return Array.from(
    Map.groupBy(sidePatches, ({ set }) => set),
    ([set, patches]) => (
      <Panel key={set} title="Side patches" note={patches[0]?.reason}>
        <ul className="space-y-1 wrap-anywhere">
          {patches.map((patch) => (
            <li key={patch.id}>
              <Link href={getSeriesHref(id, `patches/${patch.id}`)}>{formatPatchName(patch)}</Link>
            </li>
          ))}
        </ul>
        <CorrectionForm
          series={id}
          correction={{ kind: "version", patches: patches.map((patch) => patch.id) }}
          submitLabel="Make it a version"
        />
      </Panel>
    ),
  );
}

export function MergeSplitPanel({
  series,
  mails,
}: {
  series: number;
  mails: { messageId: string; name: string }[];
}): ReactNode {
  return (
    <Panel title="Merge or split">
      <CorrectionForm series={series} correction={{ kind: "merge" }} submitLabel="Merge">
        <FormField label="Merge with this series" className="grow">
          <input name="series" required placeholder="Series ID or Message-ID" className="field" />
        </FormField>
      </CorrectionForm>
      {mails.length > 0 && (
        <CorrectionForm series={series} correction={{ kind: "split" }} submitLabel="Split off">
          <FormField label="Split off this mail and the replies to it" className="min-w-0 flex-1">
            <select name="mail" className="field w-full">
              {mails.map(({ messageId, name }) => (
                <option key={messageId} value={messageId}>
                  {name}
                </option>
              ))}
            </select>
          </FormField>
        </CorrectionForm>
      )}
    </Panel>
  );
}

export function CorrectionHistoryPanel({
  series,
  corrections,
  mayUndo,
}: {
  series: number;
  corrections: CorrectionView[];
  mayUndo: boolean;
}): ReactNode {
  return (
    <Panel title="Correction history">
      {corrections.length === 0 && <p className="text-muted">Nobody has corrected this series.</p>}
      {corrections.map(({ id, summary, by, date }) => (
        <div key={id} className="flex items-center justify-between gap-3">
          <div className="wrap-anywhere">
            {summary}
            <div className="text-muted text-xs">
              {by}, <FormattedDate date={date} withTime />
            </div>
          </div>
          {mayUndo && (
            <ApiForm
              path={buildApiPath("DELETE /series/{series}/corrections/{correction}", { series, correction: id })}
              method="DELETE"
              submitLabel="Undo"
            />
          )}
        </div>
      ))}
    </Panel>
  );
}
