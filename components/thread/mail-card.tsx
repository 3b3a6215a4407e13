import type { ReactNode } from "react";
import { getMailFragment, getSeriesHref } from "@/lib/api/page-urls";
import { buildApiPath } from "@/lib/api/paths";
import type { MailView } from "@/lib/api/schemas/series";
import { detectProbeKind } from "@/lib/definitions/probe-kinds";
import { formatFileSize, stripReplyPrefix } from "@/lib/util/text";
import { PinClaimButton } from "../claims/claim-form";
import { getClaimFormOptions } from "../claims/claim-form-options";
import { MarkAddressedButton, RaisePassageConcernButton } from "../review/concern-actions";
import type { ReviewContext } from "../review/review-context";
import { ApiForm } from "../ui/api-form";
import { FormattedDate } from "../ui/formatted-date";
import { Link } from "../ui/link";
import type { SelectOption } from "../ui/select";
import { StatusText } from "../ui/status-text";
import { MailBody } from "./mail-body";
import { getMailPatchLinks } from "./patch-links";
import { UnreadTag } from "./read-tracker";
import { RemoveMailButton } from "./remove-mail-button";

interface Props {
  reviewContext: ReviewContext;
  mail: MailView;
  parent: (Pick<MailView, "senderName" | "subject"> & { href: string }) | undefined;
  containsSqlQuery: boolean;
  /** Whether the mail contains a review that was composed in Patchbench. */
  containsReview: boolean;
  /** The concerns that the mail can be marked as addressing. */
  concerns: SelectOption[];
  mayRemove: boolean;
}

export function MailCard({
  reviewContext,
  mail,
  parent,
  containsSqlQuery,
  containsReview,
  concerns,
  mayRemove,
}: Props): ReactNode {
  const { series, reviewerId, topics } = reviewContext;
  const mayReview = reviewerId !== null && series.versions.length > 0;
  const mailParameters = { series: series.id, mail: mail.id };
  return (
    <article id={mail.messageId} data-stop="line" tabIndex={-1} className="box">
      <header className="box-title">
        <h2 className="text-sm" title={mail.sender}>
          {mail.senderName || "Unknown"}
        </h2>
        <UnreadTag mailId={mail.id} />
        <Link
          href={`?mail=${encodeURIComponent(mail.messageId)}${getMailFragment(mail.messageId)}`}
          className="text-muted"
        >
          <FormattedDate date={mail.date} withTime />
        </Link>
        {parent && <a href={parent.href}>in reply to {parent.senderName}</a>}
        <span className="grow" />
        {getMailPatchLinks(mail, series).map(({ label, href }) => (
          <Link key={href} href={href} className="tag border-link font-medium text-link text-sm">
            {label}
          </Link>
        ))}
        {containsReview && (
          <Link href={getSeriesHref(series.id, "concerns")} className="tag text-link text-sm">
            Patchbench review
          </Link>
        )}
        {mail.archiveUrl && (
          <a href={mail.archiveUrl} rel="noreferrer">
            Archive
          </a>
        )}
        <a href={buildApiPath("GET /series/{series}/mails/{mail}/raw", mailParameters)}>Raw</a>
        {mayRemove && <RemoveMailButton project={series.project} messageId={mail.messageId} />}
        {(!parent || stripReplyPrefix(mail.subject) !== stripReplyPrefix(parent.subject)) && (
          <div className="w-full wrap-anywhere">{mail.subject}</div>
        )}
      </header>
      {mail.warnings.map((warning) => (
        <p key={warning} className="border-line border-b px-3 py-2">
          <StatusText summary={{ tone: "warning", text: `Import warning: ${warning}.` }} wraps />
        </p>
      ))}
      <MailBody text={mail.text} />
      {mail.attachments.length > 0 && (
        <ul className="space-y-1 border-line border-t px-3 py-2 wrap-anywhere">
          {mail.attachments.map(({ number, filename, bytes }) => (
            <li key={number} className="flex flex-wrap items-baseline gap-x-3">
              <a
                href={buildApiPath("GET /series/{series}/mails/{mail}/attachments/{attachment}", {
                  ...mailParameters,
                  attachment: number,
                })}
              >
                {filename ?? "Unnamed attachment"}
              </a>
              <span className="text-muted">{formatFileSize(bytes)}</span>
              {mayReview && detectProbeKind(filename) && (
                <ApiForm
                  path={buildApiPath("POST /series/{series}/probes", { series: series.id })}
                  extraBody={{ mail: mail.messageId, attachment: number, replaces: false }}
                  submitLabel="Run as a probe"
                  nextHref={getSeriesHref(series.id, "concerns")}
                  hasTextButton
                />
              )}
            </li>
          ))}
        </ul>
      )}
      {mayReview && (
        <footer className="flex flex-wrap gap-x-4 gap-y-2 border-line border-t px-3 py-2">
          <RaisePassageConcernButton series={series.id} anchor={{ mail: mail.messageId }} topics={topics} />
          {concerns.length > 0 && <MarkAddressedButton series={series.id} mail={mail.messageId} concerns={concerns} />}
          <PinClaimButton
            formOptions={getClaimFormOptions(series, mail.messageId)}
            messageId={mail.messageId}
            attachments={mail.attachments.map(({ number, filename }) => [
              String(number),
              filename ?? `Attachment ${number}`,
            ])}
          />
          {containsSqlQuery && (
            <Link href={getSeriesHref(series.id, `performance/edit?mail=${encodeURIComponent(mail.messageId)}`)}>
              Draft a benchmark
            </Link>
          )}
        </footer>
      )}
    </article>
  );
}
