import type { ReactNode } from "react";
import { getSeriesHref } from "@/lib/api/page-urls";
import type { SeriesOverlap } from "@/lib/api/schemas/review";
import { describeOverlap } from "@/lib/presentation/review";
import { Link } from "../ui/link";
import { Panel } from "../ui/panel";

export function OverlapsPanel({ overlaps }: { overlaps: SeriesOverlap[] }): ReactNode {
  if (overlaps.length === 0) return null;
  return (
    <Panel title="Open series that change the same functions">
      <ul className="space-y-2 wrap-anywhere">
        {overlaps.map((overlap) => (
          <li key={overlap.id}>
            <Link href={getSeriesHref(overlap.id)}>{overlap.title}</Link>
            <code className="block text-muted">{describeOverlap(overlap)}</code>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
