import type { ReactNode } from "react";
import { getMailFragment } from "@/lib/api/page-urls";
import type { MailView, SeriesView } from "@/lib/api/schemas/series";
import { FormattedDate } from "../ui/formatted-date";
import { getMailPatchLinks } from "./patch-links";

const MAX_INDENT_LEVEL = 10;

interface IndentedMail<Mail> {
  mail: Mail;
  indent: number;
}

/** Orders mails depth-first. A chain of single replies keeps its indent, or a long one would overflow the page. */
export function flattenReplyTree<Mail extends Pick<MailView, "id" | "parent">>(
  mails: readonly Mail[],
): IndentedMail<Mail>[] {
  const repliesByParent = Map.groupBy(mails, ({ parent }) => parent);
  const indentedMails: IndentedMail<Mail>[] = [];
  const stack = (repliesByParent.get(null) ?? []).map((mail): IndentedMail<Mail> => ({ mail, indent: 0 })).reverse();
  for (let entry = stack.pop(); entry; entry = stack.pop()) {
    indentedMails.push(entry);
    const { mail: parent } = entry;
    const replies = repliesByParent.get(parent.id) ?? [];
    const isChain = replies.length === 1 && parent.parent !== null && repliesByParent.get(parent.parent)?.length === 1;
    const indent = entry.indent + (isChain ? 0 : 1);
    for (const mail of replies.toReversed()) stack.push({ mail, indent });
  }
  return indentedMails;
}

export function ReplyTree({
  series,
  indentedMails,
}: {
  series: SeriesView;
  indentedMails: { mail: MailView; indent: number }[];
}): ReactNode {
  const minIndent = Math.min(...indentedMails.map(({ indent }) => indent));
  return (
    <nav
      aria-label="Reply tree"
      className="box max-h-60 overflow-y-auto py-1.5 lg:sticky lg:top-4 lg:max-h-[calc(100vh-2rem)]"
    >
      <ol>
        {indentedMails.map(({ mail, indent }) => (
          <li key={mail.id}>
            <a
              href={getMailFragment(mail.messageId)}
              className="flex items-center gap-x-2 px-3 text-ink leading-6 hover:bg-panel hover:no-underline"
            >
              {indent > minIndent && (
                <span
                  className="reply-rails"
                  style={{ width: `${Math.min(indent - minIndent, MAX_INDENT_LEVEL) * 8}px` }}
                />
              )}
              <span className="truncate">{mail.senderName || "Unknown"}</span>
              {getMailPatchLinks(mail, series)
                .slice(0, 1)
                .map(({ label }) => (
                  <span key={label} className="tag whitespace-nowrap">
                    {label}
                  </span>
                ))}
              <span className="ml-auto text-muted text-xs">
                <FormattedDate date={mail.date} />
              </span>
            </a>
          </li>
        ))}
      </ol>
    </nav>
  );
}
