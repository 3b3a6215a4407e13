import type { ReactNode } from "react";
import { getRunHref } from "@/lib/api/page-urls";
import { buildApiPath } from "@/lib/api/paths";
import type { ProbeDetails } from "@/lib/api/schemas/review";
import { formatProbeName, summarizeProbe } from "@/lib/presentation/review";
import { formatVersionNameByNumber } from "@/lib/presentation/summaries";
import { formatShortSha } from "@/lib/util/text";
import { DiffExcerpt } from "../diff/diff-excerpt";
import { ApiForm } from "../ui/api-form";
import { Collapsible } from "../ui/collapsible";
import { PreformattedText } from "../ui/preformatted-text";
import { StatusText } from "../ui/status-text";
import type { ReviewContext } from "./review-context";

export function ProbeCard({
  reviewContext: { series, reviewerId },
  probe,
}: {
  reviewContext: ReviewContext;
  probe: ProbeDetails;
}): ReactNode {
  const { id, source, bases, versions } = probe;
  return (
    <section id={`probe-${id}`} aria-label={`Probe ${formatProbeName(probe)}`} className="box">
      <header className="box-title">
        <h3 className="mr-auto font-semibold">
          Probe <code>{formatProbeName(probe)}</code>
        </h3>
        {reviewerId && (
          <ApiForm
            path={buildApiPath("DELETE /series/{series}/probes/{probe}", { series: series.id, probe: id })}
            method="DELETE"
            submitLabel="Remove"
            confirmMessage="Remove this probe and its script?"
            hasTextButton
          />
        )}
      </header>
      <div className="space-y-2 p-3">
        {versions.map(
          ({ version, crash }) =>
            crash && (
              <div key={version} className="space-y-1">
                <StatusText summary={{ tone: "bad", text: `Crash on ${formatVersionNameByNumber(series, version)}` }} />
                <PreformattedText text={crash} />
              </div>
            ),
        )}
        <Collapsible label="Script">
          <PreformattedText text={source} />
        </Collapsible>
        {bases.map(({ commit, output, unstable }) => (
          <Collapsible
            key={commit}
            label={`Output on the base ${formatShortSha(commit)}`}
            isOpen={output.split("\n", 21).length <= 20}
          >
            <PreformattedText text={output || "No output."} />
            {unstable.length > 0 && <p>A second run on the base differs:</p>}
            <DiffExcerpt lines={unstable} label="Difference between two runs on the base" />
          </Collapsible>
        ))}
        {versions.map((outcome, index) => {
          const { version, state, message, run, diff } = outcome;
          const versionName = formatVersionNameByNumber(series, version);
          const isSameAsPrevious =
            diff.length > 0 && JSON.stringify(diff) === JSON.stringify(versions[index - 1]?.diff);
          const excerpt = (
            <DiffExcerpt key={version} lines={diff} label={`Output on ${versionName}, compared with the base`} />
          );
          return (
            <div key={version} className="space-y-1">
              <div className="space-x-3">
                <span className="font-medium">{versionName}</span>
                <StatusText summary={summarizeProbe([outcome], id)} href={run ? getRunHref(run) : undefined} />
                {isSameAsPrevious && (
                  <span className="text-muted">same as {formatVersionNameByNumber(series, version - 1)}</span>
                )}
              </div>
              {message && state !== "unstable" && <PreformattedText text={message} />}
              {state === "unstable"
                ? diff.length > 0 && <Collapsible label="Output">{excerpt}</Collapsible>
                : !isSameAsPrevious && excerpt}
            </div>
          );
        })}
      </div>
    </section>
  );
}
