import type { ReactNode } from "react";
import { getSeriesHref } from "@/lib/api/page-urls";
import type { SeriesView } from "@/lib/api/schemas/series";
import { summarizeStudy } from "@/lib/presentation/benchmarks";
import { getVersionOptions } from "../series/version-selector";
import { Link } from "../ui/link";
import { Panel } from "../ui/panel";
import { Select } from "../ui/select";
import { StatusText } from "../ui/status-text";
import { StudyForm } from "./study-form";

export function StudiesPanel({ series, mayAdd }: { series: SeriesView; mayAdd: boolean }): ReactNode {
  const { id, studies } = series;
  if (studies.length === 0 && !mayAdd) return null;
  const builtVersions = series.versions.filter(({ build }) => build.state === "passed" || build.state === "pending");
  const multiPatchVersions = builtVersions.filter(({ patches }) => patches.length > 1);
  const versionOptions = getVersionOptions({ versions: builtVersions });
  return (
    <Panel title="Studies" note="Additional measurements. To record flame graphs, open a result.">
      {studies.map((study) => (
        <p key={study.id} className="wrap-anywhere">
          <Link href={getSeriesHref(id, `performance/studies/${study.id}`)}>{study.title}</Link>{" "}
          <StatusText summary={summarizeStudy(study)} />
        </p>
      ))}
      <div className="flex flex-wrap gap-x-10 gap-y-3 empty:hidden">
        {mayAdd && builtVersions.length > 1 && (
          <StudyForm seriesId={id} study={{ kind: "versions" }} submitLabel="Compare">
            <Select label="Version" name="version" options={versionOptions} />
            <Select
              label="Against"
              name="against"
              options={[...versionOptions.slice(1), ...versionOptions.slice(0, 1)]}
            />
          </StudyForm>
        )}
        {mayAdd && multiPatchVersions.length > 0 && (
          <StudyForm seriesId={id} study={{ kind: "prefixes" }} submitLabel="Measure patch by patch">
            <Select
              label="Multi-patch version"
              name="version"
              options={getVersionOptions({ versions: multiPatchVersions })}
            />
          </StudyForm>
        )}
      </div>
    </Panel>
  );
}
