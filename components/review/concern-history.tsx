import type { ReactNode } from "react";
import { getMailHref } from "@/lib/api/page-urls";
import { buildApiPath } from "@/lib/api/paths";
import type { ConcernView } from "@/lib/api/schemas/review";
import { describeConcernEvent } from "@/lib/presentation/review";
import { formatVersionNameByNumber } from "@/lib/presentation/summaries";
import { ApiForm } from "../ui/api-form";
import { FormattedDate } from "../ui/formatted-date";
import { Link } from "../ui/link";
import { Markdown } from "../ui/markdown";
import { EditNoteButton } from "./concern-actions";
import type { ReviewContext } from "./review-context";

export function ConcernHistory({
  reviewContext: { series, reviewerId },
  concern,
}: {
  reviewContext: ReviewContext;
  concern: ConcernView;
}): ReactNode {
  return concern.history.map((event, index) => {
    const { id, by, byId, version, date, note, mail, edit, isDraft, revision } = event;
    const path = buildApiPath("PATCH /series/{series}/concerns/{concern}/history/{entry}", {
      series: series.id,
      concern: concern.id,
      entry: id,
    });
    return (
      <div key={id} className="space-y-1">
        <div className="flex flex-wrap items-baseline gap-x-3 gap-y-1 text-muted">
          <span>
            {by} {describeConcernEvent(event, index === 0)} on {formatVersionNameByNumber(series, version)} ·{" "}
            <FormattedDate date={date} withTime />
            {revision > 0 && !isDraft && " · edited"}
          </span>
          {mail && <Link href={getMailHref(series.id, mail)}>Cited mail</Link>}
          {isDraft && <span className="tag border-warning text-warning">draft</span>}
          {byId === reviewerId && !edit && <EditNoteButton {...{ path, note, revision }} />}
          {isDraft && (
            <ApiForm
              path={path}
              method="DELETE"
              submitLabel="Discard"
              confirmMessage="Discard this draft?"
              hasTextButton
            />
          )}
        </div>
        <Markdown text={note} />
      </div>
    );
  });
}
