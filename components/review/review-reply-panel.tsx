import type { ReactNode } from "react";
import { getMailHref } from "@/lib/api/page-urls";
import { buildApiPath } from "@/lib/api/paths";
import type { ReplyView } from "@/lib/api/schemas/review";
import type { SeriesView } from "@/lib/api/schemas/series";
import { formatVersionNameByNumber } from "@/lib/presentation/summaries";
import { CopyableText } from "../ui/copyable-text";
import { Link } from "../ui/link";
import { Panel } from "../ui/panel";
import { StatusText } from "../ui/status-text";

export function ReviewReplyPanel({
  series,
  reply,
  isNewest,
}: {
  series: SeriesView;
  reply: ReplyView;
  isNewest: boolean;
}): ReactNode {
  const { id, version, to, cc, subject, inReplyTo, text, returnedAs } = reply;
  // Only a preview has no ID.
  const emlPath =
    id === null
      ? undefined
      : buildApiPath("GET /series/{series}/reviews/{review}/eml", { series: series.id, review: id });
  const note = returnedAs ? (
    <StatusText summary={{ tone: "good", text: "posted to the list" }} href={getMailHref(series.id, returnedAs)} />
  ) : (
    "not seen on the list yet"
  );
  return (
    <Panel title={`Your review of ${formatVersionNameByNumber(series, version)}`} note={note}>
      <p className="wrap-anywhere">
        <a href={emlPath}>Open it in your mail program (.eml)</a>, or paste it into a reply to{" "}
        <Link href={getMailHref(series.id, inReplyTo)}>{subject}</Link>{" "}
        <span className="text-muted">({[...to, ...cc].join(", ") || "no address"})</span>
      </p>
      <CopyableText text={text.trimEnd()} labels={["Copy the reply", `Reply ${id}`]} isOpen={isNewest && !returnedAs} />
    </Panel>
  );
}
