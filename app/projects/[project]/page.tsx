import type { Metadata } from "next";
import type { ReactNode } from "react";
import { CompareRefsForm } from "@/components/performance/compare-refs-form";
import { ApiForm } from "@/components/ui/api-form";
import { Link } from "@/components/ui/link";
import { Panel } from "@/components/ui/panel";
import { PreformattedText } from "@/components/ui/preformatted-text";
import { canReview } from "@/lib/accounts/roles";
import { getSeriesListUrl, getStandingBenchmarkHref } from "@/lib/api/page-urls";
import { buildApiPath } from "@/lib/api/paths";
import { BUILT_IN_RECIPE_NAMES } from "@/lib/definitions/built-in-recipes";
import { loadProject } from "@/lib/projects/projects";
import { listStandingBenchmarks } from "@/lib/results/benchmarks/standing-benchmarks";
import { sanitizeForPostgres } from "@/lib/util/sanitize";
import { loadCurrentCaller, type PageProps, withPageErrorHandling } from "../../page-data";

export const metadata: Metadata = { title: "Benchmarks" };

export default async function ProjectPage({ params }: PageProps<"project">): Promise<ReactNode> {
  const [{ project: segment }, caller] = [await params, await loadCurrentCaller()];
  const { id, name, branch, recipe } = await withPageErrorHandling(() =>
    loadProject(sanitizeForPostgres(segment), caller),
  );
  const standingBenchmarks = await listStandingBenchmarks(id);
  const isAdmin = caller.role === "admin";
  return (
    <>
      <h1>
        Benchmarks of{" "}
        <Link href={getSeriesListUrl({ project: name })} className="underline">
          {name}
        </Link>
      </h1>
      {canReview(caller) && branch && (
        <Panel title="Compare git refs" note="Creates a series without mail, to which you can add benchmarks">
          <CompareRefsForm project={name} branch={branch} />
        </Panel>
      )}
      <Panel title="Standing benchmarks" note="Measured on each watched series that touches their paths">
        {standingBenchmarks.length === 0 && <p>This project has no standing benchmarks.</p>}
        {standingBenchmarks.map(({ name, source }) => (
          <div key={name} className="flex items-start gap-4">
            <details className="min-w-0 grow">
              <summary className="mb-2 w-fit cursor-pointer">{name}</summary>
              <PreformattedText text={source} />
            </details>
            {isAdmin && <Link href={getStandingBenchmarkHref(segment, name)}>Edit</Link>}
          </div>
        ))}
        {isAdmin && (
          <div className="flex flex-wrap items-start gap-3">
            <Link href={getStandingBenchmarkHref(segment)} className="button text-ink">
              Add a standing benchmark
            </Link>
            {BUILT_IN_RECIPE_NAMES.includes(recipe ?? "") && (
              <ApiForm
                path={buildApiPath("POST /projects/{project}/benchmarks/standard", { project: name })}
                submitLabel="Add the standard set for PostgreSQL"
              />
            )}
          </div>
        )}
      </Panel>
    </>
  );
}
