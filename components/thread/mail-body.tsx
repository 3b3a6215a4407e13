import type { ReactNode } from "react";
import { formatCount } from "@/lib/util/text";
import { ScrollArea } from "../ui/scroll-area";
import { type MailTextBlock, splitMailBody } from "./mail-text-blocks";

const MAX_EXPANDED_LINES = { quote: 8, diff: 25 };
/** The end of a quote stays visible, since the reply usually refers to it. */
const VISIBLE_QUOTE_TAIL_LINES = 3;
const URL_PATTERN = /(https?:\/\/[^\s<>"]*[^\s<>".,;:!?)\]'])/;

function LinkifiedText({ lines }: { lines: string[] }): ReactNode {
  const segments = `${lines.join("\n")}\n`.split(URL_PATTERN);
  return (
    // A <pre> would drop a leading newline.
    <div className="whitespace-pre-wrap font-mono wrap-anywhere">
      {segments.map((segment, index) =>
        index % 2 === 0 ? (
          segment
        ) : (
          // biome-ignore lint/suspicious/noArrayIndexKey: a mail's text never changes
          <a key={index} href={segment} rel="nofollow noreferrer" className="underline">
            {segment}
          </a>
        ),
      )}
    </div>
  );
}

function CollapsedBlock({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <details>
      <summary className="w-fit cursor-pointer font-sans text-muted">{label}</summary>
      {children}
    </details>
  );
}

function MailBodySection({ block: { kind, lines } }: { block: MailTextBlock }): ReactNode {
  if (kind === "prose") return <LinkifiedText lines={lines} />;
  if (kind === "quote") {
    const collapsedLines = lines.length > MAX_EXPANDED_LINES.quote ? lines.slice(0, -VISIBLE_QUOTE_TAIL_LINES) : [];
    return (
      <blockquote className="text-muted">
        {collapsedLines.length > 0 && (
          <CollapsedBlock label={formatCount(collapsedLines.length, "more quoted line")}>
            <LinkifiedText lines={collapsedLines} />
          </CollapsedBlock>
        )}
        <LinkifiedText lines={lines.slice(collapsedLines.length)} />
      </blockquote>
    );
  }
  const preformatted = (
    <ScrollArea label={kind === "table" ? "Aligned text" : "Diff"}>
      <pre>{`${lines.join("\n")}\n`}</pre>
    </ScrollArea>
  );
  const isLong = kind === "diff" && lines.length > MAX_EXPANDED_LINES.diff;
  return isLong ? (
    <CollapsedBlock label={`A diff of ${formatCount(lines.length, "line")}`}>{preformatted}</CollapsedBlock>
  ) : (
    preformatted
  );
}

export function MailBody({ text }: { text: string }): ReactNode {
  if (!text) return <p className="p-3 text-muted">This mail has no text.</p>;
  return (
    <div className="p-3 text-[13px] leading-5">
      {splitMailBody(text).map((block, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a mail's text never changes
        <MailBodySection key={index} block={block} />
      ))}
    </div>
  );
}
