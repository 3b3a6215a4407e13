import type { ReactNode } from "react";
import { getMailHref, getResultHref } from "@/lib/api/page-urls";
import { buildApiPath } from "@/lib/api/paths";
import type { ClaimView, PostedResults } from "@/lib/api/schemas/performance";
import type { SeriesView } from "@/lib/api/schemas/series";
import {
  formatMeasureName,
  formatPostedValue,
  formatValueChange,
  summarizeComparison,
} from "@/lib/presentation/benchmarks";
import { formatVersionName } from "@/lib/presentation/summaries";
import { ApiForm } from "../ui/api-form";
import { FormattedDate } from "../ui/formatted-date";
import { Link } from "../ui/link";
import { ScrollArea } from "../ui/scroll-area";
import { StatusText } from "../ui/status-text";
import { ClaimForm } from "./claim-form";
import { getClaimFormOptions } from "./claim-form-options";
import { PostedTableChart } from "./posted-table-chart";

interface Props {
  series: SeriesView;
  mayPin: boolean;
}

function SourceMailLink({ series, posted }: { series: SeriesView; posted: PostedResults }): ReactNode {
  return (
    <Link href={getMailHref(series.id, posted.messageId)}>
      {posted.senderName || "Unknown"}, <FormattedDate date={posted.date} />
    </Link>
  );
}

function PostedContent({
  series,
  posted,
  isOpen,
}: {
  series: SeriesView;
  posted: PostedResults;
  isOpen: boolean;
}): ReactNode {
  const { passage, attachment, figures, tables, mailId } = posted;
  return (
    <div className="grid min-w-0 content-start gap-2">
      {passage && (
        <ScrollArea label="As posted" className="box bg-panel">
          <pre className="p-3 text-xs leading-5">{passage}</pre>
        </ScrollArea>
      )}
      {attachment && (
        <a
          href={buildApiPath("GET /series/{series}/mails/{mail}/attachments/{attachment}", {
            series: series.id,
            mail: mailId,
            attachment: attachment.number,
          })}
          className="wrap-anywhere"
        >
          {attachment.filename ?? "Unnamed attachment"}
        </a>
      )}
      {figures.length > 0 && <p>{figures.map(formatPostedValue).join(" · ")}</p>}
      {tables.map((table, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: an archive may contain two files with the same name
        <PostedTableChart key={index} table={table} isOpen={isOpen && index === 0} />
      ))}
    </div>
  );
}

function MeasuredResult({ series, claim }: { series: SeriesView; claim: ClaimView }): ReactNode {
  const { benchmarks = [] } = series.versions[(claim.version ?? 0) - 1] ?? {};
  const result = benchmarks.find((result) => formatMeasureName(result) === claim.measure);
  return (
    <div className="space-y-1 wrap-anywhere">
      <p className="text-muted">Measured here: {claim.measure}</p>
      {result ? (
        <StatusText
          summary={summarizeComparison(result, result.metric)}
          href={getResultHref(series.id, result)}
          wraps
        />
      ) : (
        <p>There is no result for this version.</p>
      )}
      {result?.base != null && result.value !== null && (
        <p>
          {formatValueChange(result)}, on {result.machine?.host}
        </p>
      )}
    </div>
  );
}

export function ClaimCard({ series, claim, mayPin }: Props & { claim: ClaimView }): ReactNode {
  const version = series.versions[(claim.version ?? 0) - 1];
  return (
    <article className="box min-w-0">
      <header className="box-title items-center">
        <h3 className="font-semibold">Claim about {version ? formatVersionName(version) : "a removed version"}</h3>
        <SourceMailLink series={series} posted={claim} />
        <span className="grow text-muted">pinned by {claim.by}</span>
        {mayPin && (
          <ApiForm
            path={buildApiPath("DELETE /series/{series}/claims/{claim}", { series: series.id, claim: claim.id })}
            method="DELETE"
            submitLabel="Unpin"
          />
        )}
      </header>
      <div className="grid gap-4 p-3 md:grid-cols-[2fr_1fr]">
        <PostedContent series={series} posted={claim} isOpen />
        {claim.measure && <MeasuredResult series={series} claim={claim} />}
      </div>
    </article>
  );
}

export function ClaimCandidateCard({ series, posted, mayPin }: Props & { posted: PostedResults }): ReactNode {
  const { messageId, passage, attachment } = posted;
  return (
    <article className="box min-w-0">
      <header className="box-title">
        <SourceMailLink series={series} posted={posted} />
      </header>
      <div className="grid items-start gap-4 p-3 md:grid-cols-[2fr_1fr]">
        <PostedContent series={series} posted={posted} isOpen={false} />
        {mayPin && series.versions.length > 0 && (
          <ClaimForm
            formOptions={getClaimFormOptions(series, messageId)}
            messageId={messageId}
            posted={{ passage: passage ?? undefined, attachment: attachment?.number }}
          />
        )}
      </div>
    </article>
  );
}
