import type { Metadata } from "next";
import type { ReactNode } from "react";
import { LiveRefresh } from "@/components/layout/live-refresh";
import { SeriesTabs } from "@/components/series/series-tabs";
import { TriageBar } from "@/components/series/triage-bar";
import { ApiForm } from "@/components/ui/api-form";
import { Link } from "@/components/ui/link";
import { canReview, isAuthenticatedUser } from "@/lib/accounts/roles";
import { getSeriesHref, getSeriesListUrl, resolvePagePath } from "@/lib/api/page-urls";
import { buildApiPath } from "@/lib/api/paths";
import { describeTurn } from "@/lib/presentation/review";
import { hasRunErrors } from "@/lib/presentation/summaries";
import { loadIsSubscribed } from "@/lib/review/triage/subscriptions";
import { formatCount } from "@/lib/util/text";
import { loadCurrentCaller, loadPageSeries, type PageProps } from "../../page-data";

type Props = Pick<PageProps<"series">, "params">;

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  return { title: (await loadPageSeries((await params).series)).title };
}

export default async function SeriesLayout({ params, children }: Props & { children: ReactNode }): Promise<ReactNode> {
  const series = await loadPageSeries((await params).series);
  const { id, title, project, versions, watched, progress } = series;
  const performanceHref = getSeriesHref(id, "performance");
  const caller = await loadCurrentCaller();
  const user = isAuthenticatedUser(caller) ? caller : null;
  const mayReview = canReview(caller);
  const buildVersionTabs = (
    label: string,
    section: "changes" | "tests",
  ): { label: string; href: string; pathPrefix: string }[] =>
    versions.length > 0
      ? [
          {
            label,
            href: getSeriesHref(id, `${section}/${versions.length}`),
            pathPrefix: resolvePagePath(id, `${section}/`),
          },
        ]
      : [];
  return (
    <>
      <LiveRefresh series={id} />
      <div className="flex flex-wrap items-end justify-between gap-x-6 gap-y-2">
        <div className="space-y-1">
          <h1>{title}</h1>
          <p className="text-muted">
            <Link href={getSeriesListUrl({ project })}>{project}</Link> · series {id} ·{" "}
            {formatCount(series.messageIds.length, "mail")} ·{" "}
            <span className="text-ink">{describeTurn(series.turn)}</span>
          </p>
          <TriageBar
            series={series}
            reviewerId={mayReview && user ? user.id : null}
            isSubscribed={user && (await loadIsSubscribed(id, user))}
          />
        </div>
        <div className="flex items-center gap-3">
          <output className="text-muted">{progress.summary}</output>
          {mayReview && !watched && (
            <ApiForm path={buildApiPath("POST /series/{series}/watch", { series: id })} submitLabel="Watch" />
          )}
          {mayReview && hasRunErrors(series) && (
            <ApiForm path={buildApiPath("POST /series/{series}/retry", { series: id })} submitLabel="Retry errors" />
          )}
        </div>
      </div>
      <SeriesTabs
        tabs={[
          { label: "Versions", href: getSeriesHref(id) },
          { label: "Thread", href: getSeriesHref(id, "thread") },
          ...buildVersionTabs("Changes", "changes"),
          ...buildVersionTabs("Tests", "tests"),
          { label: "Performance", href: performanceHref, pathPrefix: performanceHref },
          { label: "Claims", href: getSeriesHref(id, "claims") },
          { label: "Concerns", href: getSeriesHref(id, "concerns") },
          ...(mayReview ? [{ label: "Review", href: getSeriesHref(id, "review") }] : []),
          { label: "Corrections", href: getSeriesHref(id, "correct") },
        ]}
      />
      {children}
    </>
  );
}
