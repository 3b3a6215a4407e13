import type { ReactNode } from "react";
import { ConcernCard } from "@/components/review/concern-card";
import { ConcernForm } from "@/components/review/concern-form";
import { ProbeCard } from "@/components/review/probe-card";
import { ProbeForm } from "@/components/review/probe-form";
import { getVersionOptions } from "@/components/series/version-selector";
import { ApiForm } from "@/components/ui/api-form";
import { Collapsible } from "@/components/ui/collapsible";
import { FormField } from "@/components/ui/form-controls";
import { Link } from "@/components/ui/link";
import { Panel } from "@/components/ui/panel";
import { Select } from "@/components/ui/select";
import { getChangesHref } from "@/lib/api/page-urls";
import { buildApiPath } from "@/lib/api/paths";
import { loadConcerns } from "@/lib/review/concerns/concern-queries";
import { computeProbeDetails } from "@/lib/review/probes/probe-outcomes";
import { formatCount } from "@/lib/util/text";
import { loadCurrentCaller, loadPageRunState, loadReviewContext, type PageProps } from "../../../page-data";

export default async function ConcernsPage({ params }: PageProps<"series">): Promise<ReactNode> {
  const { reviewContext, stored } = await loadReviewContext((await params).series);
  const { series, reviewerId, topics } = reviewContext;
  const concerns = await loadConcerns(stored, await loadCurrentCaller());
  const runState = await loadPageRunState(series.id);
  const probesByConcern = Map.groupBy(
    runState.probes.map((probe) => computeProbeDetails(runState, probe)),
    ({ concern }) => concerns.find(({ id }) => id === concern),
  );
  const draftCount = concerns.flatMap(({ history }) => history.filter(({ isDraft }) => isDraft)).length;
  const newestVersionNumber = series.versions.length;
  return (
    <div className="max-w-4xl space-y-4">
      {draftCount > 0 && (
        <ApiForm
          path={buildApiPath("POST /series/{series}/drafts/publish", { series: series.id })}
          submitLabel={`Publish ${formatCount(draftCount, "draft")}`}
          secondaryActions={
            <span className="text-muted">Only you see them, until you publish them or finish a review.</span>
          }
        />
      )}
      {concerns.length === 0 && <p>Nobody has raised a concern.</p>}
      {concerns.map((concern) => (
        <ConcernCard
          key={concern.id}
          reviewContext={reviewContext}
          concern={concern}
          probes={probesByConcern.get(concern) ?? []}
        />
      ))}
      {probesByConcern.has(undefined) && <h2>Probes of the series</h2>}
      {probesByConcern.get(undefined)?.map((probe) => (
        <ProbeCard key={probe.id} reviewContext={reviewContext} probe={probe} />
      ))}
      {reviewerId && newestVersionNumber > 0 && (
        <Panel title="Raise a concern">
          <p className="text-muted">
            To raise one on lines or on a patch, go to{" "}
            <Link href={getChangesHref(series.id, newestVersionNumber)}>the changes</Link>. A mail, a failing test and a
            result each have a button for it.
          </p>
          <ConcernForm series={series.id} anchor={{}} topics={topics} storageKey={`concern ${series.id}`}>
            <div className="flex flex-wrap gap-3">
              <Select label="On version" name="version" options={getVersionOptions(series)} />
              <FormField label="Function (optional)">
                <input name="symbol" className="field font-mono" />
              </FormField>
            </div>
          </ConcernForm>
          <Collapsible label="Add a probe to the series">
            <ProbeForm series={series.id} modes={series.modes} />
          </Collapsible>
        </Panel>
      )}
    </div>
  );
}
