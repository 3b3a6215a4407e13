import type { ReactNode } from "react";
import { formatStatusSummary, type StatusSummary, type StatusTone } from "@/lib/presentation/summaries";
import { Link } from "./link";

const TONE_CLASSES: Record<StatusTone, string> = {
  good: "text-good",
  bad: "text-bad",
  warning: "text-warning",
  pending: "text-muted",
  plain: "text-ink",
};

export function StatusText({
  summary,
  href,
  wraps,
}: {
  summary: StatusSummary;
  href?: string;
  wraps?: boolean;
}): ReactNode {
  const className = `${wraps ? "wrap-anywhere" : "whitespace-nowrap"} ${TONE_CLASSES[summary.tone]}`;
  if (!href) return <span className={className}>{formatStatusSummary(summary)}</span>;
  return (
    <Link href={href} className={className}>
      {formatStatusSummary(summary)}
    </Link>
  );
}
