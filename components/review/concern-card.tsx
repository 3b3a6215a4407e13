import type { ReactNode } from "react";
import { getConcernPagePath, getMailHref, getSeriesHref } from "@/lib/api/page-urls";
import { buildApiPath } from "@/lib/api/paths";
import type { ConcernView, ProbeDetails } from "@/lib/api/schemas/review";
import { isConcernUnresolved, summarizeConcernState } from "@/lib/presentation/review";
import { formatVersionNameByNumber } from "@/lib/presentation/summaries";
import { DiffExcerpt } from "../diff/diff-excerpt";
import { toVersionOption } from "../series/version-selector";
import { Collapsible } from "../ui/collapsible";
import { Link } from "../ui/link";
import { PreformattedText } from "../ui/preformatted-text";
import { StatusText } from "../ui/status-text";
import { ConcernReplyForm, EditConcernButton } from "./concern-actions";
import { ConcernHistory } from "./concern-history";
import { ConcernTimeline, LocationDiff, summarizeLocationChange } from "./concern-timeline";
import { ProbeCard } from "./probe-card";
import { ProbeForm } from "./probe-form";
import type { ReviewContext } from "./review-context";

interface Props {
  reviewContext: ReviewContext;
  concern: ConcernView;
}

function ConcernTags({ concern }: Pick<Props, "concern">): ReactNode {
  return (
    <>
      {concern.topic && <span className="tag">{concern.topic}</span>}
      <span className="tag">{concern.weight}</span>
      <StatusText summary={summarizeConcernState(concern)} />
    </>
  );
}

function ConcernReplySection({
  reviewContext: { series, reviewerId },
  concern,
  version,
}: Props & { version: number }): ReactNode {
  const versionsSinceRaised = series.versions.slice((concern.anchor.version ?? 1) - 1).toReversed();
  const versions = versionsSinceRaised.toSorted((a, b) => Number(b.number === version) - Number(a.number === version));
  const options = versions.map(toVersionOption);
  const path = buildApiPath("POST /series/{series}/concerns/{concern}/history", {
    series: series.id,
    concern: concern.id,
  });
  return (
    reviewerId && options.length > 0 && <ConcernReplyForm path={path} versions={options} isDraft={concern.isDraft} />
  );
}

function ConcernAnchorDetails({ reviewContext: { series }, concern: { anchor } }: Props): ReactNode {
  const { code, mail, passage, test, measure } = anchor;
  return (
    <>
      {(test ?? measure) && (
        <p>
          About the {test ? "test" : "result"} <code>{test ?? measure}</code>
        </p>
      )}
      <DiffExcerpt lines={code.slice(-12)} label="Code that the concern was raised on" />
      {mail && passage && (
        <div className="space-y-1">
          <Link href={getMailHref(series.id, mail)}>From a mail</Link>
          <PreformattedText text={passage} />
        </div>
      )}
    </>
  );
}

export function ConcernCard({ reviewContext, concern, probes }: Props & { probes: ProbeDetails[] }): ReactNode {
  const { series, reviewerId, topics } = reviewContext;
  const { id, title, topic, weight, revision } = concern;
  return (
    <article id={`concern-${id}`} className="box">
      <header className="box-title">
        <h2 className="mr-auto">{title}</h2>
        <ConcernTags concern={concern} />
        {reviewerId && (
          <EditConcernButton
            path={buildApiPath("PATCH /series/{series}/concerns/{concern}", { series: series.id, concern: id })}
            {...{ title, topic, weight, revision, topics }}
          />
        )}
      </header>
      <div className="space-y-3 p-3 wrap-anywhere">
        <ConcernAnchorDetails reviewContext={reviewContext} concern={concern} />
        <ConcernHistory reviewContext={reviewContext} concern={concern} />
        <ConcernTimeline series={series} concern={concern} />
        {probes.map((probe) => (
          <ProbeCard key={probe.id} reviewContext={reviewContext} probe={probe} />
        ))}
        <ConcernReplySection reviewContext={reviewContext} concern={concern} version={series.versions.length} />
        {reviewerId && !concern.isDraft && (
          <Collapsible label="Add a probe to this concern">
            <ProbeForm series={series.id} concern={id} modes={series.modes} />
          </Collapsible>
        )}
      </div>
    </article>
  );
}

/** A concern shown between the diff lines of `version`. */
export function InlineConcernCard({ reviewContext, concern, version }: Props & { version: number }): ReactNode {
  const { series } = reviewContext;
  const location = concern.places.find((location) => location.version === version);
  const isOtherVersion = location && version !== concern.anchor.version;
  return (
    <details open={isConcernUnresolved(concern)} tabIndex={-1} data-stop="note" className="box bg-page">
      <summary className="cursor-pointer space-x-3 px-3 py-2 wrap-anywhere">
        <span className="font-semibold">{concern.title}</span>
        <ConcernTags concern={concern} />
        {isOtherVersion && (
          <StatusText
            summary={{
              ...summarizeLocationChange(location),
              text: `${location.change} in ${formatVersionNameByNumber(series, version)}`,
            }}
          />
        )}
      </summary>
      <div className="space-y-3 px-3 pb-3 wrap-anywhere">
        {location && <LocationDiff series={series} location={location} />}
        <ConcernHistory reviewContext={reviewContext} concern={concern} />
        <Link href={getSeriesHref(series.id, getConcernPagePath(concern.id))} className="block w-fit">
          Track across versions
        </Link>
        {reviewContext.reviewerId && (
          <Collapsible label="Reply, or change its state">
            <ConcernReplySection reviewContext={reviewContext} concern={concern} version={version} />
          </Collapsible>
        )}
      </div>
    </details>
  );
}
