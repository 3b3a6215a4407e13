import type { Metadata } from "next";
import type { ReactNode } from "react";
import { GettingStarted } from "@/components/dashboard/getting-started";
import { ImportForm } from "@/components/import/import-form";
import { LiveRefresh } from "@/components/layout/live-refresh";
import { FormattedDate } from "@/components/ui/formatted-date";
import { Link } from "@/components/ui/link";
import { LinkSelector } from "@/components/ui/link-selector";
import { Panel } from "@/components/ui/panel";
import { StatusText } from "@/components/ui/status-text";
import { requireReviewer } from "@/lib/accounts/roles";
import { getMailHref, getPageHref } from "@/lib/api/page-urls";
import { summarizeSource } from "@/lib/presentation/summaries";
import { loadReadableProjects } from "@/lib/projects/projects";
import { loadMailsWithWarnings } from "@/lib/series/queries/mails-with-warnings";
import { loadSourceViews } from "@/lib/sources/sources";
import { getSearchParam, loadCurrentCaller, type PageProps, withPageErrorHandling } from "../page-data";

export const metadata: Metadata = { title: "Import" };

export default async function ImportPage(props: PageProps): Promise<ReactNode> {
  const caller = await loadCurrentCaller();
  const projects = await loadReadableProjects(await withPageErrorHandling(() => requireReviewer(caller)));
  const projectName = await getSearchParam(props, "project");
  const project = projects.find(({ name }) => name === projectName) ?? projects[0];
  if (!project) return <GettingStarted project={undefined} isSignedIn />;
  const [sources, mailsWithWarnings] = await Promise.all([loadSourceViews(project), loadMailsWithWarnings(project.id)]);
  const choices = projects.map(({ name }) => ({
    label: name,
    href: getPageHref("/import", { project: name }),
    isCurrent: name === project.name,
  }));
  return (
    <>
      <LiveRefresh />
      <h1>Import</h1>
      <LinkSelector name="Project" choices={choices} />
      <div className="grid items-start gap-5 lg:grid-cols-2">
        <Panel title={`Add mail to ${project.name}`}>
          <ImportForm key={project.name} project={project.name} hasArchive={project.archive !== null} />
        </Panel>
        <div className="min-w-0 space-y-5 wrap-anywhere">
          <Panel title="Followed sources">
            {sources.length === 0 && (
              <p className="text-muted">
                None. An admin can follow a whole list with <code>patchbench follow</code>.
              </p>
            )}
            {sources.map((source) => (
              <div key={source.kind}>
                <span className="tag">{source.kind}</span> {source.url}
                <div>
                  <StatusText summary={summarizeSource(source)} wraps />
                </div>
              </div>
            ))}
          </Panel>
          <Panel title="Mails with import warnings" note={mailsWithWarnings.length > 0 && "most recently imported"}>
            {mailsWithWarnings.length === 0 && <p className="text-muted">None.</p>}
            {mailsWithWarnings.map(({ id, seriesId, messageId, subject, date, warnings }) => (
              <div key={id}>
                <Link href={getMailHref(seriesId, messageId)}>{subject || messageId}</Link>
                <div className="text-muted">
                  <FormattedDate date={date?.toISOString() ?? null} />: {warnings.join("; ")}
                </div>
              </div>
            ))}
          </Panel>
        </div>
      </div>
    </>
  );
}
