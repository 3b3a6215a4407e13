import type { ReactNode } from "react";
import type { TopicHint } from "@/lib/diff/schemas";
import { getLineElementId } from "../diff/element-ids";

const MAX_CALLS_PER_TOPIC = 4;

export function TopicHints({ hints }: { hints: readonly TopicHint[] }): ReactNode {
  if (hints.length === 0) return null;
  return (
    <ul aria-label="Suggested topics" className="flex flex-wrap gap-x-5 gap-y-1">
      {Array.from(
        Map.groupBy(hints, ({ topic }) => topic),
        ([topic, topicHints]) => (
          <li key={topic} className="flex flex-wrap items-baseline gap-x-2">
            <span className="tag">{topic}</span>
            {[...Map.groupBy(topicHints, ({ call }) => call)]
              .slice(0, MAX_CALLS_PER_TOPIC)
              .map(([call, [firstHint]]) => (
                <a
                  key={call}
                  href={`#${getLineElementId(firstHint?.path ?? "", firstHint?.line ?? 1)}`}
                  className="py-0.5"
                >
                  <code>{call}</code>
                </a>
              ))}
          </li>
        ),
      )}
    </ul>
  );
}
