import type { ReactNode } from "react";
import { getSeriesHref } from "@/lib/api/page-urls";
import type { SeriesView } from "@/lib/api/schemas/series";
import {
  describeBranches,
  describeCommitfestStatus,
  listCommitLines,
  summarizeCommitStatus,
} from "@/lib/presentation/upstream";
import { formatShortSha } from "@/lib/util/text";
import { FormattedDate } from "../ui/formatted-date";
import { Link } from "../ui/link";
import { StatusText } from "../ui/status-text";

/** Shows a series' upstream commits, Commitfest entries and related threads. */
export function UpstreamStatusSection({ series }: { series: SeriesView }): ReactNode {
  const { commitfest, related, pollProblem: pollError } = series;
  const summary = summarizeCommitStatus(series);
  return (
    <div className="space-y-1 wrap-anywhere empty:hidden">
      {summary && <StatusText summary={summary} wraps />}
      {listCommitLines(series).map(({ role, commit: { sha, subject, date, branches } }) => (
        <p key={`${role} ${sha}`} className={summary ? "pl-4" : undefined}>
          {role} <code>{formatShortSha(sha)}</code> {subject}{" "}
          <span className="text-muted">
            · {describeBranches(branches)} · <FormattedDate date={date} />
          </span>
        </p>
      ))}
      {commitfest.map((entry) => (
        <p key={entry.number}>
          <a href={entry.url} rel="noreferrer">
            Entry {entry.number}
          </a>{" "}
          in Commitfest {entry.commitfest}: {describeCommitfestStatus(entry)}
        </p>
      ))}
      {related.map(({ id, title }) => (
        <p key={id}>
          Related by a link: <Link href={getSeriesHref(id)}>{title}</Link>
        </p>
      ))}
      {pollError && (
        <p>
          <StatusText summary={{ tone: "warning", text: `New mail may be missing. ${pollError}` }} wraps />
        </p>
      )}
    </div>
  );
}
