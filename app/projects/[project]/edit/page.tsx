import type { Metadata } from "next";
import type { ReactNode } from "react";
import { BenchmarkEditorSection } from "@/components/performance/benchmark-editor-section";
import { requireAdmin } from "@/lib/accounts/roles";
import { getProjectHref } from "@/lib/api/page-urls";
import { loadProject } from "@/lib/projects/projects";
import { listStandingBenchmarks } from "@/lib/results/benchmarks/standing-benchmarks";
import { sanitizeForPostgres } from "@/lib/util/sanitize";
import { getSearchParam, loadCurrentCaller, type PageProps, withPageErrorHandling } from "../../../page-data";

export const metadata: Metadata = { title: "Standing benchmark" };

export default async function EditStandingBenchmarkPage(props: PageProps<"project">): Promise<ReactNode> {
  const [{ project: segment }, caller, name] = [
    await props.params,
    await loadCurrentCaller(),
    await getSearchParam(props, "name"),
  ];
  const project = await withPageErrorHandling(() => loadProject(sanitizeForPostgres(segment), requireAdmin(caller)));
  const benchmark = (await listStandingBenchmarks(project.id)).find((definition) => definition.name === name);
  return (
    <>
      <h1>A standing benchmark of {project.name}</h1>
      <BenchmarkEditorSection
        owner={{ project: project.name }}
        backHref={getProjectHref(project.name)}
        initial={benchmark?.source}
        replaces={benchmark?.name}
        note='It runs on every watched series, unless a line such as paths = ["src/backend/executor"] restricts it.'
      />
    </>
  );
}
