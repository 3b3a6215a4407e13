import type { ReactNode } from "react";
import { getMailHref } from "@/lib/api/page-urls";
import type { InlineMailComment } from "@/lib/api/schemas/review";
import { DiffExcerpt } from "../diff/diff-excerpt";
import { MailBody } from "../thread/mail-body";
import { FormattedDate } from "../ui/formatted-date";
import { Link } from "../ui/link";
import { RaisePassageConcernButton } from "./concern-actions";
import type { ReviewContext } from "./review-context";

interface Props {
  reviewContext: ReviewContext;
  comment: InlineMailComment;
  /** Whether to show the quoted lines, because the diff does not contain them. */
  showsCode: boolean;
}

export function MailCommentCard({
  reviewContext: { series, reviewerId, topics },
  comment,
  showsCode,
}: Props): ReactNode {
  const { messageId, senderName, date, text, code, patch } = comment;
  return (
    <div tabIndex={-1} data-stop="note" className="box bg-page">
      <div className="flex flex-wrap items-baseline gap-x-3 gap-y-2 px-3 pt-2">
        <span className="font-semibold">{senderName}</span>
        <Link href={getMailHref(series.id, messageId)}>
          by mail, <FormattedDate date={date} />
        </Link>
        {reviewerId && (
          <RaisePassageConcernButton
            series={series.id}
            anchor={{ mail: messageId, comment: comment.number }}
            passage={text}
            topics={topics}
          />
        )}
        {showsCode && <DiffExcerpt lines={code.slice(-6)} label={`Quoted lines of patch ${patch}`} />}
      </div>
      <MailBody text={text} />
    </div>
  );
}
