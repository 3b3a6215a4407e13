import type { Metadata } from "next";
import type { ReactNode } from "react";
import { LiveRefresh } from "@/components/layout/live-refresh";
import { BaseHistoryChart } from "@/components/results/base-history-chart";
import { EffectTables } from "@/components/results/effect-tables";
import { MeasureTable } from "@/components/results/measure-table";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { LinkSelector } from "@/components/ui/link-selector";
import { Pagination } from "@/components/ui/pagination";
import { getPageHref, getProjectHref } from "@/lib/api/page-urls";
import { loadBaseHistories, loadBenchmarkEffectPage, loadMeasureCounts } from "@/lib/dashboard/project-results";
import { waitForSummaryRefresh } from "@/lib/dashboard/summaries/refresh-summaries";
import type { Project } from "@/lib/db/generated/client";
import { loadReadableProjects } from "@/lib/projects/projects";
import { getSearchParam, loadCurrentCaller, type PageProps, withPageErrorHandling } from "../page-data";

export const metadata: Metadata = { title: "Results" };

const PAGE_SIZE = 100;

async function renderMeasureOverview({ id, name }: Project): Promise<ReactNode> {
  const measures = await loadMeasureCounts(id);
  if (measures.length > 0) return <MeasureTable project={name} measures={measures} />;
  return (
    <EmptyState title="Nothing has been measured">
      Add a benchmark on the Performance tab of a series, or a{" "}
      <Link href={getProjectHref(name)}>standing benchmark</Link> for every watched series.
    </EmptyState>
  );
}

async function renderMeasureDetails(
  { id, name: project }: Project,
  measure: string,
  after: string | undefined,
): Promise<ReactNode> {
  const [{ items, next }, histories] = await withPageErrorHandling(() =>
    Promise.all([loadBenchmarkEffectPage(id, measure, { after, limit: PAGE_SIZE }), loadBaseHistories(id, measure)]),
  );
  const getPaginationHref = (after?: string): string => getPageHref("/results", { project, measure, after });
  return (
    <>
      <h2>
        <Link href={getPageHref("/results", { project })}>All benchmarks</Link> › {measure}
      </h2>
      {items.length > 0 ? <EffectTables effects={items} /> : <EmptyState title="No open series has this result" />}
      <Pagination first={after && getPaginationHref()} next={next && getPaginationHref(next)} />
      {histories.length > 0 && (
        <section className="space-y-2">
          <h2>The base over time</h2>
          <p className="text-muted">
            These values come from separate runs, so a small change may be noise. Each machine and each definition of
            the benchmark is shown separately.
          </p>
          <div className="grid items-start gap-4 lg:grid-cols-2">
            {Array.from(histories.entries(), ([index, history]) => (
              <BaseHistoryChart key={index} history={history} />
            ))}
          </div>
        </section>
      )}
    </>
  );
}

export default async function ResultsPage(props: PageProps): Promise<ReactNode> {
  const projects = await loadReadableProjects(await loadCurrentCaller());
  await waitForSummaryRefresh();
  const [projectName, measure, after] = await Promise.all(
    ["project", "measure", "after"].map((name) => getSearchParam(props, name)),
  );
  const project = projectName
    ? projects.find(({ name }) => name === projectName)
    : (projects.find(({ recipe }) => recipe) ?? projects[0]);
  const choices = projects.map(({ name }) => ({
    label: name,
    href: getPageHref("/results", { project: name }),
    isCurrent: name === project?.name,
  }));
  return (
    <>
      <LiveRefresh lists />
      <div className="flex flex-wrap items-baseline justify-between gap-x-4">
        <h1>Results</h1>
        {project && <Link href={getProjectHref(project.name)}>Standing benchmarks and git refs</Link>}
      </div>
      {choices.length > 1 && <LinkSelector name="Project" choices={choices} />}
      {project ? (
        await (measure ? renderMeasureDetails(project, measure, after) : renderMeasureOverview(project))
      ) : (
        <EmptyState title="Project not found">Private projects are visible only after you sign in.</EmptyState>
      )}
    </>
  );
}
