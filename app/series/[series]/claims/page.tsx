import type { ReactNode } from "react";
import { ClaimCandidateCard, ClaimCard } from "@/components/claims/claim-card";
import { Link } from "@/components/ui/link";
import { canReview } from "@/lib/accounts/roles";
import { getSeriesHref } from "@/lib/api/page-urls";
import { loadClaimsView } from "@/lib/results/claims/claims";
import { loadCurrentCaller, loadPageSeries, loadPageStoredSeries, type PageProps } from "../../../page-data";

export default async function ClaimsPage({ params }: PageProps<"series">): Promise<ReactNode> {
  const series = await loadPageSeries((await params).series);
  const { claims, offers: candidates } = await loadClaimsView(await loadPageStoredSeries(series.id));
  const mayPin = canReview(await loadCurrentCaller());
  return (
    <>
      <section className="space-y-3">
        <h2>Pinned</h2>
        <p className="text-muted">
          A claim is a result that someone measured on their own machine and posted.{" "}
          {claims.length === 0 && "None is pinned yet. "}A reviewer can pin any passage or attachment from the{" "}
          <Link href={getSeriesHref(series.id, "thread")}>thread</Link>.
        </p>
        {claims.map((claim) => (
          <ClaimCard key={claim.id} series={series} claim={claim} mayPin={mayPin} />
        ))}
      </section>
      <section className="space-y-3">
        <h2>Found in the thread</h2>
        {candidates.length === 0 && (
          <p className="text-muted">
            No other psql timing, pgbench report, EXPLAIN ANALYZE output or CSV file was found.
          </p>
        )}
        {candidates.map((posted) => (
          <ClaimCandidateCard
            key={`${posted.mailId} ${posted.attachment?.number ?? posted.passage}`}
            series={series}
            posted={posted}
            mayPin={mayPin}
          />
        ))}
      </section>
    </>
  );
}
